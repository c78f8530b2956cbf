// The reviews behind a number, whole, beside their counts by topic, aspect, rating, group and period.

const PAGE = 20;
const ratingOr = (review, none) => reviews.rating[review] || none;
// Each order's label, and the key of a review in it: a whole number, the lowest first.
const ORDERS = Object.fromEntries(
  [
    data.unit && ["newest", ["Newest first", (review) => sizes.day - reviews.day[review]]],
    data.unit && ["oldest", ["Oldest first", (review) => reviews.day[review] || sizes.day]],
    ["file", ["As in the file", () => 0]],
    data.scale && ["lowest", ["Lowest rating first", (review) => ratingOr(review, sizes.rating)]],
    data.scale && ["highest", ["Highest rating first", (review) => sizes.rating - ratingOr(review, 0)]],
  ].filter(Boolean),
);
const orderName = () => (Object.hasOwn(ORDERS, state.order) ? state.order : Object.keys(ORDERS)[0]);

function inOrder(chosen) {
  const [, key] = ORDERS[orderName()];
  const keys = new Float64Array(chosen.length);
  for (let i = 0; i < keys.length; i++) keys[i] = key(chosen[i]) * reviewCount + chosen[i];
  return keys.sort().map((packed) => packed % reviewCount);
}

function reviewsView(selection) {
  const tone = TONE_OF[state.sentiment] ?? "plain";
  return [
    data.unit && overTime(selection, tone),
    h("div.reading", reviewList(selection), h("div.stack", breakdowns(selection, tone))),
  ];
}

function overTime({ reviews: chosen, scope, byPoints }, tone) {
  const title = byPoints ? `Share of reviews, by ${data.unit}` : `Reviews by ${data.unit}`;
  const { buttons, content } = periodChart(title, chosen, byPoints && scope, {}, tone);
  return card("time", title, null, buttons, content);
}

function reviewList({ reviews: chosen, points: matching, scope, byPoints }) {
  const isMatching = new Uint8Array(points.kind.length).fill(byPoints ? 0 : 1);
  if (byPoints) for (const point of matching) isMatching[point] = 1;
  const readable = inOrder(keep(chosen, (review) => texts[review]));
  const shown = Array.from(readable.subarray(0, shownRows.get("reviews") ?? PAGE));
  const note = [
    byPoints && `${percent(chosen.length / scope.length)} of ${counted(scope.length, "review")}. `,
    !hasTexts && "This report was made without the reviews' texts.",
    hasTexts &&
      readable.length < chosen.length &&
      `This file holds a sample of the texts: ${number(readable.length)} of these. `,
    state.search &&
      textCount < reviewCount &&
      `Search covers the sample of ${number(textCount)} texts that this file holds.`,
  ].filter(Boolean);
  const options = Object.entries(ORDERS).map(([value, [label]]) =>
    h("option", { value, selected: value === orderName() }, label),
  );
  const onchange = ({ target }) => go({ order: target.value }, { replace: true });
  const buttons = h(
    "div.heading",
    hasTexts && options.length > 1 && h("select", { "aria-label": "Order", "data-key": "order", onchange }, options),
    tools("Reviews", () => reviewRows(inOrder(chosen)), { image: false, copy: false }),
  );
  const list = shown.map((review) => reviewCard(review, isMatching));
  return card(
    "reviews",
    counted(chosen.length, "review"),
    note.length > 0 && note,
    buttons,
    list,
    moreRows("reviews", shown.length, readable.length, 50),
  );
}

/** A review's cells, as [column, start, end]. One of a single cell has no column. */
function cellsOf({ cells }, length) {
  return cells.length
    ? cells.map(([column, start], i) => [column, start, cells[i + 1] ? cells[i + 1][1] - 2 : length])
    : [[null, 0, length]];
}

function reviewCard(review, isMatching) {
  const characters = [...texts[review].text];
  const own = pointsOf(review);
  const stressed = own.filter((point) => isMatching[point]);
  const paragraphs = cellsOf(texts[review], characters.length).map(([column, start, end]) => [
    column && h("p.note", nameOf(column)),
    h("p.aspectra-text", start < end ? markedText(characters, own, stressed, start, end) : h("span.nil", "No text.")),
  ]);
  const tags = new Map();
  for (const point of own) {
    const name = names.topic[points.topic[point]];
    const sentiment = ["neutral", "praise", "complaint", "request"][points.kind[point]];
    const href = findingAddress({ ...ofTopic(name), sentiment });
    if (name) tags.set(href, h(`li.${TONE_OF[sentiment]}`, h("a", { href }, nameOf(name), " ", h("small", sentiment))));
  }
  const file = sizes.file > 2 && names.file[reviews.file[review]];
  const facts = [...reviewFacts(review), file && nameOf(file), `row ${clip(`${texts[review].row}`)}`].filter(Boolean);
  return h(
    "article",
    { "data-row": "" },
    h("p.facts", { tabindex: -1 }, separated(facts)),
    paragraphs,
    tags.size > 0 && h("ul.chips.tags", [...tags.values()]),
  );
}

function reviewRows(chosen) {
  const fact = (label, column) => sizes[column] > 1 && [label, (review) => names[column][reviews[column][review]]];
  const about = (kinds) => (review) => {
    const own = pointsOf(review).filter((point) => kinds.includes(points.kind[point]));
    return [...new Set(own.map((point) => names.topic[points.topic[point]]))].filter(Boolean).join("; ");
  };
  const columns = [
    hasTexts && ["Row", (review) => texts[review]?.row],
    sizes.file > 2 && fact("File", "file"),
    fact("Date", "day"),
    fact("Rating", "rating"),
    fact(data.groupBy, "group"),
    hasTexts && ["Review", (review) => texts[review]?.text ?? "(not in this file's sample)"],
    ...["complaint", "request", "praise"].map((sentiment) => [SENTIMENT_NAMES[sentiment], about(KINDS[sentiment])]),
  ].filter(Boolean);
  return [
    columns.map(([label]) => label),
    ...Array.from(chosen, (review) => columns.map(([, value]) => value(review))),
  ];
}

function breakdowns({ reviews: chosen, points: matching }, tone) {
  const breakdown = (id, label, counts, rows, nameAt, filtersAt) => {
    if (!rows.length) return null;
    const largest = rows.reduce((most, i) => Math.max(most, counts[i]), 0);
    const columns = [
      { label, value: nameAt, cell: (i) => link(nameOf(nameAt(i)), filtersAt(i), counts[i]) },
      {
        label: "Reviews",
        kind: "share",
        value: (i) => counts[i],
        cell: (i) => link([h("span", number(counts[i])), bar(counts[i] / largest, tone)], filtersAt(i), counts[i]),
      },
    ];
    const title = `By ${id === "group" ? clip(data.groupBy) : label.toLowerCase()}`;
    const { buttons, content } = table(`by-${id}`, title, columns, rows, { first: id === "rating" ? 11 : 6 });
    const section = card(`by-${id}`, title, null, buttons, content);
    section.classList.add("breakdown");
    return section;
  };
  const byName = (column, label, counts) =>
    !state[column] &&
    breakdown(
      column,
      label,
      counts,
      ranked(counts),
      (i) => names[column][i],
      (i) => ({ [column]: names[column][i] }),
    );
  const levels = Array.from(upTo(sizes.level)).slice(1).reverse();
  return [
    data.noun === "topic" && byName("topic", "Topic", countPoints(matching, "topic")),
    byName("aspect", "Aspect", countPoints(matching, "aspect")),
    (state.topic || state.aspect) && byName("opinion", "Opinion", countPoints(matching, "opinion")),
    data.scale &&
      breakdown(
        "rating",
        "Rating",
        countReviews(chosen, "level"),
        levels,
        (i) => ratingText(...ratingLevels[i]),
        (i) => narrowed("rating", ...ratingLevels[i]),
      ),
    data.groupBy && byName("group", capital(clip(data.groupBy)), countReviews(chosen, "group")),
  ].filter(Boolean);
}
