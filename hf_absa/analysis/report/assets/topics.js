// The totals, the main complaints and praise, and every topic with its aspects and reasons.

const LEADERS = 5;
const KINDS = {
  all: { title: "Reviews", test: () => true },
  silent: { title: "Gave no result", test: (review) => !data.reviews.mentions[review] },
  repeats: { title: "Exact repeats", test: (review) => data.reviews.repeat[review] },
  undated: { title: "No known date", test: (review) => !data.date?.values[review] },
};

function drawTotals() {
  const tile = (title, quotes, figure, note) =>
    el("div", "", el("dt", "", title), el("dd", "", quotesLink(quotes, figure), el("small", "", note)));
  const { reviews } = selection;
  const count = (kind) => remembered(kind, () => reviews.filter(KINDS[kind].test).length);
  const sides = data.mainSides.slice(0, 2).map((side) => {
    data.bySide ??= new Map();
    if (!data.bySide.has(side)) data.bySide.set(side, reviewsOf(onSide([...data.owners.keys()], side)));
    const found = shareOf(data.bySide.get(side));
    return tile(`With ${side.name}`, { side }, percent(found.value), plural(found.count, "review"));
  });
  byId("totals").replaceChildren(
    tile("Reviews", {}, number(reviews.length), selection.name ? `of ${number(data.total)}` : ""),
    ...sides,
    ...["silent", "repeats"].map((kind) => tile(KINDS[kind].title, { quotes: kind }, number(count(kind)), "")),
  );
}

function drawLeaders() {
  const lists = data.mainSides.map((side) =>
    ranked(side).filter(({ topic, count }) => count && !topic.isLeftOver && !topic.isVerdict).slice(0, LEADERS));
  const most = Math.max(...lists.flat().map(({ high }) => high));
  byId("leaders").replaceChildren(...data.mainSides.map((side, at) => {
    const items = lists[at].map(({ topic, ...found }) => {
      const [typical] = typicalMentions(topic, side);
      const quote = typical === undefined ? null :
        quotesLink({ topic, side, review: data.owners[typical] + 1 }, el("q", { dir: "auto" }, excerpt(typical, 70)));
      const name = link({ topic: topic.name }, "name", own(topic.name));
      name.onclick = () => setTimeout(() => byId("opened")?.scrollIntoView());
      return el("li", "", name, shareCell(found, { topic, side }, side.tone, most)[0], quote);
    });
    const title = el("h2", "", el("i", `swatch ${side.tone}`), data.signs ? `Main ${side.name}` : `Most ${side.name}`);
    const heading = el("div", "heading", title, hint("Share of reviews, and their number"));
    return el("div", `card is-${side.tone}`, heading, items.length ? el("ol", "", items) : hint("None."));
  }));
}

function drawTopics() {
  const opened = named(data.topicList, view.get("topic"));
  const listed = ranked(null).filter(({ count }) => count || data.hasTopics);
  const most = Math.max(...data.mainSides.map((side) => ranked(side).reduce((high, found) => Math.max(high, found.high), 0)));
  const columns = [[capital(data.noun), data.noun], shareColumn("Mention it", "mention")];
  const toRow = ({ topic, ...found }) => [
    [toggle("topic", topic.name, topic === opened), topic.name],
    shareCell(found, { topic }),
    ...data.mainSides.map((side) => shareCell(shareOf(topic.reviews.get(side)), { topic, side }, side.tone, most)),
  ];
  columns.push(...data.mainSides.map((side) => shareColumn(sideTag(side), side.name)));
  const list = pagedTable(`Share of reviews by ${data.noun}`, columns, listed, toRow, "topics", 25, "shares");
  const row = [...list.querySelectorAll("tbody tr")][listed.findIndex(({ topic }) => topic === opened)];
  row?.after(el("tr", "opened", el("td", { colSpan: columns.length }, topicDetails(opened))));
  byId("topics-title").textContent = `Every ${data.noun}`;
  byId("topics").replaceChildren(listed.length ? list : hint("These reviews gave no result."), opened && !row ? topicDetails(opened) : "");
}

// Each aspect or reason with the number of reviews that give it, the commonest first.
function counted(kind, topic, side) {
  return remembered(JSON.stringify([kind, topic.name, side?.name]), () =>
    [...groupedBy(kind, chosenMentions(onSide(topic.mentions, side)))]
      .map(([code, mentions]) => ({ code, name: data[kind].names[code], mentions, count: reviewsOf(mentions).length }))
      .sort((a, b) => b.count - a.count || a.code - b.code));
}

function topicDetails(topic) {
  const countCell = (count, quotes) => [quotesLink({ topic, ...quotes }, number(count)), count];
  const aspects = pagedTable(
    `Aspects of ${topic.name}`,
    [["Aspect", "aspect"], ["Reviews", "reviews"], ...data.mainSides.map((side) => [side.title, side.name])],
    counted("aspects", topic, null),
    ({ name, mentions, count }) => [
      [own(name), name],
      countCell(count, { aspect: name }),
      ...data.mainSides.map((side) => countCell(reviewsOf(onSide(mentions, side)).length, { aspect: name, side })),
    ],
    "aspects", 8,
  );
  const reasons = data.mainSides.map((side) => pagedTable(
    `Reasons for ${side.name}: ${topic.name}`,
    [["Reason", "reason"], ["Reviews", "reviews"]],
    counted("reasons", topic, side),
    ({ name, count }) => [[own(name), name], countCell(count, { side, reason: name })],
    `reasons.${side.name}`, 8,
  ));
  return el("div", { id: "opened" }, reasons, data.hasTopics && aspects);
}
