// Search, sort and open the rows of the aspect table. All of the page's content is already in its HTML.
const table = document.querySelector("#aspects table");
const body = table.tBodies[0];
const search = document.querySelector("#search");
const more = document.querySelector("#more");
const rows = [...body.rows];
const firstPage = rows.filter((row) => !row.hidden).length;
const opened = new Map();
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const terms = new Map(rows.map((row) => [row, fold(row.dataset.terms)]));
let limit = firstPage;

function draw() {
  const query = fold(search.value.trim());
  const matches = rows.filter((row) => terms.get(row).includes(query));
  const shown = matches.slice(0, limit);
  for (const row of shown) row.hidden = false;
  body.replaceChildren(...shown.flatMap((row) => (opened.has(row) ? [row, opened.get(row)] : [row])));
  more.hidden = shown.length === matches.length;
  document.querySelector("#shown").textContent = matches.length
    ? `Showing ${shown.length.toLocaleString("en")} of ${matches.length.toLocaleString("en")}.`
    : "No aspect matches.";
}

function toggle(row, open = !opened.has(row)) {
  opened.get(row)?.remove();
  opened.delete(row);
  if (open) {
    opened.set(row, row.querySelector("template").content.firstElementChild.cloneNode(true));
    row.after(opened.get(row));
  }
  row.querySelector("button").ariaExpanded = open;
}

function sortBy(header) {
  const column = header.cellIndex;
  const ascending = header.ariaSort ? header.ariaSort === "descending" : column === 0;
  const byName = new Intl.Collator("en").compare;
  const compare = (a, b) => (column ? a.dataset.value - b.dataset.value : byName(a.textContent, b.textContent));
  rows.sort((a, b) => (ascending ? 1 : -1) * compare(a.cells[column], b.cells[column]));
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = ascending ? "ascending" : "descending";
  draw();
}

function reveal(hash) {
  const position = rows.findIndex((row) => `#${row.id}` === hash);
  if (position < 0) return;
  search.value = "";
  limit = Math.max(limit, position + 1);
  draw();
  toggle(rows[position], true);
  rows[position].scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  const header = target.closest("#aspects thead button");
  const row = target.closest("tr[data-terms]");
  if (link) reveal(link.hash);
  else if (header) sortBy(header.parentElement);
  else if (row) toggle(row);
});
search.addEventListener("input", () => {
  limit = firstPage;
  draw();
});
more.addEventListener("click", () => {
  limit += 100;
  draw();
});
draw();
reveal(location.hash);
