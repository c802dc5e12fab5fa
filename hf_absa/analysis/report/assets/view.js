// What is shown. The address holds all of it, so a link and Back work.
//
// search, once, foreign and in.COLUMN choose the reviews. The keys in QUOTE_KEYS choose the quotes among them.

const QUOTE_KEYS = ["quotes", "about", "label", "aspect", "reason", "of", "group", "review"];
let view = new URLSearchParams();
let selection;

function address(changes) {
  const next = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") next.delete(key);
    else next.set(key, value);
  }
  return `#/${next}`;
}

const noQuotes = () => Object.fromEntries(QUOTE_KEYS.map((key) => [key, null]));
const allSplits = () => [...data.splits, ...data.periods];
const period = () => data.periods.find(({ unit }) => unit === view.get("unit")) ?? data.usualPeriod;
const chosenSide = () => named(data.mainSides, view.get("side")) ?? data.mainSides[0];

function filters() {
  const inGroups = allSplits().filter((split) => split.values.includes(view.get(`in.${split.name}`))).map((split) => {
    const [key, value] = [`in.${split.name}`, view.get(`in.${split.name}`)];
    const code = split.values.indexOf(value);
    return { key, name: `${split.name}: ${value}`, test: () => (review) => split.codes[review] === code };
  });
  const words = view.get("search")?.trim();
  const sample = data.isSample ? `, among the ${number(data.texts.size)} sampled texts` : "";
  return [
    ...(data.foreign.length && !view.has("foreign") ? [{ key: "foreign", off: 1, name: "languages that the model knows", test: () => (review) => !data.reviews.foreign[review] }] : []),
    ...inGroups,
    ...(view.has("once") ? [{ key: "once", name: "exact repeats counted once", test: () => (review) => !data.reviews.repeat[review] }] : []),
    ...(words ? [{ key: "search", name: `search for “${words}”${sample}`, test: () => searchTest(words) }] : []),
  ];
}

// The chosen reviews, with whatever has been worked out from them.
function select() {
  const active = filters();
  const name = active.map((filter) => filter.name).join("; ");
  if (selection?.name === name) return;
  let reviews = Array.from({ length: data.total }, (_, review) => review);
  for (const filter of active) reviews = reviews.filter(filter.test());
  const has = new Uint8Array(data.total);
  for (const review of reviews) has[review] = 1;
  selection = { name, reviews, has, results: new Map() };
}

function remembered(key, work) {
  if (!selection.results.has(key)) selection.results.set(key, work());
  return selection.results.get(key);
}

const chosen = (reviews) => reviews.filter((review) => selection.has[review]);
const chosenMentions = (mentions) => mentions.filter((mention) => selection.has[data.owners[mention]]);

function shareOf(reviews) {
  let count = 0;
  for (const review of reviews) count += selection.has[review];
  return share(count, selection.reviews.length);
}

// The topics by their share of reviews on one side, or on any.
const ranked = (side) => remembered(`ranked ${side?.name}`, () => data.topicList
  .map((topic) => ({ topic, ...shareOf(topic.reviews.get(side)) }))
  .sort((a, b) => a.topic.isLeftOver - b.topic.isLeftOver || b.count - a.count));

// Those that the rating, the trend and the comparison cover.
const MOST_COMPARED = { topic: 50, aspect: 20 };
const compared = () => ranked(null).filter(({ topic, count }) => count && !topic.isLeftOver)
  .slice(0, MOST_COMPARED[data.noun]).map(({ topic }) => topic);

// How many of these reviews are chosen, in each of a split's groups.
function tally(split, reviews) {
  const counts = Array(split.values.length).fill(0);
  for (const review of reviews) if (selection.has[review] && split.codes[review] >= 0) counts[split.codes[review]]++;
  return counts;
}
