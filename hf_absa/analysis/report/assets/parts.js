// The pieces of the page. Data only ever enters it as text nodes and attribute values.

const byId = (id) => document.getElementById(id);

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null));
  return node;
}

function button(className, onClick, ...children) {
  const node = el("button", className, ...children);
  node.addEventListener("click", onClick);
  return node;
}

const number = (value) => value.toLocaleString("en-US");
const plural = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const measureName = () => (polar ? "Net sentiment" : `Share of ${data.labels[state.focus]}`);

function points(value) {
  const rounded = Math.round(Math.abs(value) * 100);
  if (!polar) return `${rounded}%`;
  return rounded ? `${value < 0 ? "−" : "+"}${rounded}` : "0";
}

const toneOfSign = (sign) => ["negative", "neutral", "positive"][sign + 1];
const tone = (label) => (polar ? toneOfSign(data.signs[label]) : `tone${label % 6}`);
const labelTag = (label) => el("span", "tag", el("i", `swatch ${tone(label)}`), data.labels[label]);

function stackedBar(counts, scale) {
  const bar = el("span", "bar");
  bar.style.width = `${Math.max(2, 100 * scale)}%`;
  for (const label of labelOrder.filter((label) => counts[label])) {
    const part = el("i", tone(label));
    part.style.flexGrow = counts[label];
    bar.append(part);
  }
  const track = el("span", "track", bar);
  track.title = labelOrder.map((label) => `${number(counts[label])} ${data.labels[label]}`).join(", ");
  track.setAttribute("role", "img");
  track.setAttribute("aria-label", track.title);
  return track;
}

function intervalPlot({ n, value, low, high }) {
  const place = (x) => 100 * (polar ? (x + 1) / 2 : x);
  const [range, dot] = [el("i", "range"), el("i", "dot")];
  range.style.left = `${place(low)}%`;
  range.style.width = `${place(high) - place(low)}%`;
  dot.style.left = `${place(value)}%`;
  const side = polar ? toneOfSign(low > 0 ? 1 : high < 0 ? -1 : 0) : "positive";
  return el("span", `plot ${polar ? "centred" : ""} is-${side}`, ...(n ? [range, dot] : []));
}

// One line of a ranking. `most` is the number of mentions that fills the bar.
function row(name, counts, most, onClick) {
  const result = measure(counts);
  const cells = [
    el("span", "name", el("bdi", "", name)),
    el("span", "count", number(result.n)),
    stackedBar(counts, result.n / most),
    intervalPlot(result),
    el("span", "net", el("b", "", result.n ? points(result.value) : "–"),
      el("small", "", result.n ? `${points(result.low)} to ${points(result.high)}` : "")),
  ];
  return onClick ? button("row", onClick, ...cells) : el("div", "row", ...cells);
}

function columnHeads(name) {
  return el("div", "row heads", el("span", "", name), el("span", "span", "Mentions"),
    el("span", "span", measureName(), el("span", "roomy", ", with its 95% interval")));
}

const largest = (countLists) => countLists.reduce((most, counts) => Math.max(most, sum(counts)), 1);
