// Groups or periods side by side, each against all the others or against one of them.

function comparison(split, base) {
  const totals = tally(split, selection.reviews);
  const groups = [...totals.keys()].filter((group) => totals[group]);
  if (!split.isPeriod && groups.length > 12) groups.sort((a, b) => totals[b] - totals[a]);
  const cells = new Map(data.mainSides.map((side) => [side, compared().map((topic) => {
    const counts = tally(split, topic.reviews.get(side));
    const [count, total] = [sum(counts), sum(totals)];
    return totals.map((size, group) => ({
      topic, side, group,
      one: share(counts[group], size),
      other: base < 0 ? share(count - counts[group], total - size) : share(counts[base], totals[base]),
    }));
  })]));
  // Of two groups, each against the other is one comparison.
  const isPair = base < 0 && groups.length === 2;
  const { held, tested } = thoseThatHold([...cells.values()].flat(2).filter(({ group }) => group !== (isPair ? groups[1] : base)));
  for (const cell of held) {
    cell.holds = true;
    if (isPair) cells.get(cell.side)[compared().indexOf(cell.topic)][groups[1]].holds = true;
  }
  return { totals, groups, cells, held, tested };
}

function drawComparison() {
  const splits = [...data.splits, ...(period() ? [period()] : [])];
  byId("compare-card").hidden = !splits.length || !compared().length;
  if (byId("compare-card").hidden) return;
  const split = named(splits, view.get("split")) ?? (named(data.periods, view.get("split")) && period()) ?? splits[0];
  const [side, base] = [chosenSide(), split.values.indexOf(view.get("against"))];
  fillSelect("split", splits.map(({ name }) => [name]), split.name);
  fillSelect("against", [["", "All the others"], ...split.values.map((value) => [value])], split.values[base]);
  fillSelect("side", data.mainSides.map(({ name, title }) => [name, title]), side.name);
  const { totals, groups, cells, held, tested } = remembered(`compare ${base} ${split.name}`, () => comparison(split, base));

  const most = cells.get(side).flat().reduce((high, { one }) => (one.total >= 10 ? Math.max(high, one.value) : high), 0.01);
  const heatCell = ({ topic, group, one, other, holds }) => {
    const [mark, word] = !holds ? ["", ""] : one.value > other.value ? [" ▲", "higher"] : [" ▼", "lower"];
    const [shown, ...values] = shareCell(one, { topic, side, split, group: split.values[group] });
    shown.replaceChildren(`${Math.round(100 * one.value)}%${mark}`);
    shown.className += ` heat is-${side.tone} ${holds ? "holds" : ""}`;
    shown.style.setProperty("--heat", `${45 * Math.min(one.value / most, 1)}%`);
    return [shown, values[1], word];
  };
  const toRow = (group) => [
    [own(split.values[group]), split.values[group]],
    [quotesLink({ split, group: split.values[group] }, number(totals[group])), totals[group]],
    ...cells.get(side).map((line) => heatCell(line[group])),
  ];
  const columns = [[own(split.name), split.name], ["Reviews", "reviews"], ...compared().map(({ name }) => [own(name), name, `${name}: holds`])];
  const rival = base < 0 ? "All the others" : split.values[base];
  const toFinding = ({ topic, side, group, one, other }) => {
    const change = `${one.value > other.value ? "▲ More" : "▼ Less"} ${side.name}`.replace("Less complaints", "Fewer complaints");
    const others = base < 0 ? { quotes: "others", group: split.values[group] } : { group: rival };
    return [
      [own(split.values[group]), split.values[group]], [el("span", "", `${change} on `, own(topic.name)), topic.name, change.slice(2)],
      shareCell(one, { topic, side, split, group: split.values[group] }), shareCell(other, { topic, side, split, ...others }),
    ];
  };
  const findings = [[own(split.name), split.name], ["Difference", data.noun, "difference"], shareColumn("Its share", "group"), shareColumn(own(rival), rival)];
  byId("compare").replaceChildren(
    hint(`▲ and ▼ mark the differences that hold up after allowing for ${plural(tested, "comparison")}. ${held.length ? "" : "None does here."}`),
    pagedTable(`Share of reviews with ${side.name}, by ${split.name}`, columns, groups, toRow, "groups", 12, "matrix"),
    held.length ? pagedTable("Differences that hold up", findings, held, toFinding, "findings", 6) : "",
  );
}
