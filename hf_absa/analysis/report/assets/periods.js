// Dates as weeks, months, quarters or years, in UTC. A day counts from 1970, and 0 is unknown.

const DAY = 86400000;
const MOST_PERIODS = 120;
const isoDay = (day) => new Date(day * DAY).toISOString().slice(0, 10);
const inMonths = (size, name) => ({
  number: (day) => Math.floor((new Date(day * DAY).getUTCFullYear() * 12 + new Date(day * DAY).getUTCMonth()) / size),
  name: (number) => name(Math.floor((number * size) / 12), ((number * size) % 12) / size + 1),
});
const UNITS = {
  week: { number: (day) => Math.floor((day + 3) / 7), name: (number) => isoDay(number * 7 - 3) },
  month: inMonths(1, (year, month) => `${year}-${String(month).padStart(2, "0")}`),
  quarter: inMonths(3, (year, quarter) => `${year} Q${quarter}`),
  year: inMonths(12, (year) => `${year}`),
};

// Each unit that suits the span, as a split in which a period with no review has its place. Unknown is -1.
function indexPeriods() {
  data.periods = [];
  if (!data.date) return;
  const days = [...new Set(data.date.values)].filter(Boolean).sort((a, b) => a - b);
  const hasDays = days.some((day) => !isoDay(day).endsWith("-01"));
  for (const [name, unit] of days.length ? Object.entries(UNITS) : []) {
    const first = unit.number(days[0]);
    const length = unit.number(days.at(-1)) - first + 1;
    if ((length > MOST_PERIODS && name !== "year") || (name === "week" && !hasDays)) continue;
    const places = new Map(days.map((day) => [day, unit.number(day) - first]));
    data.periods.push({
      name: `${data.date.name} by ${name}`, unit: name, isPeriod: true,
      values: Array.from({ length }, (_, at) => unit.name(first + at)),
      codes: data.date.values.map((day) => places.get(day) ?? -1),
    });
  }
  // The finest that is neither crowded nor thin, unless a coarser one would leave under three periods.
  const dated = data.date.values.filter(Boolean).length;
  data.usualPeriod = data.periods.find(({ values }, at) =>
    (values.length <= 36 && dated >= 15 * values.length) || (values.length <= 36 && data.periods[at + 1]?.values.length < 3),
  ) ?? data.periods.at(-1);
}
