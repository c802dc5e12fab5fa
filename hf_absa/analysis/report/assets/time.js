// One topic's shares in each period, and the topics that changed.

// The later half of the reviews against the earlier, and the last period against all before it.
function changes(split) {
  const totals = tally(split, selection.reviews);
  const [first, last] = [totals.findIndex(Boolean), totals.findLastIndex(Boolean)];
  const imbalance = (cut) => Math.abs(2 * sum(totals.slice(0, cut)) - sum(totals));
  const cuts = [...totals.keys()].slice(first + 1, last + 1).sort((a, b) => imbalance(a) - imbalance(b));
  const { held, tested } = thoseThatHold(compared().flatMap((topic) => data.mainSides.flatMap((side) => {
    const counts = tally(split, topic.reviews.get(side));
    const part = (from, to) => ({ ...share(sum(counts.slice(from, to)), sum(totals.slice(from, to))), periods: [from, to - 1] });
    return [...new Set(cuts.length ? [cuts[0], last] : [])].map((cut) => ({ topic, side, one: part(cut, last + 1), other: part(first, cut) }));
  })));
  const isFirst = ({ topic, side }, at) => held.findIndex((other) => other.topic === topic && other.side === side) === at;
  return { held: held.filter(isFirst), tested };
}

function drawTime() {
  const split = period();
  byId("time-card").hidden = !split || !compared().length;
  if (byId("time-card").hidden) return;
  const { held, tested } = remembered(`changes ${split.unit}`, () => changes(split));
  const topic = named(compared(), view.get("trend")) ?? held[0]?.topic ??
    ranked(data.mainSides[0]).find(({ topic }) => !topic.isVerdict && compared().includes(topic))?.topic ?? compared()[0];
  fillSelect("trend", compared().map(({ name }) => [name]), topic.name);
  fillSelect("unit", data.periods.map(({ unit }) => [unit, capital(unit)]), split.unit);

  const totals = tally(split, selection.reviews);
  const series = data.mainSides.map((side) => tally(split, topic.reviews.get(side)).map((count, at) => share(count, totals[at])));
  const highest = Math.max(...series.flat().map(({ value, high, total }) => (total >= 10 ? high : value)), 0.05);
  const top = Math.min(Math.ceil(highest * 10) / 10, 1);
  const rows = split.values.map((group, at) => [
    [group, group],
    [quotesLink({ split, group }, number(totals[at])), totals[at]],
    ...data.mainSides.map((side, line) => (totals[at] ? shareCell(series[line][at], { topic, side, split, group }) : ["–", 0, null, null, null])),
  ]);
  const columns = [[capital(split.unit), split.unit], ["Reviews", "reviews"], ...data.mainSides.map((side) => shareColumn(side.title, side.name))];
  const undated = selection.reviews.length - sum(totals);
  byId("time").replaceChildren(
    el("div", "charts", data.mainSides.map((side, line) => chart(split, topic, side, series[line], top))),
    hint(`By “${data.date.name}”. A hatched ${split.unit} has no review, and a pale bar under ten. `,
      undated > 0 && [quotesLink({ quotes: "undated" }, plural(undated, "review")), " with no known date left out."]),
    el("p", "", toggle("figures", "These figures as a table", view.has("figures"))),
    view.has("figures") ? table(`${topic.name} by ${split.unit}`, columns, rows) : "",
    held.length ? changeTable(split, held) : hint(`No ${data.noun} changed by more than chance, in ${plural(tested, "comparison")}.`),
  );
}

function chart(split, topic, side, shares, top) {
  const step = Math.ceil(shares.length / 4);
  const height = (value) => `${100 * Math.min(value / top, 1)}%`;
  const columns = shares.map((found, at) => {
    const group = split.values[at];
    const tick = at % step === 0 && at < shares.length - step / 2 + 0.5 && el("span", { className: "tick", ariaHidden: "true" }, group);
    if (!found.total) return el("span", { className: "gap", title: `${group}: no review` }, tick);
    const [fill, range] = [el("i", `fill ${side.tone} ${found.total < 10 ? "thin" : ""}`), el("i", "range")];
    fill.style.height = height(found.value);
    Object.assign(range.style, { bottom: height(found.low), top: height(top - Math.min(found.high, top)) });
    const column = quotesLink({ topic, side, split, group }, fill, range, tick);
    column.title = column.ariaLabel = `${group}: ${percent(found.value)}, ${number(found.count)} of ${plural(found.total, "review")}`;
    return column;
  });
  const scale = el("div", { className: "scale", ariaHidden: "true" }, [top, top / 2, 0].map((value) => el("span", "", `${Math.round(100 * value)}%`)));
  return el("figure", "chart", el("figcaption", "", sideTag(side), " on ", own(topic.name), ", as a share of reviews"), scale, el("div", "columns", columns));
}

function changeTable(split, held) {
  const cell = (found, topic, side) => {
    const group = found.periods.map((at) => split.values[at]);
    const span = [...new Set(group)].join(" to ");
    const [shown, ...values] = shareCell(found, { topic, side, split, group });
    return [el("span", "", shown, el("small", "span", span)), span, ...values];
  };
  const rows = held.map(({ topic, side, one, other }) => {
    const change = `${one.value > other.value ? "▲ More" : "▼ Less"} ${side.name}`.replace("Less complaints", "Fewer complaints");
    return [[link({ trend: topic.name }, "name", own(topic.name)), topic.name], [change, change.slice(2)], cell(other, topic, side), cell(one, topic, side)];
  });
  const part = (name) => shareColumn(capital(name), name).toSpliced(1, 0, name);
  return table("Changed by more than chance", [[capital(data.noun), data.noun], ["Change", "change"], part("before"), part("after")], rows);
}
