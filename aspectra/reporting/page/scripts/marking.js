// Elements, and reviews with their points marked. A user's text only ever becomes a text node.

/** `h("a.big", {href}, "text", child)`. Attributes and children that are null, undefined or false are skipped. */
function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.filter(Boolean).join(" ");
  const isGiven = (value) => value !== null && value !== undefined && value !== false;
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (isGiven(value)) element.setAttribute(name, value);
  }
  for (const child of content.flat(Infinity)) if (isGiven(child)) element.append(child);
  return element;
}

const TONES = ["neutral", "positive", "negative", "request"];

/** The characters `from` to `to` of a review. Of its `marked` points, those not among `stressed` are faint. */
function markedText(characters, marked, stressed = marked, from = 0, to = characters.length) {
  const spans = marked.flatMap((point) => spansOf(point).map(([start, end, role]) => ({ start, end, role, point })));
  const inside = spans.flatMap(({ start, end }) => [start, end]).filter((offset) => from < offset && offset < to);
  const cuts = [...new Set([from, to, ...inside])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const piece = withSearchTerms(characters.slice(cuts[i], end).join(""));
    let cover = spans.filter((span) => span.start <= cuts[i] && end <= span.end);
    if (!cover.length) return piece;
    const isStressed = cover.some(({ point }) => stressed.includes(point));
    if (isStressed) cover = cover.filter(({ point }) => stressed.includes(point));
    const tones = [...new Set(cover.map(({ point }) => TONES[points.kind[point]]))]
      .filter((tone) => tone !== "neutral")
      .sort();
    const tone = tones.includes("positive") && tones.length > 1 ? "mixed" : (tones[0] ?? "neutral");
    return h(["mark", tone, ...new Set(cover.map(({ role }) => role)), isStressed ? "" : "faint"].join("."), piece);
  });
}

function withSearchTerms(text) {
  const terms = searchTerms(state.search).map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!terms.length) return text;
  return text.split(new RegExp(`(${terms.join("|")})`, "i")).map((part, i) => (i % 2 ? h("span.found", part) : part));
}

/** The sentence of a point, marked. As in quotes.py, it is cut at a word about 100 characters from the point. */
function quoteOf(point) {
  const characters = [...texts[points.review[point]].text];
  const spans = spansOf(point);
  const isBreak = (i) => characters[i] === "\n" || (/\s/.test(characters[i]) && /[.!?]/.test(characters[i - 1]));
  const isRunOn = (i) => i > 1 && /^[a-z][.!?][A-Z]/.test(characters.slice(i - 2, i + 1).join(""));
  const reach = (from, step) => {
    let i = from;
    for (; i > 0 && i < characters.length && !isBreak(i) && !isRunOn(i); i += step) {
      if (Math.abs(i - from) > (characters[i] === " " ? 90 : 110)) return [i, "…"];
    }
    return [i, ""];
  };
  const first = Math.min(...spans.map(([start]) => start));
  let [before, opening] = reach(first, -1);
  while (before < first && /\s/.test(characters[before])) before++;
  const [after, closing] = reach(Math.min(first + 400, Math.max(...spans.map(([, end]) => end))), 1);
  const marks = markedText(characters, [point], [point], before, after);
  return h("span.aspectra-text", opening && "… ", marks, closing && " …");
}
