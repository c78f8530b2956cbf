// The tables of topics by complaints, requests and praise, and a topic's details.

/** The columns that the three rankings share. `between` goes before the quote. */
function rankingColumns(id, { sentiment, rows }, between = []) {
  const largest = Math.max(...rows.map(({ share }) => share));
  const opener = ({ name }) => {
    const key = `${id}:${name}`;
    const onclick = () => go({ open: state.open === key ? "" : key }, { replace: true });
    return control(key, { class: "opener", "aria-expanded": `${state.open === key}`, onclick }, nameOf(name));
  };
  return [
    { label: NOUN, value: ({ name }) => name, cell: opener },
    {
      label: SENTIMENT_NAMES[sentiment],
      kind: "figure",
      value: ({ count }) => count,
      cell: (row) => link(number(row.count), row.filters),
    },
    {
      label: "Share of reviews",
      kind: "share",
      value: ({ share }) => share,
      cell: (row) => link([h("span", percent(row.share)), bar(row.share / largest, TONE_OF[sentiment])], row.filters),
    },
    ...between,
    hasTexts && {
      label: "Typical quote",
      kind: "quote",
      value: ({ quote }) => (quote < 0 ? "" : quoteOf(quote).textContent.trim()),
      cell: ({ quote }) => quote >= 0 && quoteOf(quote),
    },
  ];
}

function ranking(id, title, selection, ranks, { note, between, first = 5 } = {}) {
  if (!ranks.rows.length) return card(id, title, "None found.");
  const below = (row) => state.open === `${id}:${row.name}` && topicDetails(selection, ranks, row);
  const { buttons, content } = table(id, title, rankingColumns(id, ranks, between), ranks.rows, { first, below });
  return card(id, title, note, buttons, content);
}

function fixFirst(selection, complaints, hasCosts) {
  const costAt =
    (i) =>
    ({ cost }) =>
      cost?.[i] * impactFactor;
  const between = [
    hasCosts && {
      label: `Cost in ${impactUnit}`,
      kind: "figure",
      value: costAt(0),
      cell: ({ cost, filters }) => cost && link(h(cost[2] < 0 ? "b.cost" : "span.nil", impactText(cost[0])), filters),
    },
    hasCosts && {
      label: "95% range",
      kind: "figure.range",
      values: [
        { label: "95% range from", value: costAt(1) },
        { label: "95% range to", value: costAt(2) },
      ],
      cell: ({ cost }) => cost && `${impactText(cost[1])} to ${impactText(cost[2])}`,
    },
    data.unit && {
      label: isNarrowed() ? "Direction, all reviews" : "Direction",
      value: ({ direction }) => direction,
      cell: directionOf,
    },
  ];
  const order = hasCosts ? "how much their complaints lower the mean rating" : "the number of reviews that complain";
  const scaled = hasCosts && isNarrowed() ? " The cost of one complaint is that found in all the reviews." : "";
  const note = [
    `${NOUN}s by ${order}.${scaled}`,
    h("span.hint", " Select a name for details, or any number to read its reviews."),
  ];
  return ranking("fix", isFixable() ? "What to fix first" : "Complaints", selection, complaints, {
    note,
    between,
    first: 8,
  });
}

function directionOf({ name, direction }) {
  const change = data.changes.find(({ topic, kind }) => topic === name && kind === direction);
  return change ? h("a", { href: changeAddress(change, change.period) }, badge(direction)) : badge(direction);
}

/** What a topic's points of one sentiment are about, in which words, and when. */
function topicDetails({ scope }, { sentiment, chosen }, { topic, name, filters, count }) {
  const own = having(chosen, "topic", topic);
  const title = `${SENTIMENT_NAMES[sentiment]} by ${data.unit}: ${clip(name)}`;
  const chart = data.unit && periodChart(title, reviewsOf(own), scope, filters, TONE_OF[sentiment]);
  return [
    pointDetails(own, filters),
    chart && figure(h("h3", `Share of each ${data.unit}'s reviews: `, nameOf(name)), chart),
    h("p.onward", link(`Read ${count > 1 ? "all " : ""}${counted(count, "review")}`, filters)),
  ];
}

function pointDetails(own, filters) {
  const pane = (heading, content) => content && h("div", h("h3", heading), content);
  const quotes = new Map();
  for (const point of keep(own, isQuotable)
    .sort((a, b) => meritOf(b) - meritOf(a))
    .subarray(0, 20)) {
    const quote = quoteOf(point);
    if (!quotes.has(quote.textContent))
      quotes.set(quote.textContent, h("blockquote", quote, h("small", separated(reviewFacts(points.review[point])))));
  }
  return h(
    "div.panes",
    h(
      "div.stack",
      data.noun === "topic" && pane("Aspects", chips(own, "aspect", filters, 12)),
      pane("In their words", chips(own, "opinion", filters, 10)),
    ),
    pane("Quotes", quotes.size > 0 && [...quotes.values()].slice(0, 3)),
  );
}
