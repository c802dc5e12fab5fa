// The results, indexed. A review and a mention are each a place in parallel lists.

let data;

async function unpack(id) {
  const letters = atob(byId(id).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function loadData() {
  const [figures, texts] = await Promise.all([unpack("figures"), unpack("texts")]);
  data = figures;
  const { reviews } = data;
  data.total = reviews.row.length;
  data.texts = new Map(texts.map(([review, text, marks]) => [review, { text, marks }]));
  data.isSample = data.texts.size < data.total;
  data.owners = [];
  reviews.first = [];
  reviews.mentions.forEach((count, review) => {
    reviews.row[review] += reviews.row[review - 1] ?? 0;
    reviews.first.push(data.owners.length);
    while (count--) data.owners.push(review);
  });
  data.foreign = reviews.foreign.flatMap((isForeign, review) => (isForeign ? [languageOf(review)] : []));
  data.sides = findSides();
  data.mainSides = data.sides.slice(0, data.signs ? 2 : undefined);
  indexTopics();
}

// Complaints, praise and the rest or, where the labels' names do not tell those, each label.
function findSides() {
  const { names } = data.labels;
  const side = (name, title, tone, holds) => ({ name, title, tone, holds: names.map((_, label) => holds(label)) });
  if (!data.signs) return names.map((name, at) => side(name, name, `tone${at % 6}`, (label) => label === at));
  return [["complaints", "Complaints", "negative", -1], ["praise", "Praise", "positive", 1], ["neutral", "Neutral", "neutral", 0]]
    .map(([name, title, tone, sign]) => side(name, title, tone, (label) => data.signs[label] === sign));
}

// Without topics, aspects stand in their place.
function indexTopics() {
  data.hasTopics = data.topics.names.length > 0;
  data.noun = data.hasTopics ? "topic" : "aspect";
  const { names, codes } = data.hasTopics ? data.topics : data.aspects;
  const leftOver = [data.hasTopics ? "(no topic)" : "(not named)", `(rarer ${data.noun}s)`];
  const all = [...names, ...leftOver].map((name, at) => ({
    name, mentions: [], isLeftOver: at >= names.length, isVerdict: data.hasTopics && /^(overall|general)$/i.test(name),
  }));
  data.topicOf = codes.map((code) => all[code < 0 ? names.length - 1 - code : code]);
  data.topicOf.forEach((topic, mention) => topic.mentions.push(mention));
  data.topicList = all.filter((topic) => !topic.isLeftOver || topic.mentions.length);
  for (const topic of data.topicList) {
    topic.reviews = new Map([null, ...data.sides].map((side) => [side, reviewsOf(onSide(topic.mentions, side))]));
  }
}

const onSide = (mentions, side) => (side ? mentions.filter((mention) => side.holds[data.labels.codes[mention]]) : mentions);
const sideOf = (mention) => data.sides.find((side) => side.holds[data.labels.codes[mention]]);
const mentionsOf = (review) => Array.from({ length: data.reviews.mentions[review] }, (_, at) => data.reviews.first[review] + at);
const languageOf = (review) => data.languages.names[data.languages.codes[review]] ?? "en";
const named = (list, name) => list.find((item) => item.name === name) ?? null;

// Mentions are in the order of their reviews.
function reviewsOf(mentions) {
  const reviews = [];
  for (const mention of mentions) if (reviews.at(-1) !== data.owners[mention]) reviews.push(data.owners[mention]);
  return reviews;
}

// The mentions of each aspect or reason, by its code. Those with none, or with a rare one, are left out.
function groupedBy(kind, mentions) {
  const groups = new Map();
  for (const mention of mentions) {
    const code = data[kind].codes[mention];
    if (code >= 0) (groups.get(code) ?? groups.set(code, []).get(code)).push(mention);
  }
  return groups;
}
