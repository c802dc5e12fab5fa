// What a click on an aspect opens: its spellings, its split, and its quotes.

const QUOTES_AT_ONCE = 6;

// A bare "4" says nothing without its column's name.
function valueName(split, value) {
  const { name } = split.values[value];
  return name.length < 3 || name === "(blank)" ? `${split.name} ${name}` : name;
}

function quoteCard({ label, review, values, pieces }) {
  const text = el("blockquote");
  text.dir = "auto";
  for (let at = 0; at < pieces.length; at += 2) {
    const tag = [null, "mark", "em"][pieces[at]];
    text.append(tag ? el(tag, "", pieces[at + 1]) : pieces[at + 1]);
  }
  const facts = [...values.map((value, split) => valueName(data.splits[split], value)), `row ${number(review)}`];
  return el("figure", `quote is-${tone(label)}`, text, el("figcaption", "", labelTag(label), el("span", "", facts.join(" · "))));
}

function breakdown(aspect) {
  if (state.split < 0 || state.value >= 0) return null;
  const split = data.splits[state.split];
  const byValue = countsByValue(aspect);
  if (!byValue) return el("p", "hint", `This aspect is too rare to be split by ${split.name} in a report of this size.`);
  const most = largest([...byValue.values()]);
  const rows = [...byValue].map(([value, counts]) => row(split.values[value].name, counts, most));
  return el("div", "breakdown", columnHeads(split.name), el("div", "scroll", ...rows));
}

function detail({ aspect, counts }) {
  const quotes = currentQuotes(aspect);
  const [filters, list, foot] = [el("div", "filters"), el("div", "quotes"), el("p", "hint")];
  let [chosen, shown] = [-1, QUOTES_AT_ONCE];

  function draw() {
    const matching = quotes.filter((quote) => chosen < 0 || quote.label === chosen);
    const mentions = chosen < 0 ? sum(counts) : counts[chosen];
    for (const chip of filters.children) chip.setAttribute("aria-pressed", Number(chip.value) === chosen);
    list.replaceChildren(...matching.slice(0, shown).map(quoteCard));
    const scope = aspect.names.includes(state.query) ? "in this report" : "with the words searched for";
    const sample = matching.length < mentions ? ` ${scope}, of ${plural(mentions, "mention")}` : "";
    foot.replaceChildren(`${plural(matching.length, "quote")}${sample}. `);
    if (matching.length > shown) foot.append(button("chip", () => { shown += 4 * QUOTES_AT_ONCE; draw(); }, "More quotes"));
  }

  for (const label of [-1, ...labelOrder.filter((label) => counts[label])]) {
    const choose = () => { [chosen, shown] = [label, QUOTES_AT_ONCE]; draw(); };
    const chip = button("chip", choose, label < 0 ? "All" : labelTag(label), " ", el("b", "", number(counts[label] ?? sum(counts))));
    chip.value = label;
    filters.append(chip);
  }
  draw();
  const variants = aspect.variants.length ? el("p", "hint variants", `Includes ${aspect.variants.join(", ")}`) : null;
  return el("div", "detail", breakdown(aspect), el("div", "detail-top", filters, variants), list, foot);
}
