// The embedded data, what the reader has chosen, and the arithmetic on both.

const data = JSON.parse(document.getElementById("data").textContent);
const polar = data.signs !== null;
const state = { query: "", sort: "mentions", focus: 0, split: -1, value: -1, open: new Set(), shown: 25 };

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ");
const noCounts = () => data.labels.map(() => 0);
const labelOrder = data.labels.map((_, label) => label);
if (polar) labelOrder.sort((a, b) => data.signs[a] - data.signs[b]);

const aspects = data.aspects.map(([name, counts, variants], id) => ({
  id, name, counts, variants, quotes: [], names: fold([name, ...variants].join(" | ")),
}));
for (const [aspect, label, review, ...values] of data.quotes) {
  const pieces = values.pop();
  const words = fold(pieces.filter((_, position) => position % 2).join(""));
  aspects[aspect].quotes.push({ label, review, values, pieces, words });
}

const Z = 1.96;

// Net sentiment with the Agresti-Min interval, or else one label's share with Wilson's.
function measure(counts) {
  const n = sum(counts);
  if (!n) return { n, value: 0, low: polar ? -1 : 0, high: 1 };
  if (!polar) {
    const value = counts[state.focus] / n;
    const centre = (counts[state.focus] + (Z * Z) / 2) / (n + Z * Z);
    const half = (Z * Math.sqrt(n * value * (1 - value) + (Z * Z) / 4)) / (n + Z * Z);
    return { n, value, low: Math.max(0, centre - half), high: Math.min(1, centre + half) };
  }
  const [good, bad] = [1, -1].map((sign) => sum(counts.filter((_, label) => data.signs[label] === sign)));
  const centre = (good - bad) / (n + 2);
  const half = (Z * Math.sqrt(good + bad + 1 - (good - bad) ** 2 / (n + 2))) / (n + 2);
  return { n, good, bad, value: (good - bad) / n, low: Math.max(-1, centre - half), high: Math.min(1, centre + half) };
}

// An aspect's counts for each value of the chosen column. Null if it is too rare to have been split.
function countsByValue(aspect) {
  const cells = data.splits[state.split].cells[aspect.id];
  if (!cells) return null;
  const byValue = new Map();
  for (let at = 0; at < cells.length; at += 3) {
    if (!byValue.has(cells[at])) byValue.set(cells[at], noCounts());
    byValue.get(cells[at])[cells[at + 1]] = cells[at + 2];
  }
  return byValue;
}

const currentTally = () => (state.value < 0 ? data.whole : data.splits[state.split].values[state.value]);

function currentAspects() {
  return aspects.flatMap((aspect) => {
    const counts = state.value < 0 ? aspect.counts : countsByValue(aspect)?.get(state.value);
    return counts ? [{ aspect, counts, ...measure(counts) }] : [];
  });
}

function currentQuotes(aspect) {
  const named = aspect.names.includes(state.query);
  return aspect.quotes.filter(
    (quote) => (state.value < 0 || quote.values[state.split] === state.value) && (named || quote.words.includes(state.query)),
  );
}

// By the cautious end of the interval, so that one glowing mention does not lead the list.
const ORDERS = {
  mentions: (a, b) => b.n - a.n,
  best: (a, b) => b.low - a.low || b.n - a.n,
  worst: (a, b) => a.high - b.high || b.n - a.n,
};
