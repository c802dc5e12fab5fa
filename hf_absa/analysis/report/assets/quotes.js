// The text behind a figure. Offsets count code points, as Python does.

const SENTENCE_END = /[.!?\n。！？]/;

function marksOf(mention) {
  const review = data.owners[mention];
  const at = 5 * (mention - data.reviews.first[review]);
  const [aspectStart, aspectEnd, opinionStart, opinionEnd, sureness] = data.texts.get(review).marks.slice(at, at + 5);
  return { aspect: [aspectStart, aspectEnd], opinion: [opinionStart, opinionEnd], sureness };
}

// Sure results with a common reason and aspect, close together, come first. Only those with a text are given.
function byTypicality(mentions) {
  const held = mentions.filter((mention) => data.texts.has(data.owners[mention]));
  const [reasons, aspects] = [groupedBy("reasons", held), groupedBy("aspects", held)];
  const scored = held.map((mention) => {
    const { aspect, opinion, sureness } = marksOf(mention);
    const common = Math.log1p(reasons.get(data.reasons.codes[mention])?.length ?? 0) + Math.log1p(aspects.get(data.aspects.codes[mention])?.length ?? 0) / 2;
    const apart = aspect[1] && opinion[1] ? Math.max(aspect[0] - opinion[1], opinion[0] - aspect[1], 0) : 20;
    return [sureness + common - Math.min(apart / 15, 4) - (opinion[1] ? 0 : 4), mention];
  });
  return scored.sort((a, b) => b[0] - a[0]).map(([, mention]) => mention);
}

const typicalMentions = (topic, side) =>
  remembered(JSON.stringify(["typical", topic.name, side.name]), () => byTypicality(chosenMentions(onSide(topic.mentions, side))));

function marked(letters, from, to, mentions) {
  const tags = Array(to - from).fill("");
  for (const [kind, tag] of [["opinion", "em"], ["aspect", "mark"]]) {
    for (const mention of mentions) {
      const [start, end] = marksOf(mention)[kind].map((at) => Math.max(at - from, 0));
      tags.fill(`${tag} is-${sideOf(mention).tone}`, start, end);
    }
  }
  const pieces = [];
  for (let start = 0, end = 1; start < tags.length; start = end++) {
    while (tags[end] === tags[start]) end++;
    const text = letters.slice(from + start, from + end).join("");
    pieces.push(tags[start] ? el(...tags[start].split(" "), text) : text);
  }
  return [from ? "… " : "", ...pieces, to < letters.length ? " …" : ""];
}

// The mention's sentence, with up to `reach` characters on each side.
function excerpt(mention, reach) {
  const letters = [...data.texts.get(data.owners[mention]).text];
  const { aspect, opinion } = marksOf(mention);
  const spans = [aspect, opinion].filter(([, end]) => end);
  const [start, end] = spans.length ? [Math.min(...spans.map(([at]) => at)), Math.max(...spans.map(([, at]) => at))] : [0, reach];
  const isBorder = (at) => SENTENCE_END.test(letters[at - 1]) && !/[\w.!?]/.test(letters[at]);
  const widen = (at, step) => {
    let space = null;
    for (let left = reach; left && at > 0 && at < letters.length; left--, at += step) {
      if (isBorder(at)) return at;
      if (letters[at] === " ") space = at;
    }
    return at <= 0 || at >= letters.length ? Math.min(at, letters.length) : space ?? at;
  };
  let [from, to] = [widen(start, -1), widen(Math.min(end, start + 400), 1)];
  const isWhole = [!from || isBorder(from), to === letters.length || isBorder(to)];
  while (/\s/.test(letters[from] ?? "") && from < to) from++;
  const pieces = marked(letters, from, to, [mention]);
  return pieces.filter((_, at) => !(at === 0 && isWhole[0]) && !(at === pieces.length - 1 && isWhole[1]));
}

function groupTest() {
  const split = named(allSplits(), view.get("of"));
  let names = [];
  try {
    names = [JSON.parse(view.get("group"))].flat();
  } catch {} // An address that was cut short shows every group.
  const [first, last] = [names[0], names.at(-1)].map((name) => split?.values.indexOf(name) ?? -1);
  if (first < 0) return { name: null, test: () => true };
  const isOthers = view.get("quotes") === "others";
  return {
    name: `${split.name}: ${isOthers ? "all but " : ""}${[...new Set(names)].join(" to ")}`,
    test: (review) => split.codes[review] >= 0 && (first <= split.codes[review] && split.codes[review] <= last) !== isOthers,
  };
}

// The reviews behind the figure, and those of them with a text, each with its best mention if it has one.
function findQuotes(topic, side, kind, group) {
  const isWanted = (review) => selection.has[review] && kind.test(review) && group.test(review);
  if (!topic && !side) {
    const reviews = selection.reviews.filter(isWanted);
    return { count: reviews.length, quotes: reviews.filter((review) => data.texts.has(review)).map((review) => [review]) };
  }
  let mentions = onSide(topic?.mentions ?? [...data.owners.keys()], side).filter((mention) => isWanted(data.owners[mention]));
  for (const key of ["aspect", "reason"].filter((key) => view.has(key))) {
    const { names, codes } = data[`${key}s`];
    mentions = mentions.filter((mention) => names[codes[mention]] === view.get(key));
  }
  const best = new Map();
  // Across all topics no quote is typical, and there are too many to rank.
  for (const mention of topic ? byTypicality(mentions) : mentions.filter((mention) => data.texts.has(data.owners[mention])))
    if (!best.has(data.owners[mention])) best.set(data.owners[mention], mention);
  return { count: reviewsOf(mentions).length, quotes: [...best] };
}

function drawQuotes() {
  byId("quotes").hidden = !view.has("quotes");
  document.body.classList.toggle("with-quotes", view.has("quotes"));
  if (!view.has("quotes")) return;
  const [topic, side] = [named(data.topicList, view.get("about")), named(data.sides, view.get("label"))];
  const [kind, group] = [Object.hasOwn(KINDS, view.get("quotes")) ? KINDS[view.get("quotes")] : KINDS.all, groupTest()];
  const key = JSON.stringify(QUOTE_KEYS.filter((name) => name !== "review").map((name) => view.get(name)));
  const { count, quotes } = remembered(key, () => findQuotes(topic, side, kind, group));
  const parts = [topic?.name ?? kind.title, view.get("aspect"), view.has("reason") && `“${view.get("reason")}”`, group.name];
  byId("quotes-title").textContent = parts.filter(Boolean).join(" · ");
  fillSelect("label", [["", "Any"], ...data.sides.map(({ name, title }) => [name, title])], side?.name);
  const sample = quotes.length < count ? ` This file holds a sample of the texts, with ${number(quotes.length)} of them.` : "";
  byId("quotes-count").textContent = `${plural(count, "review")}${selection.name && `, only ${selection.name}`}.${sample}`;
  const { shown, more } = paging("shown", 20, quotes.length);
  byId("quote-list").replaceChildren(...quotes.slice(0, shown).map(([review, mention]) => quoteCard(review, mention)), more ?? "");
}

function quoteCard(review, mention) {
  const letters = [...data.texts.get(review).text];
  const isWhole = Number(view.get("review")) === review + 1;
  const text = isWhole || mention === undefined ?
    marked(letters, 0, isWhole ? letters.length : Math.min(letters.length, 240), mentionsOf(review)) : excerpt(mention, 110);
  const place = `Row ${data.reviews.row[review]}${data.files.length > 1 ? ` of ${data.files[data.reviews.file[review]]}` : ""}`;
  const opener = link({ review: isWhole ? null : review + 1 }, "toggle", isWhole ? place : `${place}: whole review`);
  opener.dataset.key = `review ${review}`;
  opener.setAttribute("aria-expanded", isWhole);
  const facts = [
    ...(data.date?.values[review] ? [[data.date.name, isoDay(data.date.values[review])]] : []),
    ...(data.rating && data.rating.values[review] !== null ? [[data.rating.name, data.rating.values[review]]] : []),
    ...data.splits.map(({ name, values, codes }) => [name, values[codes[review]]]),
  ];
  const quote = el("blockquote", { dir: "auto" }, letters.length ? text : hint("(blank)"));
  if (!isWhole) quote.onclick = () => getSelection().isCollapsed && opener.click();
  return el("div", `quote ${isWhole ? "whole" : ""}`, quote, el("p", "under", opener, mention !== undefined && sideTag(sideOf(mention))),
    isWhole && hint([...new Map(facts)].filter(([, value]) => value !== "(blank)").map((fact) => fact.join(": ")).join(" · ")));
}
