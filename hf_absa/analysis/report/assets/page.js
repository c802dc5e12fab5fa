// The controls, the notes, and drawing the page whenever its address changes.

let opener = null;

function drawFilters() {
  byId("search").value = view.get("search") ?? "";
  for (const id of ["once", "foreign"]) byId(id).checked = view.has(id);
  const splits = [...data.splits, ...(period() ? [period()] : [])];
  const split = named(splits, view.get("filter")) ?? splits[0];
  for (const id of ["filter", "value"]) byId(id).parentElement.hidden = !split;
  if (split) {
    fillSelect("filter", splits.map(({ name }) => [name]), split.name);
    fillSelect("value", [["", "Any"], ...split.values.map((value) => [value])], view.get(`in.${split.name}`));
  }
  const chips = filters().map(({ key, name, off }) => link({ [key]: off }, "chip", own(name), el("span", { ariaLabel: "remove", role: "img" }, "✕")));
  byId("filters").replaceChildren(...(chips.length ? ["Only ", ...chips] : []));
  byId("status").textContent = `${plural(selection.reviews.length, "review")} shown.`;
}

function drawLanguages() {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const counts = new Map();
  for (const code of data.foreign) counts.set(code, (counts.get(code) ?? 0) + 1);
  const listed = [...counts].sort((a, b) => b[1] - a[1]).map(([code, count]) => `${names.of(code)} ${number(count)}`);
  byId("languages").textContent = `The model does not know the language of ${plural(data.foreign.length, "review")} (${listed.join(", ")}), so their results cannot be trusted. The figures leave them out, unless you include them. The model starter-multilingual knows more languages than the default one.`;
  byId("languages").hidden = byId("foreign").parentElement.hidden = !data.foreign.length;
}

function drawNotes() {
  const { noun } = data;
  const unlisted = data.topicList.filter((topic) => !topic.isLeftOver).length - MOST_COMPARED[noun];
  const notes = [
    `Every figure counts reviews, so one long rant is one review. A review with both praise and complaints counts under both. Click a figure for its quotes.`,
    "The thin lines are 95% intervals. They cover the luck of who wrote a review, and not the model’s mistakes: read some quotes before you act.",
    data.topicList.some((topic) => topic.isVerdict) && "Verdicts on the whole thing are left out of the main lists and of the rating, which they would only repeat.",
    !data.hasTopics && "These results have no topics, so aspects stand in their place. For topics, run the job with --topics auto.",
    unlisted > 0 && `The rating, the changes and the comparisons cover the ${MOST_COMPARED[noun]} most mentioned ${noun}s.`,
    data.isSample && `This file holds ${number(data.texts.size)} of the ${number(data.total)} texts. Figures cover every review, except under a search.`,
    (data.aspects.codes.includes(-2) || data.reasons.codes.includes(-2)) && "The rarest aspects and reasons are counted in the totals, and not listed.",
    data.foreign.length > 0 && "A review that is too short to tell its language counts as one that the model knows.",
    "E-mail addresses and phone numbers in quotes are masked. Names are not.",
    ...data.remarks,
    data.leftOut.length > 0 && `Not offered as groups: ${data.leftOut.map(([name, reason]) => `“${name}” (${reason})`).join(", ")}. To add one, name it with --split-by.`,
  ];
  byId("notes").replaceChildren(...notes.filter(Boolean).map((note) => el("li", "", note)));
  Object.assign(byId("accuracy"), { textContent: data.accuracy ?? "", hidden: !data.accuracy });
  byId("source").textContent = `${data.files.join(", ")}${data.model ? ` · model: ${data.model}` : ""}`;
  document.title = `What customers say: ${data.files.join(", ")}`;
  if (data.isSample) byId("search-label").textContent = `Search a sample: ${number(data.texts.size)} of ${number(data.total)} texts`;
}

// Drawing replaces links and tables, so their focus and their scrolling are put back by their keys.
function draw() {
  const before = view;
  view = new URLSearchParams(location.hash.replace(/^#\/?/, ""));
  const area = document.activeElement?.closest("[data-area]")?.id;
  const focused = document.activeElement?.dataset.key && { area, key: document.activeElement.dataset.key };
  const scrolled = new Map([...document.querySelectorAll(".frame")].map((frame) => [frame.ariaLabel, frame.scrollLeft]));
  select();
  for (const section of [drawFilters, drawTotals, drawLeaders, drawTopics, drawRating, drawTime, drawComparison, drawQuotes]) section();
  for (const frame of document.querySelectorAll(".frame")) if (scrolled.get(frame.ariaLabel)) frame.scrollLeft = scrolled.get(frame.ariaLabel);
  const refocus = (place) => [...document.querySelectorAll(`#${place.area} [data-key]`)]
    .find((node) => node.dataset.key === place.key)?.focus({ preventScroll: true });
  const hasOtherQuotes = QUOTE_KEYS.some((key) => view.get(key) !== before.get(key));
  if (focused && area !== "quotes" && hasOtherQuotes && view.has("quotes")) {
    opener = focused;
    byId("quotes").scrollTop = 0;
    byId("quotes-title").focus({ preventScroll: true });
  } else if (before.has("quotes") && !view.has("quotes") && opener) refocus(opener);
  else if (focused) refocus(focused);
}

function listen() {
  const go = (changes) => (location.hash = address(changes));
  for (const id of ["filter", "effect", "trend", "unit", "against", "side", "label"]) byId(id).onchange = () => go({ [id]: byId(id).value });
  byId("split").onchange = () => go({ split: byId("split").value, against: null });
  byId("value").onchange = () => go({ [`in.${byId("filter").value}`]: byId("value").value });
  for (const id of ["once", "foreign"]) byId(id).onchange = () => go({ [id]: byId(id).checked ? 1 : null });
  byId("close").onclick = () => go({ ...noQuotes(), shown: null });
  addEventListener("keydown", ({ key }) => key === "Escape" && view.has("quotes") && byId("close").click());
  const search = byId("search");
  let timer;
  search.oninput = () => {
    clearTimeout(timer);
    // One search is one step back, however many letters it has.
    timer = setTimeout(() => {
      history[view.has("search") ? "replaceState" : "pushState"](null, "", address({ search: search.value }));
      draw();
    }, 120);
  };
  addEventListener("hashchange", draw);
}

loadData().then(() => {
  indexPeriods();
  drawLanguages();
  drawNotes();
  listen();
  draw();
  byId("loading").remove();
  byId("report").hidden = false;
});
