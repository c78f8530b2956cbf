// The groups side by side, and where one differs beyond chance.

function groups({ scope }, rankings) {
  const sentiment = !wants("complaint") || (state.measure === "praise" && wants("praise")) ? "praise" : "complaint";
  const { chosen, rows: topics } = rankings[sentiment];
  const totals = countReviews(scope, "group");
  const means = data.scale && meanRatings(scope);
  const differences = data.differences.filter(
    ({ group, topic, measure }) =>
      measure.startsWith(sentiment) &&
      (!state.group || group === state.group) &&
      (!state[data.noun] || topic === state[data.noun]),
  );
  const rows = ranked(totals);
  const inGroup = (group) => ({ group: names.group[group] });
  const isTested =
    !state.opinion &&
    !["rating", "period", "search"].some((filter) => state[filter]) &&
    (data.noun === "aspect" || !state.aspect);

  // The topics in which a group stands out are shown, even if they rank lower.
  const standing = new Set(differences.slice(0, 3).map(({ topic }) => topic));
  const leading = [...new Set([...topics.filter(({ name }) => standing.has(name)), ...topics])].slice(0, 6);
  const measured = [
    { name: null, own: chosen },
    ...topics
      .filter((row) => leading.includes(row))
      .map(({ name, topic }) => ({ name, own: having(chosen, "topic", topic) })),
  ].map(({ name, own }) => ({ name, counts: countReviews(reviewsOf(own), "group") }));
  const shareOf = (counts, group) => counts[group] / totals[group];
  const hottest = rows
    .filter((group) => totals[group] >= MIN_REVIEWS)
    .slice(0, 100)
    .reduce((most, group) => Math.max(most, ...measured.slice(1).map(({ counts }) => shareOf(counts, group))), 0.001);
  const shareColumn = ({ name, counts }) => ({
    label: name ?? `Any ${sentiment}`,
    heading: name && nameOf(name),
    kind: `heat.${TONE_OF[sentiment]}`,
    value: (group) => shareOf(counts, group),
    style: (group) =>
      name && totals[group] >= MIN_REVIEWS && `--heat:${Math.min(1, shareOf(counts, group) / hottest).toFixed(2)}`,
    cell: (group) => {
      const found = isTested && differences.find((one) => one.group === names.group[group] && one.topic === name);
      const text = percent(shareOf(counts, group));
      const content = found ? h("b", `${text}\u00a0${found.share > found.others ? "▲" : "▼"}`) : text;
      return link(content, { ...inGroup(group), ...ofTopic(name), sentiment }, counts[group]);
    },
  });
  const everyone = (group) => ({ ...without(POINT_FILTERS), ...inGroup(group) });
  const columns = [
    {
      label: capital(clip(data.groupBy)),
      value: (group) => names.group[group],
      cell: (group) => h("a", { href: addressOf(inGroup(group)) }, nameOf(names.group[group])),
    },
    {
      label: "Reviews",
      kind: "figure",
      value: (group) => totals[group],
      cell: (group) => link(number(totals[group]), everyone(group)),
    },
    means && {
      label: "Mean rating",
      kind: "figure",
      value: (group) => means[group],
      cell: (group) => !Number.isNaN(means[group]) && link(meanRatingText(means[group]), everyone(group)),
    },
    ...measured.map(shareColumn),
  ];
  const title = `By ${clip(data.groupBy)}`;
  const { buttons, content } = table("groups", title, columns, rows, { first: 12 });
  const measure = (name) =>
    control(
      `measure ${name}`,
      { "aria-pressed": `${name === sentiment}`, onclick: () => go({ measure: name }, { replace: true }) },
      SENTIMENT_NAMES[name],
    );
  const note = `The share of each one's reviews that ${sentiment === "praise" ? "praise" : "complain"}. ${
    differences.length
      ? "▲ and ▼ mark a difference beyond chance."
      : "None differs from the others by more than chance would explain."
  }`;
  const switches = !state.sentiment && h("div.switch", measure("complaint"), measure("praise"));
  const told = differences.slice(0, shownRows.get("differences") ?? 4).map((one) => differenceText(one, isTested));
  const list = h(
    "div",
    { id: "differences" },
    h("ul.differences", told),
    moreRows("differences", told.length, differences.length, 20),
  );
  return card("groups", title, note, h("div.heading", switches, buttons), list, content);
}

function differenceText({ group, topic, measure, share, others }, isTested) {
  const sentiment = measure === "praise" ? "praise" : "complaint";
  const href = findingAddress({ group, ...ofTopic(topic), sentiment });
  const verb = sentiment === "praise" ? "praise" : "complain about";
  const against = `, against ${percent(others)} elsewhere${isTested ? "" : " (in all reviews)"}.`;
  return h(
    "li",
    { "data-row": "" },
    h("b", nameOf(group)),
    ": ",
    h("a", { href }, `${percent(share)} of reviews`),
    ` ${verb} `,
    topic ? h("b", nameOf(topic)) : "something",
    against,
  );
}
