// The points that fit no topic, and the table of aspects.

function unsorted(selection) {
  const own = having(selection.points, "topic", names.topic.indexOf(data.noTopic));
  const filters = { topic: data.noTopic };
  const note = [link(counted(reviewsOf(own).length, "review"), filters), ` ${data.noTopicMeaning}.`];
  return own.length > 0 && card("unsorted", "Other points", note, null, pointDetails(own, filters));
}

const aspectOrder = { by: "Reviews", descending: true };

function aspects(selection) {
  const all = countPoints(selection.points, "aspect");
  const [complaints, praise] = ["complaint", "praise"].map((sentiment) =>
    countPoints(ofSentiment(selection.points, sentiment), "aspect"),
  );
  const isWhole = !FILTERS.some((filter) => filter !== "aspect" && state[filter]);
  const of = (aspect, sentiment) => ({ aspect: names.aspect[aspect], ...(sentiment && { sentiment }) });
  const count = (label, counts, sentiment) => ({
    label,
    kind: "figure",
    value: (aspect) => counts[aspect],
    cell: (aspect) => link(number(counts[aspect]), of(aspect, sentiment), counts[aspect]),
  });
  const net = (aspect) => (100 * (praise[aspect] - complaints[aspect])) / all[aspect];
  const netTone = ([low, high]) => (!isWhole ? "span" : low > 0 ? "b.good" : high < 0 ? "b.cost" : "span.nil");
  const sortable = [
    {
      label: "Aspect",
      value: (aspect) => names.aspect[aspect],
      cell: (aspect) => link(nameOf(names.aspect[aspect]), of(aspect)),
    },
    count("Reviews", all),
    count("Complaints", complaints, "complaint"),
    count("Praise", praise, "praise"),
    {
      label: "Net",
      kind: "figure",
      value: net,
      cell: (aspect) => link(h(netTone(data.netRanges[aspect]), signed(net(aspect))), of(aspect)),
    },
  ].map((column, i) => {
    const isUsed = aspectOrder.by === column.label;
    const onclick = () => {
      Object.assign(aspectOrder, { by: column.label, descending: isUsed ? !aspectOrder.descending : i > 0 });
      draw();
    };
    const sorted = isUsed && (aspectOrder.descending ? "descending" : "ascending");
    return { ...column, sorted, heading: control(`sort ${column.label}`, { onclick }, column.label) };
  });
  const unnamed = state.aspect ? -1 : names.aspect.indexOf(data.noAspect);
  const rows = ranked(all).filter((aspect) => aspect !== unnamed);
  const { value, label } = sortable.find(({ sorted }) => sorted);
  const compare = label === "Aspect" ? new Intl.Collator("en").compare : (a, b) => a - b;
  rows.sort((a, b) => (aspectOrder.descending ? -1 : 1) * compare(value(a), value(b)));
  const columns = [
    ...sortable,
    isWhole && {
      label: "95% range",
      kind: "figure.range",
      values: ["from", "to"].map((end, i) => ({
        label: `95% range ${end}`,
        value: (aspect) => data.netRanges[aspect][i],
      })),
      cell: (aspect) => data.netRanges[aspect].map((end) => signed(end)).join(" to "),
    },
    isWhole &&
      data.unit && {
        label: "Direction",
        value: (aspect) => data.aspectDirections[aspect],
        cell: (aspect) => data.aspectDirections[aspect] && badge(data.aspectDirections[aspect]),
      },
  ];
  const { buttons, content } = table("aspects", "Aspects", columns, rows);
  const rarer = all[0] ? ` Only the ${number(sizes.aspect - 1)} most reviewed are listed.` : "";
  const others = all[unnamed] > 0 && [
    " ",
    link(counted(all[unnamed], "review"), of(unnamed)),
    " made a point without naming one.",
  ];
  const note = [
    "The things that customers name.",
    others,
    " Net is praise less complaints, per 100 reviews that name it.",
    rarer,
  ];
  return card("aspects", "Aspects", note, buttons, rows.length > 0 && content);
}
