// The answers: what to fix first, what is asked for and praised, what changed, and how groups differ.

const NOUN = capital(data.noun);
const isNarrowed = () =>
  [...REVIEW_FILTERS, "opinion", ...(data.noun === "topic" ? ["aspect"] : [])].some((filter) => state[filter]);
const isFixable = () => data.topics[names.topic.indexOf(state[data.noun])]?.fixable ?? true;
const wants = (sentiment) => !state.sentiment || KINDS[sentiment].some((kind) => KINDS[state.sentiment].includes(kind));

function overview(selection) {
  const [complaints, requests, praise] = ["complaint", "request", "praise"].map((sentiment) =>
    topicRows(selection, sentiment),
  );
  const hasCosts = addCosts(selection, complaints);
  const rankings = [
    wants("complaint") && fixFirst(selection, complaints, hasCosts),
    requests.rows.length > 0 && ranking("requests", "What customers ask for", selection, requests),
    wants("praise") && ranking("praise", "What they praise", selection, praise),
  ];
  return [
    isFixable() && findings(selection, complaints, requests, praise),
    rankings,
    data.unit && wants("complaint") && changes(selection, complaints),
    data.groupBy && state.sentiment !== "neutral" && groups(selection, { complaint: complaints, praise }),
    data.noTopic && unsorted(selection),
    aspects(selection),
  ];
}

/** The topics that can be acted on, or the one that is filtered for, with most reviews of this sentiment first. */
function topicRows(selection, sentiment) {
  const chosen = ofSentiment(selection.points, sentiment);
  const counts = countPoints(chosen, "topic");
  const quotes = bestPoints(chosen, "topic");
  const rows = ranked(counts)
    .filter((topic) => data.topics[topic].fixable || state[data.noun])
    .map((topic) => {
      const name = names.topic[topic];
      const [count, quote] = [counts[topic], quotes[topic]];
      return {
        ...data.topics[topic],
        topic,
        name,
        count,
        quote,
        share: count / selection.scope.length,
        filters: { ...ofTopic(name), sentiment },
      };
    });
  return { sentiment, chosen, rows };
}

function ratedShares(scope, complaints) {
  const rated = scope.length - countReviews(scope, "rating")[0];
  return Array.from(
    countPoints(
      keep(complaints, (point) => reviews.rating[points.review[point]]),
      "topic",
    ),
    (count) => count / rated,
  );
}

const sharesOfAll = data.scale ? ratedShares(everyReview, ofSentiment(everyPoint, "complaint")) : [];

/** A complaint costs what it costs in all the reviews; the filters decide how common it is. Ranks the rows by that. */
function addCosts({ scope }, { chosen, rows }) {
  if (state.rating || state.search || !rows.some(({ impact }) => impact)) return false;
  const shares = ratedShares(scope, chosen);
  for (const row of rows)
    row.cost = row.impact?.map((value) => value * (shares[row.topic] / sharesOfAll[row.topic] || 0));
  rows.sort((a, b) => (a.cost?.[0] ?? 0) - (b.cost?.[0] ?? 0));
  return true;
}

/** The two aspects that a topic's points name most, which say more than its name does. */
function mostNamed(chosen, { topic, name, filters }) {
  const counts = countPoints(having(chosen, "topic", topic), "aspect");
  const named = ranked(counts)
    .filter((aspect) => counts[aspect] > 1)
    .map((aspect) => names.aspect[aspect]);
  const links = named
    .filter((aspect) => aspect !== data.noAspect && aspect.toLowerCase() !== name)
    .slice(0, 2)
    .map((aspect, i) => [i > 0 && ", ", link(nameOf(aspect), { ...filters, aspect })]);
  return links.length > 0 && [" Often about: ", links, "."];
}

function findings({ scope }, complaints, requests, praise) {
  const finding = (tone, heading, name, href, ...text) =>
    h(
      `div.finding.${href ? tone : ""}`,
      h("h2", heading),
      h("strong", href ? h("a", { href }, nameOf(name)) : name),
      h("p", text),
    );
  const leader = (heading, { sentiment, chosen, rows: [row, next] }, verb) => {
    if (!row) return finding("", heading, "None found");
    const cost = row.cost?.[2] < 0 && [", at a cost of ", h("b", `${impactText(row.cost[0]).slice(1)} ${impactUnit}`)];
    const level = !row.cost && next?.count === row.count && `, as many as for ${clip(next.name)}`;
    const share = link(
      row.share < 0.01 ? counted(row.count, "review") : `${percent(row.share)} of reviews`,
      row.filters,
    );
    return finding(
      TONE_OF[sentiment],
      heading,
      row.name,
      reviewsAddress(row.filters),
      `${verb} in `,
      share,
      cost,
      level,
      ".",
      data.noun === "topic" && mostNamed(chosen, row),
    );
  };
  const worse = () => {
    const heading = isNarrowed() || state[data.noun] ? "Getting worse, in all reviews" : "Getting worse";
    const change = data.changes.find(({ kind }) => kind === "rising" || kind === "new");
    if (change)
      return finding(
        "negative",
        heading,
        change.topic ?? "Any complaint",
        changeAddress(change, change.period),
        changeText(change),
      );
    if (!data.latest) return finding("", heading, "Too few to tell", null, "A trend takes more dated reviews.");
    return finding(
      "",
      heading,
      "Nothing clearly",
      null,
      `No complaint rose beyond chance in ${data.latest.period.name}.`,
    );
  };
  return h(
    "div.findings",
    wants("complaint") && leader("Fix first", complaints, "Complaints"),
    data.unit && wants("complaint") && worse(),
    requests.rows.length > 0 && leader("Most asked for", requests, "Asked for"),
    wants("praise") && leader("Most praised", praise, "Praised"),
  );
}
