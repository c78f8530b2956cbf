// The reviews and their points as columns (see data.py), and how to select and count them.
// No statistic is worked out here: verdicts and intervals come from Python.

async function unpack(id) {
  const element = document.getElementById(id);
  if (!element) return [];
  const characters = atob(element.textContent);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const typed = (columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, Int32Array.from(values)]));
const upTo = (length) => new Int32Array(length).map((_, i) => i);

const data = await unpack("counts");
const { names } = data;
const reviews = (data.reviews = typed(data.reviews));
const points = (data.points = typed(data.points));
const reviewCount = reviews.points.length;
const [NEUTRAL, PRAISE, COMPLAINT, REQUEST] = [0, 1, 2, 3];
const KINDS = { complaint: [COMPLAINT, REQUEST], praise: [PRAISE], request: [REQUEST], neutral: [NEUTRAL] };

// With a model that gives no topics, every aspect stands in for one. Only the leading ones have verdicts.
if (data.noun === "aspect") {
  const verdicts = new Map(names.topic.map((name, topic) => [name, data.topics[topic]]));
  data.topics = names.aspect.map((name) => verdicts.get(name) ?? { fixable: name !== data.noAspect, direction: "" });
  [names.topic, points.topic] = [names.aspect, points.aspect];
}

// A review's points stand together, from firstPoint[review] on.
const firstPoint = new Int32Array(reviewCount + 1);
points.review = new Int32Array(points.kind.length);
reviews.points.forEach((count, review) => {
  firstPoint[review + 1] = firstPoint[review] + count;
  points.review.fill(review, firstPoint[review], firstPoint[review + 1]);
});
const pointsOf = (review) => Array.from({ length: reviews.points[review] }, (_, i) => firstPoint[review] + i);

// Ratings are shown in at most eleven levels, each from its lowest value to its highest.
const ratingLevels = [null];
const levelOfRating = names.rating.map((rating) => {
  if (rating === null) return 0;
  const step = data.scale.high > 10 ? 10 : 1;
  const level = ratingLevels.at(-1);
  if (level && names.rating.length > 12 && Math.floor(level[0] / step) === Math.floor(rating / step)) level[1] = rating;
  else ratingLevels.push([rating, rating]);
  return ratingLevels.length - 1;
});
const periodOfDay = names.day.map((day) => (day ? data.periods.findIndex(({ last }) => day <= last) + 1 : 0));
reviews.level = reviews.rating.map((rating) => levelOfRating[rating]);
reviews.period = reviews.day.map((day) => periodOfDay[day]);
const sizes = { level: ratingLevels.length, period: data.periods.length + 1 };
for (const [column, values] of Object.entries(names)) sizes[column] = values.length;

// Search ignores case, accents, and the difference between straight and curly apostrophes.
const fold = (text) =>
  (/[^\0-\x7f]/.test(text) ? text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'") : text).toLowerCase();

const hasTexts = Boolean(document.getElementById("texts"));
const texts = new Array(reviewCount);
const textCount = Number(document.getElementById("texts")?.dataset.count ?? 0);

async function loadTexts(id) {
  for (const [review, row, text, cells, ...offsets] of await unpack(id)) {
    texts[review] = { row, text, cells, offsets, folded: null };
  }
}

const searchable = (review) => (texts[review] ? (texts[review].folded ??= fold(texts[review].text)) : "");

/** Folds the texts a few at a time while nothing else happens, so that the first search is as quick as the next. */
function prepareSearch(from = 0) {
  const to = Math.min(reviewCount, from + 5000);
  for (let review = from; review < to; review++) searchable(review);
  if (to < reviewCount) setTimeout(prepareSearch, 0, to);
}

function keep(numbers, test) {
  const kept = new Int32Array(numbers.length);
  let count = 0;
  for (let i = 0; i < numbers.length; i++) if (test(numbers[i])) kept[count++] = numbers[i];
  return kept.subarray(0, count);
}

/** Those of `numbers` whose entry in `column` is one of the `values` that pass. */
function keepWhere(numbers, column, values, passes) {
  const passing = Uint8Array.from(values, passes);
  const kept = new Int32Array(numbers.length);
  let count = 0;
  for (let i = 0; i < numbers.length; i++) if (passing[column[numbers[i]]]) kept[count++] = numbers[i];
  return kept.subarray(0, count);
}

/** A range is "low..high", one value, or "none" for the reviews that have no value. */
function inRange(range, read) {
  const [low, high = low] = range.split("..");
  return (value) => (value === null ? range === "none" : range !== "none" && value >= read(low) && value <= read(high));
}

const everyReview = upTo(reviewCount);
const everyPoint = upTo(points.kind.length);

/**
 * `scope` has the reviews of the group, rating, period and search: shares are out of these. `points` has their points
 * of the topic, aspect, opinion and sentiment, and `reviews` those with such a point.
 */
function select(filters) {
  let scope = everyReview;
  if (filters.group) scope = keepWhere(scope, reviews.group, names.group, (name) => name === filters.group);
  if (filters.rating) scope = keepWhere(scope, reviews.rating, names.rating, inRange(filters.rating, Number));
  if (filters.period) scope = keepWhere(scope, reviews.day, names.day, inRange(filters.period, String));
  for (const term of searchTerms(filters.search)) scope = keep(scope, (review) => searchable(review).includes(term));

  let chosen = everyPoint;
  if (scope !== everyReview) {
    const inScope = new Uint8Array(reviewCount);
    for (let i = 0; i < scope.length; i++) inScope[scope[i]] = 1;
    chosen = keep(chosen, (point) => inScope[points.review[point]]);
  }
  for (const column of ["topic", "aspect", "opinion"]) {
    if (filters[column]) chosen = keepWhere(chosen, points[column], names[column], (name) => name === filters[column]);
  }
  if (filters.sentiment) chosen = ofSentiment(chosen, filters.sentiment);
  const byPoints = POINT_FILTERS.some((filter) => filters[filter]);
  return { scope, points: chosen, reviews: byPoints ? reviewsOf(chosen) : scope, byPoints };
}

/** Every word must occur. Words in double quotes must occur together. */
const searchTerms = (search = "") =>
  Array.from(fold(search).matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g), (found) => found[1] ?? found[0]);

const ofSentiment = (chosen, sentiment) =>
  keepWhere(chosen, points.kind, [NEUTRAL, PRAISE, COMPLAINT, REQUEST], (kind) => KINDS[sentiment].includes(kind));
const having = (chosen, column, position) => keepWhere(chosen, points[column], names[column], (_, i) => i === position);

function reviewsOf(chosen) {
  const found = new Int32Array(chosen.length);
  let count = 0;
  for (let i = 0; i < chosen.length; i++) {
    const review = points.review[chosen[i]];
    if (!count || found[count - 1] !== review) found[count++] = review;
  }
  return found.subarray(0, count);
}

/** The number of these reviews with each value of one of their columns. */
function countReviews(chosen, column) {
  const values = reviews[column];
  const counts = new Int32Array(sizes[column]);
  for (let i = 0; i < chosen.length; i++) counts[values[chosen[i]]]++;
  return counts;
}

/** The number of reviews among these points with each value of a point's column. */
function countPoints(chosen, column) {
  const values = points[column];
  const counts = new Int32Array(sizes[column]);
  const lastReview = new Int32Array(sizes[column]).fill(-1);
  for (let i = 0; i < chosen.length; i++) {
    const value = values[chosen[i]];
    const review = points.review[chosen[i]];
    if (lastReview[value] !== review) counts[value]++;
    lastReview[value] = review;
  }
  return counts;
}

/** The listed values that have a count, the largest first. */
const ranked = (counts) =>
  Array.from(keep(upTo(counts.length), (i) => i && counts[i])).sort((a, b) => counts[b] - counts[a]);

/** The mean rating of these reviews in each group. */
function meanRatings(chosen) {
  const totals = new Float64Array(sizes.group);
  const counts = new Int32Array(sizes.group);
  for (const review of chosen) {
    if (!reviews.rating[review]) continue;
    totals[reviews.group[review]] += names.rating[reviews.rating[review]];
    counts[reviews.group[review]]++;
  }
  return totals.map((total, group) => total / counts[group]);
}

/** For each value of `column`, the point that is best to quote, or -1. A request is quoted last. */
function bestPoints(chosen, column) {
  const best = new Int32Array(sizes[column]).fill(-1);
  const merits = new Int32Array(sizes[column]).fill(-1000);
  for (let i = 0; i < chosen.length; i++) {
    const point = chosen[i];
    const value = points[column][point];
    if (meritOf(point) > merits[value] && isQuotable(point)) [best[value], merits[value]] = [point, meritOf(point)];
  }
  return best;
}

const meritOf = (point) => points.merit[point] - (points.kind[point] === REQUEST ? 200 : 0);
const isQuotable = (point) => texts[points.review[point]] !== undefined && spansOf(point).length > 0;

/** The [start, end, role] of a point's aspect and opinion, in characters of its review. */
function spansOf(point) {
  const review = points.review[point];
  const at = 4 * (point - firstPoint[review]);
  const [a, b, c, d] = texts[review].offsets.slice(at, at + 4);
  return [
    [a, b, "aspect"],
    [c, d, "opinion"],
  ].filter(([start, end]) => start < end);
}
