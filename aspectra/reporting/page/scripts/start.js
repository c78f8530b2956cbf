// Draws the view that the address names, and keeps the focus and the scroll position where a reader expects them.

const view = document.getElementById("view");
const places = new Map(); // By address: where the reader was on leaving it.

function draw() {
  const key = document.activeElement?.dataset.key;
  const selection = select(state);
  updateControls(selection);
  const nothing = () =>
    card(
      "reviews",
      "No review matches",
      `Remove a filter to see more.${state.search && textCount < reviewCount ? " Search covers only this file's sample of the texts." : ""}`,
    );
  const content = !selection.reviews.length
    ? nothing()
    : state.view === "reviews"
      ? reviewsView(selection)
      : overview(selection);
  view.replaceChildren(...[content].flat(Infinity).filter(Boolean));
  if (key)
    [...document.querySelectorAll("[data-key]")]
      .find((element) => element.dataset.key === key)
      ?.focus({ preventScroll: true });
}

/** With `stay`, or if the view remains, the focus stays on the control that was used. */
function show({ stay = false, returning = false } = {}) {
  const [before, next] = [state, readAddress()];
  const links = () => [...view.querySelectorAll("a")];
  places.set(addressOf({}), { top: scrollY, link: links().indexOf(document.activeElement), rows: new Map(shownRows) });
  state = next;
  const place = returning && places.get(addressOf({}));
  if (["view", ...FILTERS].some((key) => before[key] !== next[key])) shownRows.clear();
  for (const [id, count] of place?.rows ?? []) shownRows.set(id, count);
  draw();
  if (place && place.link >= 0) links()[place.link]?.focus({ preventScroll: true });
  else if (!stay && (document.activeElement === document.body || before.view !== next.view)) {
    (view.querySelector("#reviews h2") ?? view.querySelector("section h2")).focus({ preventScroll: true });
    if (!place) scrollTo(0, 0);
  }
  if (place) scrollTo(0, place.top);
}

function visit(address, { replace = false, stay = false } = {}) {
  const url = new URL(address, location.href);
  if (replace) location.replace(url);
  else location.assign(url);
  show({ stay });
}

const go = (changes, options) => visit(addressOf(changes), options);

// A large report has its quoted reviews twice, so that the overview need not wait for all the texts.
const isPlain = () => addressOf({}) === "#view=overview";
const startsEarly = isPlain() && document.getElementById("quoted");
await loadTexts(startsEarly ? "quoted" : "texts");
state = readAddress();
buildControls();
draw();
document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(anchor.hash);
});
addEventListener("hashchange", () => addressOf(readAddress()) === addressOf({}) || show({ returning: true }));
history.scrollRestoration = "manual";
document.body.classList.add("ready");
if (startsEarly) {
  await loadTexts("texts");
  if (!isPlain()) draw();
}
setTimeout(prepareSearch);
