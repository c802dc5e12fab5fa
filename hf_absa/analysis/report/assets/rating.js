// What a complaint about each topic goes with in the rating, the other topics held equal.

const LEAST_FOR_AN_EFFECT = 5;

// A verdict on the whole is the rating in other words, and would hide what the topics do.
function ratingEffects() {
  const rated = selection.reviews.filter((review) => data.rating.values[review] !== null);
  const rows = Array(data.total).fill(null);
  for (const review of rated) rows[review] = [0];
  const terms = compared().filter((topic) => !topic.isVerdict)
    .flatMap((topic) => data.mainSides.map((side) => ({ topic, side, reviews: topic.reviews.get(side).filter((review) => rows[review]) })))
    .filter(({ reviews }) => Math.min(reviews.length, rated.length - reviews.length) >= LEAST_FOR_AN_EFFECT);
  if (!terms.length || rated.length < 2 * terms.length + 10) return { rated, terms: [] };
  terms.forEach(({ reviews }, at) => reviews.forEach((review) => rows[review].push(at + 1)));
  const effects = regression(rows.filter(Boolean), rated.map((review) => data.rating.values[review]), terms.length + 1);
  return { rated, terms: terms.map((term, at) => ({ ...term, effect: effects[at + 1] })) };
}

function drawRating() {
  byId("rating-card").hidden = !data.rating || !data.mainSides.length;
  if (byId("rating-card").hidden) return;
  const { rated, terms } = remembered("rating", ratingEffects);
  const side = named(data.mainSides, view.get("effect")) ?? data.mainSides[0];
  fillSelect("effect", data.mainSides.map(({ name, title }) => [name, title]), side.name);
  const listed = terms.filter((term) => term.side === side)
    .sort((a, b) => Math.abs(b.effect?.value ?? 0) - Math.abs(a.effect?.value ?? 0));
  if (!listed.length) return byId("rating").replaceChildren(hint(`Too few of these reviews have a rating and ${side.name} to tell.`));

  const ends = [0, ...listed.flatMap(({ effect }) => (effect ? [effect.low, effect.high] : []))];
  const place = (value) => (value - Math.min(...ends)) / (Math.max(...ends) - Math.min(...ends) || 1);
  const most = Math.max(...listed.map(({ topic }) => shareOf(topic.reviews.get(side)).high));
  const effectCell = (topic, effect) => {
    if (!effect) return [hint("Always with others"), null, null, null];
    const figures = el("span", "figures", el("b", "", signed(effect.value)), el("small", "", `${signed(effect.low)} to ${signed(effect.high)}`));
    const tone = effect.high < 0 ? "negative" : effect.low > 0 ? "positive" : "neutral";
    return [quotesLink({ topic, side }, figures, bar(effect, tone, place)), effect.value, effect.low, effect.high];
  };
  const rows = listed.map(({ topic, effect }) => [
    [own(topic.name), topic.name], effectCell(topic, effect), shareCell(shareOf(topic.reviews.get(side)), { topic, side }, side.tone, most),
  ]);
  const columns = [[capital(data.noun), data.noun], ["Difference in rating", "difference", "low", "high"], shareColumn("How common", side.name)];
  const mean = sum(rated.map((review) => data.rating.values[review])) / rated.length;
  byId("rating").replaceChildren(
    hint(`How much higher or lower “${data.rating.name}” is in a review with ${side.name} on each ${data.noun}, the other ${data.noun}s ` +
      `held equal. It averages ${mean.toFixed(2)} over ${plural(rated.length, "rated review")}. This is an association: ` +
      "it does not show that a fix would move the rating by as much. Grey may be chance."),
    table(`Rating and ${side.name}`, columns, rows, { className: "shares effects" }),
  );
}
