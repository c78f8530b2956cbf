// The tables and charts that both views are made of.

const MIN_REVIEWS = 10; // A share of fewer reviews is neither drawn nor shaded.
const TONE_OF = { complaint: "negative", praise: "positive", request: "request", neutral: "neutral" };
const shownRows = new Map(); // By table, where more than at first are shown.

const nameOf = (text) => h("bdi", clip(text));
const announce = (text) => (document.getElementById("status").textContent = text);

/** A figure that opens the reviews behind it, if there are any. */
const link = (content, filters, count = 1) =>
  count ? h("a", { href: reviewsAddress(filters) }, content) : h("span.nil", content);

const bar = (fraction, tone) => h(`span.bar.${tone}`, { style: `--size:${(100 * fraction).toFixed(1)}%` });
const badge = (direction) => direction && h(`span.badge.${direction.replaceAll(" ", "-")}`, direction);

function card(id, title, note, buttons, ...content) {
  const heading = h("div.heading", h("h2", { tabindex: -1 }, title), buttons);
  return h("section.card", { id }, heading, note && h("p.note", note), content);
}

/** A button that changes the view and keeps the focus, though the view is drawn anew. */
const control = (key, attributes, ...content) => h("button", { "data-key": key, ...attributes }, content);

/** Says how many rows are shown, and offers more. The focus moves to the first new row. */
function moreRows(id, shown, total, step) {
  if (shown >= total) return null;
  const onclick = () => {
    shownRows.set(id, shown + step);
    draw();
    document.querySelectorAll(`#${id} [data-row]`)[shown].querySelector("a, button, [tabindex]")?.focus();
  };
  return h(
    "p.more.note",
    `Showing ${number(shown)} of ${number(total)}. `,
    control(`more ${id}`, { onclick }, "Show more"),
  );
}

/**
 * A table, and its buttons. A column has a `label`, a `value(row)` for CSV and a `cell(row)` to show. One with only
 * a value is left off the page; one with `values` is several columns in CSV. `below(row)` may give a row's details.
 */
function table(id, title, columns, rows, { first = 10, below } = {}) {
  const drawn = columns.filter((column) => column?.cell);
  const exported = columns.filter(Boolean).flatMap((column) => column.values ?? column);
  const shown = rows.slice(0, shownRows.get(id) ?? first);
  const line = (row) => {
    const cells = drawn.map(({ label, kind = "", cell, style }, i) =>
      i
        ? h(`td.${kind}`, { "data-label": label, style: style?.(row) }, cell(row))
        : h("th", { scope: "row" }, cell(row)),
    );
    const details = below?.(row);
    return [
      h("tr", { "data-row": "" }, cells),
      details && h("tr.details", h("td", { colspan: drawn.length }, details)),
    ];
  };
  const headings = drawn.map(({ label, kind = "", heading, sorted }) =>
    h(`th.${kind}`, { scope: "col", "aria-sort": sorted }, heading ?? label),
  );
  const everything = () => [
    exported.map(({ label }) => label),
    ...rows.map((row) => exported.map(({ value }) => value(row))),
  ];
  return {
    buttons: tools(title, everything),
    content: [
      h("table", h("thead", h("tr", headings)), h("tbody", shown.map(line))),
      moreRows(id, shown.length, rows.length, 30),
    ],
  };
}

/** For each period, the share of the `scope` reviews that are among the `chosen`; without a scope, their number. */
function periodChart(title, chosen, scope, filters, tone, stressed) {
  const hits = countReviews(chosen, "period");
  const totals = scope && countReviews(scope, "period");
  const bars = data.periods.map((period, i) => ({ ...period, hits: hits[i + 1], total: totals?.[i + 1] }));
  const size = ({ hits, total }) => (!scope ? hits : total >= MIN_REVIEWS ? hits / total : 0);
  const tallest = Math.max(...bars.map(size)) || 1;
  const column = (period, i) => {
    const { name, first, last, hits, total } = period;
    const fewReviews = total ? `${hits}/${total}` : "–";
    const share = total >= MIN_REVIEWS ? percent(hits / total) : fewReviews;
    const isDim = stressed && (last < stressed.first || first > stressed.last);
    const content = [
      h(
        "span.column",
        h("b", scope ? share : number(hits)),
        h("i", { style: `--size:${(size(period) / tallest).toFixed(3)}` }),
      ),
      periodLabel(period, bars[i - 1]).map((line) => h("small", { "aria-hidden": "true" }, line)),
      h("span.unseen", ` in ${name}`),
    ];
    const href = reviewsAddress({ ...filters, ...narrowed("period", first, last) });
    return h(`li.${isDim ? "dim" : ""}`, hits ? h("a", { href }, content) : h("span", content));
  };
  const rows = () => [
    ["Period", "From", "To", "Reviews", ...(scope ? ["Out of", "Share"] : [])],
    ...bars.map(({ name, first, last, hits, total }) => [
      name,
      first,
      last,
      hits,
      ...(scope ? [total, hits / total] : []),
    ]),
  ];
  return { buttons: tools(title, rows), content: h(`ol.columns.${tone}`, { "aria-label": title }, bars.map(column)) };
}

const figure = (caption, { buttons, content }) =>
  h("figure", h("figcaption.heading", h("div", caption), buttons), content);

/** The commonest values of a point's column, each with its number of reviews. */
function chips(chosen, column, filters, limit, skip) {
  const counts = countPoints(chosen, column);
  const chip = (i) =>
    h(
      "li",
      link([nameOf(names[column][i]), " ", h("small", number(counts[i]))], { ...filters, [column]: names[column][i] }),
    );
  const listed = ranked(counts)
    .filter((i) => names[column][i] !== skip)
    .slice(0, limit);
  return listed.length ? h("ul.chips", listed.map(chip)) : null;
}

/** A review's rating, date and group. */
function reviewFacts(review) {
  const [rating, day, group] = ["rating", "day", "group"].map((column) => names[column][reviews[column][review]]);
  return [rating !== null && h("b", ratingText(rating)), day && h("span", dayText(day)), group && nameOf(group)].filter(
    Boolean,
  );
}

const separated = (parts) => parts.flatMap((part, i) => (i ? [" · ", part] : part));
