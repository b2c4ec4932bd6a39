// How the values of the tables are worded and compared. COLUMNS comes from columns.py.
const columnNamed = (name) =>
  Object.hasOwn(COLUMNS, name) ? COLUMNS[name] : { label: capital(name.replaceAll("_", " ")), unit: "", type: "text", choices: [] };

function worded(name, value) {
  const { type, unit } = columnNamed(name);
  if (type === "flag") return { 1: "yes", 0: "no" }[value] ?? value;
  return unit && /\d$/.test(value) ? `${value}${unit === "%" ? "" : " "}${unit}` : String(value);
}

function tumourTitle(site, laterality, histology) {
  const place = site ? capital([laterality, site].filter(Boolean).join(" ")) : "Site not stated";
  return histology ? `${place}: ${histology}` : place;
}

// The first and the last day of 2019, 2019-03 or 2019-03-04, in days since 1970. Null for what is no such date.
function daysOf(date) {
  const [, year, month, day] = /^(19\d\d|2[01]\d\d)(?:-(\d\d)(?:-(\d\d))?)?$/.exec(date) ?? [];
  if (!year || year === "1900") return null;
  const first = Date.UTC(year, (month ?? 1) - 1, day ?? 1);
  if (!new Date(first).toISOString().startsWith(date)) return null;
  return [first / 864e5, (day ? first : Date.UTC(year, month ?? 12, 0)) / 864e5];
}

// The least and the most that a value such as 12, "<10" or "10-20" can be. Null for what is no number.
function rangeOf(value) {
  const [, sign, low, high] = /^([<>≤≥]?)=?\s*(\d+(?:\.\d+)?)(?:-(\d+(?:\.\d+)?))?$/.exec(value) ?? [];
  if (!low) return null;
  return [/[<≤]/.test(sign) ? -Infinity : Number(low), /[>≥]/.test(sign) ? Infinity : Number(high ?? low)];
}
