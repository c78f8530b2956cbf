// Numbers and dates in words, as wording.py writes them.

const formatter = (options) => new Intl.NumberFormat("en", { roundingMode: "halfEven", ...options }).format;
const number = formatter({});
const [wholePercent, finePercent] = [0, 1].map((digits) =>
  formatter({ style: "percent", maximumFractionDigits: digits }),
);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const clip = (text, length = 60) => (text.length <= length ? text : `${[...text].slice(0, length - 1).join("")}…`);

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return (share < 0.1 ? finePercent : wholePercent)(share);
}

function signed(value, digits = 0) {
  const text = Math.abs(value).toFixed(digits);
  return Number(text) ? `${value < 0 ? "−" : "+"}${text}` : text;
}

const [impactFactor, impactDigits, impactUnit] = data.scale?.impactFormat ?? [];
const impactText = (value) => signed(value * impactFactor, impactDigits);

function meanRatingText(mean) {
  const { unit, low, high } = data.scale;
  return unit === "thumbs" ? `${percent((mean - low) / (high - low))} up` : mean.toFixed(2);
}

function ratingText(low, high = low) {
  const scale = data.scale || {};
  if (scale.unit === "thumbs" && low === high) return low === scale.high ? "Thumbs up" : "Thumbs down";
  const range = low === high ? low : `${low} to ${high}`;
  return scale.unit === "stars" ? `${range} star${range === 1 ? "" : "s"}` : `${range} of ${scale.high}`;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const monthOf = (day) => MONTHS[day.slice(5, 7) - 1];
const dayText = (day) => `${Number(day.slice(8))} ${monthOf(day)} ${day.slice(0, 4)}`;

/** The two lines under a bar. The second is left empty where it repeats that of the bar before. */
function periodLabel({ first }, before) {
  const lines = (day) =>
    ({
      year: [day.slice(0, 4), ""],
      quarter: [`Q${Math.ceil(day.slice(5, 7) / 3)}`, day.slice(0, 4)],
      month: [monthOf(day), day.slice(0, 4)],
    })[data.unit] ?? [`${Number(day.slice(8))}`, monthOf(day)];
  const [upper, lower] = lines(first);
  return [upper, before && lines(before.first)[1] === lower ? "" : lower];
}

const SENTIMENT_NAMES = { complaint: "Complaints", praise: "Praise", request: "Requests", neutral: "Neutral" };
const namedPeriods = [data.latest, ...data.changes]
  .flatMap((change) => [change?.period, change?.usual_period])
  .filter(Boolean);

/** The filters in force, as [filter, words]. */
function filtersInWords() {
  const words = {
    topic: (name) => `Topic: ${clip(name)}`,
    aspect: (name) => `Aspect: ${clip(name)}`,
    opinion: (name) => `Opinion: “${clip(name)}”`,
    sentiment: (name) => SENTIMENT_NAMES[name],
    group: (name) => `${capital(clip(data.groupBy ?? "group"))}: ${clip(name)}`,
    rating: (range) => (range === "none" ? "No rating" : ratingText(...range.split("..").map(Number))),
    period: periodText,
    search: (text) => `Search${textCount < reviewCount ? " in the sample of texts" : ""}: “${clip(text)}”`,
  };
  return FILTERS.filter((filter) => state[filter]).map((filter) => [filter, words[filter](state[filter])]);
}

function periodText(range) {
  if (range === "none") return "No date";
  const known = [...data.periods, ...namedPeriods].find(({ first, last }) => rangeOf(first, last) === range);
  return known?.name ?? range.split("..").map(dayText).join(" – ");
}

const filtersText = () =>
  filtersInWords()
    .map(([, words]) => words)
    .join(" · ");
