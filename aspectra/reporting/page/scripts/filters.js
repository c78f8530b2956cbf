// The bar of filters. It is built once and only updated, so that it keeps the focus.

const MAX_OPTIONS = 300;
const OTHER_DATES = "other";
const byAlphabet = (values) => values.toSorted(new Intl.Collator("en", { numeric: true }).compare);
const named = (values) => byAlphabet(values.slice(0, MAX_OPTIONS)).map((name) => [name, clip(name)]);

function ratingOptions() {
  const levels = ratingLevels.slice(1);
  const ranges = levels.toReversed();
  const side = Math.floor(levels.length / 2);
  if (side > 1) ranges.push([levels.at(-side)[0], levels.at(-1)[1]], [levels[0][0], levels[side - 1][1]]);
  return [
    ...ranges.map((range) => [rangeOf(...range), ratingText(...range)]),
    reviews.rating.includes(0) && ["none", "No rating"],
  ];
}

function periodOptions() {
  const periods = [data.latest?.period, ...data.changes.map(({ period }) => period), ...data.periods.toReversed()];
  const ranges = new Map(
    periods.filter((period) => period?.reviews).map(({ first, last, name }) => [rangeOf(first, last), name]),
  );
  return [...ranges, reviews.day.includes(0) && ["none", "No date"], [OTHER_DATES, "Other dates…"]];
}

function aspectOptions() {
  const own = state.topic ? having(everyPoint, "topic", names.topic.indexOf(state.topic)) : null;
  return named(own ? ranked(countPoints(own, "aspect")).map((aspect) => names.aspect[aspect]) : names.aspect.slice(1));
}

/** `options` gives [value, label] pairs. They are listed anew when `basis` changes. */
function menu(filter, label, options, basis = () => "") {
  const onchange = ({ target: { value } }) => {
    const dates = filter === "period" && value === OTHER_DATES;
    if (filter === "period") dateFields.hidden = !dates;
    if (!dates) go({ [filter]: value });
  };
  const select = h("select", { name: filter, onchange });
  let listed, listedFor;
  const update = (words) => {
    if (listedFor !== basis()) [listed, listedFor] = [[["", "All"], ...options().filter(Boolean)], basis()];
    const entries = listed.some(([value]) => value === state[filter]) ? listed : [...listed, [state[filter], words]];
    if (select.entries !== entries)
      select.replaceChildren(...entries.map(([value, text]) => h("option", { value }, text)));
    Object.assign(select, { entries, value: state[filter], className: state[filter] ? "set" : "" });
  };
  return { filter, update, element: h("label", h("span", label), select) };
}

const menus = [
  data.noun === "topic" && menu("topic", "Topic", () => named(names.topic.slice(1))),
  menu("aspect", "Aspect", aspectOptions, () => state.topic),
  menu("sentiment", "Sentiment", () =>
    Object.entries(SENTIMENT_NAMES).filter(([name]) => KINDS[name].some((kind) => points.kind.includes(kind))),
  ),
  data.groupBy && menu("group", capital(clip(data.groupBy, 20)), () => named(names.group.slice(1))),
  data.scale && menu("rating", "Rating", ratingOptions),
  data.unit && menu("period", "Period", periodOptions),
].filter(Boolean);

const dateInputs = ["From", "To"].map((label) => {
  const onchange = () =>
    dateInputs.every(({ value, validity }) => value && validity.valid) &&
    go({ period: rangeOf(...dateInputs.map(({ value }) => value)) });
  return h("input", { type: "date", name: label, min: "1900-01-01", onchange });
});
const dateFields = h(
  "div.dates",
  { hidden: "" },
  dateInputs.map((input) => h("label", h("span", input.name), input)),
);

let typing;
const searchInput = h("input", {
  type: "search",
  name: "search",
  placeholder: "Words in a review",
  oninput: () => {
    // One search is one step in the history, however many letters it has.
    const search = () =>
      go(
        { search: searchInput.value.trim(), view: "reviews" },
        { replace: Boolean(state.search) && state.view === "reviews", stay: true },
      );
    clearTimeout(typing);
    if (reviewCount > 20_000) typing = setTimeout(search, 60);
    else search();
  },
});

const tabs = h("nav.tabs", { "aria-label": "Views" });
const activeFilters = h("div.active");
const filterPanel = h(
  "div.menus",
  { id: "menus" },
  menus.map(({ element }) => element),
  dateFields,
);
const filterToggle = h(
  "button.toggle",
  {
    "aria-expanded": "false",
    "aria-controls": "menus",
    onclick: () => (filterToggle.ariaExpanded = `${filterPanel.classList.toggle("shown")}`),
  },
  "Filters",
);

function buildControls() {
  const controls = document.getElementById("controls");
  controls.append(
    h(
      "div.filters",
      { role: "search" },
      hasTexts && h("label.search", h("span", "Search"), searchInput),
      filterToggle,
      filterPanel,
    ),
    h("div.status", tabs, activeFilters, h("button.print", { onclick: () => print() }, "Print")),
    h("p.unseen", { id: "status", role: "status" }),
  );
  controls.hidden = false;
}

function updateControls(selection) {
  const words = new Map(filtersInWords());
  for (const { filter, update } of menus) update(words.get(filter));
  if (searchInput.value.trim() !== state.search) searchInput.value = state.search;
  const [from, to = from] = /^\d/.test(state.period) ? state.period.split("..") : [names.day[1], names.day.at(-1)];
  for (const [i, input] of dateInputs.entries())
    if (input !== document.activeElement) input.value = [from, to][i] ?? "";

  const tab = (view, ...label) =>
    h(
      "a",
      { href: addressOf({ view }), "data-key": `tab ${view}`, "aria-current": state.view === view && "page" },
      label,
    );
  tabs.replaceChildren(
    tab("overview", "Overview"),
    tab("reviews", "Reviews ", h("small", number(selection.reviews.length))),
  );
  const remover = ([filter, text]) =>
    h("a.chip", { href: addressOf({ [filter]: "" }), "aria-label": `Remove the filter ${text}` }, h("bdi", text));
  const clear = words.size > 1 ? [h("a.clear", { href: addressOf(without(FILTERS)) }, "Clear all")] : [];
  activeFilters.replaceChildren(
    h("span.printed", `${counted(selection.reviews.length, "review")}. Filters:${words.size ? "" : " none."}`),
    ...[...words].map(remover),
    ...clear,
  );
  announce(`${counted(selection.reviews.length, "review")}. ${filtersText()}`);
}
