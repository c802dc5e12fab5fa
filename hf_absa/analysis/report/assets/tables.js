// Real tables, which say what they were filtered by and can be saved.
//
// A column is [heading, ...its headings in a file]. A cell is [what it shows, ...its values in a file].

function table(title, columns, rows, { more = null, className = "", everyRow = () => rows } = {}) {
  const save = el("button", { className: "chip save", onclick: () => saveCsv(title, columns, everyRow()) }, "Save as CSV");
  save.setAttribute("aria-label", `Save as CSV: ${title}`);
  save.dataset.key = `save ${title}`;
  const caption = el("caption", "", el("b", "", title), el("span", "filtered", ` ${selection.name ? `Only ${selection.name}` : "All reviews"}`));
  const heads = el("tr", "", columns.map(([heading]) => el("th", { scope: "col" }, heading)));
  const lines = rows.map(([[name], ...cells]) =>
    el("tr", "", el("th", { scope: "row" }, name), cells.map(([shown]) => el("td", "", shown))));
  const frame = el("div", { className: "frame", tabIndex: 0, role: "group", ariaLabel: title },
    el("table", className, caption, el("thead", "", heads), el("tbody", "", lines)));
  return el("div", "table", frame, el("p", "actions", more, save));
}

// The first rows of a long list. Its file holds all of them.
function pagedTable(title, columns, items, toRow, key, step, className) {
  const { shown, more } = paging(key, step, items.length);
  return table(title, columns, items.slice(0, shown).map(toRow), { more, className, everyRow: () => items.map(toRow) });
}

const shareColumn = (heading, name) => [heading, `${name}: reviews`, `${name}: share`, `${name}: low`, `${name}: high`];

function shareCell(found, quotes, tone, most) {
  const range = `${percent(found.low)} to ${percent(found.high)}`;
  const figures = el("span", "figures", el("b", "", percent(found.value)), el("small", "", number(found.count)));
  const shown = quotesLink(quotes, figures, tone ? bar(found, tone, (value) => value / most) : null);
  shown.title = `${number(found.count)} of ${plural(found.total, "review")}. 95% interval: ${range}`;
  return [shown, found.count, found.value, found.low, found.high];
}

function csvCell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(4)));
  // A spreadsheet would run this as a formula.
  const text = /^'*[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]/u.test(value ?? "") ? `'${value}` : value ?? "";
  return `"${text.replaceAll('"', '""')}"`;
}

function saveCsv(title, columns, rows) {
  const line = (cells, last) => [...cells.flatMap((cell) => cell.slice(1)), last].map(csvCell).join(",");
  const lines = [line(columns, "filters"), ...rows.map((cells) => line(cells, selection.name))];
  const href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
  el("a", { href, download: `${title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).toLowerCase()}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}
