// Whole words in any order, with any ending. Scripts without spaces are matched by their characters, and so
// is Arabic, which joins its article and its prepositions to the noun.

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Hangul}\p{Script=Arabic}]/u;
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\u064b-\u0655\u0640]/g, "").toLowerCase().replaceAll("ı", "i").replaceAll("ß", "ss");
const wordsOf = (text) => folded(text).match(/[\p{L}\p{N}\p{M}]+|\p{Extended_Pictographic}/gu) ?? [];
const ENDING = /[\p{L}\p{N}\p{M}]*/uy;
const LETTER = /[\p{L}\p{N}]/u;

function wordTest(word) {
  if (UNSPACED.test(word) || !LETTER.test(word)) return (text) => text.includes(word);
  const stem = stemmer(word);
  // "battery" has the stem "batteri", so the last letter may differ.
  const start = stem.slice(0, Math.max(stem.length - 1, 1));
  const verdicts = new Map();
  return (text, isEnglish) => {
    for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
      if (at && LETTER.test(text[at - 1]) && !UNSPACED.test(text[at - 1])) continue;
      if (!isEnglish && text.startsWith(word, at)) return true; // The stemmer knows only English endings.
      ENDING.lastIndex = at;
      const [found] = ENDING.exec(text)[0].split(UNSPACED);
      if (!verdicts.has(found)) verdicts.set(found, stemmer(found) === stem);
      if (verdicts.get(found)) return true;
    }
    return false;
  };
}

// "legroom" also finds the reviews whose aspect is written "leg room".
function searchTest(query) {
  const tests = wordsOf(query).map(wordTest);
  data.aspects.keys ??= data.aspects.names.map((name) => stemmer(wordsOf(name).join("")));
  const aspect = data.aspects.keys.indexOf(stemmer(wordsOf(query).join("")));
  return (review) => {
    const held = data.texts.get(review);
    if (!held || !tests.length) return false;
    held.folded ??= folded(held.text);
    return tests.every((test) => test(held.folded, languageOf(review) === "en")) ||
      (aspect >= 0 && mentionsOf(review).some((mention) => data.aspects.codes[mention] === aspect));
  };
}
