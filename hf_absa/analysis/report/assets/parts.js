// The small pieces of the page. Data only ever enters it as text nodes and attribute values.

const byId = (id) => document.getElementById(id);

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

const FORMAT = new Intl.NumberFormat("en-US");
const number = (value) => FORMAT.format(value);
const plural = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const percent = (value) => `${(100 * value).toFixed(value > 0 && value < 0.0995 ? 1 : 0)}%`;
const signed = (value) => `${value <= -0.005 ? "−" : value >= 0.005 ? "+" : ""}${Math.abs(value).toFixed(2)}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const own = (text) => el("bdi", "", text);
const hint = (...children) => el("p", "hint", ...children);
const sideTag = (side) => el("span", "tag", el("i", `swatch ${side.tone}`), side.title);

// A link keeps its key when the page is drawn again, and so its focus.
function link(changes, className, ...children) {
  const node = el("a", { href: address(changes), className }, ...children);
  node.dataset.key = JSON.stringify(Object.entries(changes).filter(([, value]) => value !== null));
  return node;
}

// Opens the quotes behind a figure.
function quotesLink({ topic, side, split, group, ...rest }, ...children) {
  const changes = { about: topic?.name, label: side?.name, of: split?.name, group: split && JSON.stringify([group].flat()) };
  return link({ ...noQuotes(), quotes: "all", ...changes, ...rest }, "figure", ...children);
}

function toggle(key, name, isOpen) {
  const node = link({ [key]: isOpen ? null : name }, "toggle", own(name));
  node.dataset.key = `${key} ${name}`;
  node.setAttribute("aria-expanded", isOpen);
  return node;
}

// How many rows of a list to show, and a link to more.
function paging(key, step, total) {
  const shown = Number(view.get(key)) || step;
  const more = link({ [key]: shown + 3 * step }, "chip more", `Show more (${number(total - shown)} left)`);
  more.dataset.key = key;
  return { shown, more: shown < total ? more : null };
}

// A bar from `zero` to the value, with its interval. `place` turns a value into a fraction of the width.
function bar({ value, low, high }, tone, place) {
  const piece = (className, from, to) => {
    const node = el("i", className);
    const [left, right] = [from, to].map((end) => Math.min(Math.max(place(end), 0), 1)).sort((a, b) => a - b);
    Object.assign(node.style, { left: `${100 * left}%`, width: `${100 * (right - left)}%` });
    return node;
  };
  return el("span", "bar", piece(`fill ${tone}`, 0, value), piece("range", low, high));
}

function fillSelect(id, options, value) {
  const node = byId(id);
  const key = JSON.stringify(options);
  if (node.dataset.options !== key) node.replaceChildren(...options.map(([value, text]) => el("option", { value }, text ?? value)));
  node.dataset.options = key;
  node.value = value ?? "";
}
