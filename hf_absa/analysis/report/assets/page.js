// Draws the page from the state, and wires the controls.

function update(changes) {
  Object.assign(state, { shown: 25 }, changes);
  const entries = currentAspects();
  drawTotals();
  drawHighlights(entries);
  drawGroups();
  drawRanking(entries);
}

function drawTotals() {
  const tally = currentTally();
  const overall = measure(tally.counts);
  const tile = (name, value, note) => el("div", "", el("dt", "", name), el("dd", "", value), el("dd", "note", note));
  const share = tally.reviews ? Math.round((100 * tally.silent) / tally.reviews) : 0;
  byId("totals").replaceChildren(
    tile("Reviews", number(tally.reviews), state.value < 0 ? "in all" : tally.name),
    tile("Aspect mentions", number(overall.n), stackedBar(tally.counts, 1)),
    tile(measureName(), overall.n ? points(overall.value) : "–",
      overall.n ? `${points(overall.low)} to ${points(overall.high)} (95%)` : ""),
    tile("Gave no aspect", number(tally.silent), `${share}% of the reviews`),
  );
}

function drawHighlights(entries) {
  byId("highlights").hidden = !polar;
  if (!polar) return;
  const card = (title, sign, key) => {
    const leaders = entries.filter((entry) => entry[key]).sort((a, b) => b[key] - a[key] || sign * (b.value - a.value));
    const items = leaders.slice(0, 4).map((entry) => {
      const bar = el("i", toneOfSign(sign));
      bar.style.width = `${(100 * entry[key]) / leaders[0][key]}%`;
      return button("leader", () => reveal(entry.aspect), el("bdi", "", entry.aspect.name), el("span", "meter", bar),
        el("span", "of", el("b", "", number(entry[key])), ` of ${number(entry.n)}`));
    });
    return el("section", `card is-${toneOfSign(sign)}`, el("h2", "", el("i", "badge", sign > 0 ? "+" : "−"), title),
      ...(items.length ? items : [el("p", "hint", "Nothing.")]));
  };
  byId("highlights").replaceChildren(card("Praised most often", 1, "good"), card("Criticised most often", -1, "bad"));
}

function reveal(aspect) {
  byId("search").value = "";
  const place = currentAspects().sort(ORDERS[state.sort]).findIndex((entry) => entry.aspect === aspect);
  update({ query: "", open: new Set([aspect.id]), shown: Math.max(25, place + 1) });
  const opened = document.querySelector("#ranking [aria-expanded=true]");
  opened.focus({ preventScroll: true });
  opened.scrollIntoView();
}

function drawGroups() {
  const box = byId("groups");
  box.hidden = state.split < 0;
  if (box.hidden) return;
  const split = data.splits[state.split];
  const most = largest(split.values.map((value) => value.counts));
  const scrolled = box.querySelector(".scroll")?.scrollTop ?? 0;
  const list = el("div", "scroll", ...split.values.map((value, index) => {
    const choose = () => {
      update({ value: state.value === index ? -1 : index });
      box.querySelectorAll("button")[index].focus({ preventScroll: true });
    };
    const line = row(value.name, value.counts, most, choose);
    line.setAttribute("aria-pressed", state.value === index);
    return line;
  }));
  const hint = state.value < 0 ? "Choose one to see only its reviews." : "Choose it again to see all reviews.";
  box.replaceChildren(el("div", "heading", el("h2", "", `By ${split.name}`), el("p", "", hint)), columnHeads(split.name), list);
  list.scrollTop = scrolled;
}

function rankingItem(entry, most) {
  const { id, name } = entry.aspect;
  const line = row(name, entry.counts, most, () => show(!state.open.has(id)));
  const item = el("div", "item", line);
  function show(open) {
    state.open[open ? "add" : "delete"](id);
    line.setAttribute("aria-expanded", open);
    item.querySelector(".detail")?.remove();
    if (open) item.append(detail(entry));
  }
  show(state.open.has(id));
  return item;
}

function drawRanking(entries) {
  const named = (entry) => entry.aspect.names.includes(state.query);
  const found = entries
    .filter((entry) => named(entry) || currentQuotes(entry.aspect).length)
    .sort((a, b) => named(b) - named(a) || ORDERS[state.sort](a, b));
  const visible = found.slice(0, state.shown);
  const most = largest(visible.map((entry) => entry.counts));
  byId("ranking-title").textContent = state.value < 0 ? "Aspects" : `Aspects: ${currentTally().name}`;
  byId("ranking").replaceChildren(columnHeads("Aspect"), ...visible.map((entry) => rankingItem(entry, most)));

  const unlisted = sum(currentTally().counts) - sum(entries.map((entry) => entry.n));
  const nothing = state.query ? "No aspect or quote matches the search." : "No aspect was found.";
  byId("status").textContent = (found.length ? `${number(visible.length)} of ${plural(found.length, "aspect")}.` : nothing)
    + (unlisted ? ` Rarer aspects, with ${plural(unlisted, "mention")} in all, count in the totals and are not listed.` : "");
  byId("more").hidden = found.length <= visible.length;
}

function notes() {
  const mentions = sum(data.whole.counts);
  return [
    data.remarks.join(" "),
    data.model === "starter"
      ? "The starter model knows only English, and only aspects that are named in the text: “too expensive” does not count towards “price”."
      : "Only aspects that are named in the text are counted: “too expensive” does not count towards “price”.",
    polar
      ? "Net sentiment is the share of positive mentions less the share of negative ones, from −100 to +100."
      : "The names of this model’s labels do not say which are good and which are bad, so the report shows one label’s share.",
    "The interval shows the doubt that comes from having few mentions. It does not cover the model’s mistakes, so read the quotes before you act. Rankings by sentiment use its cautious end.",
    data.quotes.length < mentions
      ? `The counts cover every review. The quotes are a sample, ${number(data.quotes.length)} of ${number(mentions)}, that gives each label its turn; the search sees only these.`
      : "",
    el("span", "", "In a quote, the ", el("mark", "", "aspect"), " is highlighted and its ", el("em", "", "opinion words"), " are underlined."),
  ].filter(Boolean);
}

function offer(id, options, onChange) {
  const select = byId(id);
  select.append(...options.map(([value, text]) => new Option(text, value)));
  select.parentElement.hidden = false;
  select.addEventListener("change", () => onChange(select.value));
}

document.title = `What customers say: ${data.source}`;
byId("source").textContent = `${data.source} · model ${data.model}`;
byId("legend").append(...labelOrder.map(labelTag));
byId("notes").append(...notes().map((note) => el("li", "", note)));

const what = polar ? "net sentiment" : "share";
offer("sort", [["mentions", "Most mentions"], ["best", `Highest ${what}`], ["worst", `Lowest ${what}`]], (sort) => update({ sort }));
if (!polar) offer("focus", [...data.labels.entries()], (focus) => update({ focus: Number(focus) }));
if (data.splits.length) {
  const columns = data.splits.map((split, index) => [index, split.name]);
  offer("split", [[-1, "Nothing"], ...columns], (split) => update({ split: Number(split), value: -1 }));
}
byId("search").addEventListener("input", (event) => update({ query: fold(event.target.value).trim() }));
byId("more").addEventListener("click", () => update({ shown: state.shown + 100 }));
update({});
