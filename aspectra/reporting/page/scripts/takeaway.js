// Tables as CSV or on the clipboard, and charts as images.

const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** A spreadsheet runs text such as `=1+1` unless an apostrophe leads it. */
function spreadsheetText(rows, separator) {
  const cell = (value) => {
    if (typeof value === "number") return Number.isFinite(value) ? Number(value.toFixed(6)) : "";
    const text = FORMULA.test(value ?? "") ? `'${value}` : (value ?? "");
    return /["\r\n\t,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => row.map(cell).join(separator)).join("\r\n");
}

function download(blob, title, extension) {
  const name = `${title} ${filtersText()}`
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 80)
    .replace(/^-|-$/g, "");
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The byte-order mark tells Excel that the file is UTF-8. */
const saveCsv = (rows, title) =>
  download(new Blob(["\ufeff", spreadsheetText(rows, ","), "\r\n"], { type: "text/csv" }), title, "csv");

async function copyTable(rows, button) {
  const oneLine = rows.map((row) =>
    row.map((value) => (typeof value === "string" ? value.replace(/\s+/g, " ") : value)),
  );
  const copied = await navigator.clipboard?.writeText(spreadsheetText(oneLine, "\t")).then(
    () => true,
    () => false,
  );
  button.textContent = copied ? "Copied" : "Not allowed";
  announce(copied ? "Copied the table." : "The browser does not allow copying here.");
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

/** Draws a copy of the element, with a caption that says what it is of, by way of an SVG image. */
async function saveImage(element, title) {
  const caption = [document.title, filtersText() || "All reviews"].join(" · ");
  const sheet = h(
    "div.snapshot",
    { style: `width:${element.offsetWidth + 32}px` },
    element.cloneNode(true),
    h("p.note", caption),
  );
  document.body.append(sheet);
  const [width, height] = [sheet.offsetWidth, sheet.offsetHeight];
  sheet.remove();
  sheet.prepend(document.querySelector("style").cloneNode(true));
  const markup = new XMLSerializer()
    .serializeToString(sheet)
    .toWellFormed()
    .replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = h("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, title, "png"));
}

/** The buttons of a table or chart. `rows` gives all its rows, the headings first. */
function tools(title, rows, { image = true, copy = true } = {}) {
  const button = (label, action, onclick) => h("button", { "aria-label": `${action}: ${title}`, onclick }, label);
  return h(
    "div.tools",
    button("CSV", "Download CSV", () => saveCsv(rows(), title)),
    copy && button("Copy", "Copy", ({ target }) => copyTable(rows(), target)),
    image && button("Image", "Download image", ({ target }) => saveImage(target.closest("figure, section"), title)),
  );
}
