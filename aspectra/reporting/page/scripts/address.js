// The view lives in the address, after the "#", so that Back works and a view can be shared.

const POINT_FILTERS = ["topic", "aspect", "opinion", "sentiment"];
const REVIEW_FILTERS = ["group", "rating", "period", "search"];
const FILTERS = [...POINT_FILTERS, ...REVIEW_FILTERS];
const SETTINGS = ["view", "open", "order", "measure"];
const without = (keys) => Object.fromEntries(keys.map((key) => [key, ""]));

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = Object.fromEntries([...SETTINGS, ...FILTERS].map((key) => [key, given.get(key) ?? ""]));
  if (!Object.hasOwn(KINDS, read.sentiment)) read.sentiment = "";
  if (read.view !== "reviews") read.view = "overview";
  return read;
}

let state = readAddress();

function addressOf(changes) {
  return `#${new URLSearchParams(Object.entries({ ...state, ...changes }).filter(([, value]) => value))}`;
}

/** The part of a range that the filter of that name lets through. */
function narrowed(filter, low, high) {
  if (state[filter] && state[filter] !== "none") {
    const [from, to = from] = state[filter].split("..").map(filter === "rating" ? Number : String);
    [low, high] = [from > low ? from : low, to < high ? to : high];
  }
  return { [filter]: rangeOf(low, high) };
}

const rangeOf = (low, high) => (low === high ? `${low}` : `${low}..${high}`);

/** Where a number leads: to the reviews that it counts, within the present filters. */
function reviewsAddress(filters) {
  const sentiment = state.sentiment === "request" && filters.sentiment ? { sentiment: "request" } : {};
  return addressOf({ ...filters, ...sentiment, view: "reviews" });
}

/** Where a finding about all the reviews leads, whatever the present filters. */
const findingAddress = (filters) => addressOf({ ...without(FILTERS), ...filters, view: "reviews" });

/** With a model that gives no topics, aspects stand in for them. */
const ofTopic = (name) => (name ? { [data.noun]: name } : {});
