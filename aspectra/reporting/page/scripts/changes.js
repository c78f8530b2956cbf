// What changed lately: Python's verdicts, each with a chart that follows the filters.

const changeAddress = ({ topic }, { first, last }) =>
  findingAddress({ ...ofTopic(topic), sentiment: "complaint", period: rangeOf(first, last) });

function changeText(change) {
  const share = (value, period, words) => h("a", { href: changeAddress(change, period) }, `${percent(value)}${words}`);
  const usual = change.usual_period
    ? [share(change.usual, change.usual_period, ""), ` in ${change.usual_period.name}`]
    : `${percent(change.usual)} at other times`;
  return [share(change.share, change.period, " of reviews"), ` in ${change.period.name}, against `, usual, "."];
}

function changes({ scope }, { chosen, rows }) {
  const found = data.changes.filter(({ topic }) => !state[data.noun] || topic === state[data.noun]);
  const chart = (topic, kind, period, text) => {
    const own = topic ? having(chosen, "topic", names.topic.indexOf(topic)) : chosen;
    const title = `Complaints by ${data.unit}: ${clip(topic ?? "any")}`;
    const tone = { falling: "positive", "no clear change": "plain", "too few reviews": "plain" }[kind] ?? "negative";
    const caption = [
      h("h3", nameOf(topic ?? "Any complaint"), " ", badge(kind)),
      text && h("p", isNarrowed() && "In all reviews: ", text),
    ];
    const filters = { ...ofTopic(topic), sentiment: "complaint" };
    return h(
      "div",
      { "data-row": "" },
      figure(caption, periodChart(title, reviewsOf(own), scope, filters, tone, period)),
    );
  };
  const shown = found.slice(0, shownRows.get("changes") ?? 3);
  let charts = shown.map((change) => chart(change.topic, change.kind, change.period, changeText(change)));
  if (!found.length && state[data.noun]) charts = rows.map(({ name, direction }) => chart(name, direction));
  else if (!found.length)
    charts = chart(
      null,
      data.latest?.kind ?? "too few reviews",
      data.latest?.period,
      data.latest && changeText(data.latest),
    );
  const verdict = found.length
    ? "Changes beyond chance."
    : data.latest
      ? "No complaint changed by more than chance would explain."
      : "There are too few reviews or complaints to tell.";
  const note = `${verdict} Bars show the share of each ${data.unit}'s reviews that complain${isNarrowed() ? ", within the filters" : ""}.`;
  return card(
    "changes",
    "What changed lately",
    note,
    null,
    charts,
    moreRows("changes", shown.length, found.length, 10),
  );
}
