// Intervals and tests. Every count is of reviews.

const LEVEL = 0.05;
const Z = jStat.normal.inv(1 - LEVEL / 2, 0, 1);

// Wilson's interval.
function share(count, total) {
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2);
  const reach = (Z * Math.sqrt((count * (total - count)) / (total || 1) + Z ** 2 / 4)) / (total + Z ** 2);
  return { count, total, value: total ? count / total : 0, low: Math.max(centre - reach, 0), high: Math.min(centre + reach, 1) };
}

// Fisher's exact test of two shares: twice the smaller tail.
function chanceOfDifference(one, other) {
  const [drawn, marked, all] = [one.total, one.count + other.count, one.total + other.total];
  if (one.count * all > drawn * marked) return chanceOfDifference(other, one);
  const ways = jStat.combinationln;
  let term = Math.exp(ways(marked, one.count) + ways(all - marked, drawn - one.count) - ways(all, drawn));
  let tail = 0;
  for (let k = one.count; term > tail * 1e-12; k--) {
    tail += term;
    term *= (k * (all - marked - drawn + k)) / ((marked - k + 1) * (drawn - k + 1));
  }
  return Math.min(2 * tail, 1);
}

// Holm's method: the chance that any of those returned is a fluke stays under LEVEL.
// A comparison too small to show anything does not count against the others.
function thoseThatHold(comparisons) {
  const tested = comparisons.filter(({ one, other }) => Math.min(one.total, other.total, one.count + other.count) >= 5);
  for (const comparison of tested) comparison.chance = chanceOfDifference(comparison.one, comparison.other);
  tested.sort((a, b) => a.chance - b.chance);
  const failed = tested.findIndex(({ chance }, rank) => chance > LEVEL / (tested.length - rank));
  return { held: failed < 0 ? tested : tested.slice(0, failed), tested: tested.length };
}

// Least squares with robust (HC1) intervals. Each row lists the columns that are 1 in it.
// A column that others determine gives null.
function regression(rows, targets, size) {
  const crossed = (weight) => {
    const sums = jStat.zeros(size);
    rows.forEach((row, at) => {
      const added = weight(at);
      for (const one of row) for (const other of row) sums[one][other] += added;
    });
    return sums;
  };
  const dot = (one, other) => one.reduce((total, value, at) => total + value * other[at], 0);
  const inverse = jStat.inv(crossed(() => 1).map((row, at) => row.with(at, row[at] + 1e-7)));
  const moments = Array(size).fill(0);
  rows.forEach((row, at) => row.forEach((column) => (moments[column] += targets[at])));
  const effects = inverse.map((row) => dot(row, moments));
  const spread = crossed((at) => (targets[at] - rows[at].reduce((total, column) => total + effects[column], 0)) ** 2);
  const freedom = rows.length - size;
  const quantile = freedom > 1e4 ? Z : jStat.studentt.inv(1 - LEVEL / 2, freedom);
  return inverse.map((row, at) => {
    const variance = (dot(row, spread.map((line) => dot(line, row))) * rows.length) / freedom;
    const [value, reach] = [effects[at], quantile * Math.sqrt(Math.max(variance, 0))];
    return row[at] > 1e3 ? null : { value, low: value - reach, high: value + reach };
  });
}

function sum(values) {
  let total = 0;
  for (const value of values) total += value;
  return total;
}
