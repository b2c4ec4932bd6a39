// Saves and reads CSV. As in safe_csv.py, text that begins like a formula gets a leading apostrophe.
const FORMULA = /^(?:[\t\r\n]|\s*[-=+@＝＋－＠])/;

function csvCell(value) {
  let text = String(value ?? "").replaceAll("\0", " ");
  if (FORMULA.test(text) && !/^-\d+(?:\.\d+)?$/.test(text)) text = `'${text}`;
  return /[",\r\n;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const csvLine = (cells) => `${cells.map(csvCell).join(",")}\r\n`;

// The byte order mark tells Excel that the file is UTF-8.
function saveCsv(name, lines) {
  const address = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  having({ download: name }, link(address)).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

// The cells under the heading that `heading` matches, or null if there is none. A title may stand above it.
function csvColumn(text, heading) {
  for (const separator of ",;\t|") {
    const rows = [[]];
    const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`, "g");
    for (const [, quoted, plain, end] of text.matchAll(cell)) {
      rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim());
      if (end !== separator) rows.push([]);
    }
    const header = rows.findIndex((cells) => cells.some((name) => heading.test(name)));
    if (header < 0) continue;
    const at = rows[header].findIndex((name) => heading.test(name));
    const unguarded = (value) => (value.startsWith("'") && FORMULA.test(value.slice(1)) ? value.slice(1) : value);
    return rows.slice(header + 1).map((cells) => unguarded(cells[at] ?? "")).filter(Boolean);
  }
  return null;
}
