// Filters the notes in memory and draws a page of rows at a time. Whatever comes from a note is set as text.
const PAGE = 100, CHIPS = 10, SENTENCE_REACH = 110;
const HEADLINE = { label: 3, diagnosis: 2, course: 3, value: 5, treatment: 2, drug: 3, frame: 2 };
const WITHOUT_DIAGNOSIS = { tumour: 2, disorder: 3 };
// The tags that each choice under "In" stands for: those of mentions, frames and values, and an event's modality.
const SCOPES = {
  negated: ["negated", "denied"], uncertain: ["uncertain", "suspected"], conditional: ["conditional", "unreal"],
  family: ["family", "other person"], historical: ["historical"],
};
const byId = (id) => document.getElementById(id);
const [run, findingRows, noteRows] = JSON.parse(byId("data").textContent);
const findings = findingRows.map(([kind, name, words, assertion]) => {
  const tags = assertion ? assertion.split(",") : [];
  return { kind, name, tags, words: `${name} · ${words}`, affirmed: tags.every((tag) => tag === "historical") };
});
const notes = noteRows.map(([stem, id, patient, date, type, hasEvents, numbers]) => ({
  stem, id, patient: patient ?? "", date: date ?? "", type: type ?? "", text: "", places: "[]", hasEvents,
  findings: numbers.map((number) => findings[number]),
}));
const form = byId("filters"), filters = form.elements;
const compare = new Intl.Collator("en", { numeric: true }).compare;
const distinct = (key) => [...new Set(notes.map((note) => note[key]))].filter(Boolean).sort(compare);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
let texts = "unasked", terms = [], sought = new Set(), onlyEvents = false, shown = [], leftAt = null;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function loadTexts() {
  texts = "loading";
  const onerror = () => { texts = "missing"; update(); };
  document.head.append(element("script", { src: run.texts, onerror }));
}

function receiveTexts(received) {
  received.forEach(([text, places], number) => Object.assign(notes[number], { text, places }));
  texts = "loaded";
  update();
}

// A form's label, such as "Distant metastasis:", is a mention but no event.
const isHit = (finding, note) => sought.has(finding) && (finding.kind === "course" || !(onlyEvents && note.hasEvents));

function seek(scope) {
  const isInScope = (finding) => (scope === "affirmed" ? finding.affirmed : SCOPES[scope].some((tag) => finding.tags.includes(tag)));
  // One finding must hold all the terms: "liver metastasis" is not a liver cyst and a bone metastasis.
  const patterns = terms.flatMap((term) => term.inFinding);
  sought = new Set(findings.filter((f) => (!scope || isInScope(f)) && patterns.every((pattern) => pattern.test(f.words))));
  // An event does not say whether it is past.
  onlyEvents = scope && scope !== "historical" && asksForEvent(terms);
}

function update() {
  const scope = filters.scope.value, patient = filters.patient.value.trim().toLowerCase();
  const type = filters.type.value, from = filters.from.value, to = filters.to.value;
  terms = parse(filters.search.value);
  if ((terms.length || scope) && texts === "unasked") loadTexts();
  seek(scope);
  const mentions = (note) => terms.every(({ inText }) => inText.test(`${note.id} ${note.patient} ${note.type}`) || inText.test(note.text));
  const isPatient = notes.some((note) => note.patient.toLowerCase() === patient)
    ? (id) => id === patient : (id) => id.includes(patient);
  shown = notes.filter((note) =>
    (!patient || isPatient(note.patient.toLowerCase())) && (!type || note.type === type)
    && (!from || (note.date && note.date >= from.slice(0, note.date.length))) && (!to || (note.date && note.date <= to))
    && ((!scope && mentions(note)) || note.findings.some((finding) => isHit(finding, note))));
  const sorted = document.querySelector("th[aria-sort]");
  if (sorted) {
    const key = sorted.firstChild.dataset.sort, sign = sorted.ariaSort === "ascending" ? 1 : -1;
    shown.sort((one, other) => sign * compare(one[key], other[key]));
  }
  const remark = { loading: " so far: reading the text…", missing: `. The text was not searched, as ${run.texts} is missing.` };
  byId("count").textContent = `${shown.length.toLocaleString("en")} of ${counted(notes.length, "note")}${remark[texts] ?? ""}`;
  byId("rows").replaceChildren();
  showMore(leftAt?.rows);
  if (leftAt && texts !== "loading") returnToPlace();
}

function showMore(count = PAGE) {
  const rows = byId("rows"), done = rows.children.length;
  rows.append(...shown.slice(done, done + Math.max(count, PAGE)).map(row));
  byId("more").hidden = rows.children.length >= shown.length;
}

function headline(note) {
  const affirmed = note.findings.filter((finding) => finding.affirmed);
  const pick = (most) => Object.keys(most).flatMap((kind) => affirmed.filter((f) => f.kind === kind).slice(0, most[kind]));
  const diagnosed = affirmed.some((finding) => finding.kind === "diagnosis" && !finding.tags.length);
  return [...pick(HEADLINE), ...(diagnosed ? [] : pick(WITHOUT_DIAGNOSIS))];
}

function row(note) {
  const link = element("a", { href: note.stem.split("/").map(encodeURIComponent).join("/") + ".html", title: note.id }, note.id);
  const isSearch = terms.length || filters.scope.value;
  const chosen = isSearch ? note.findings.filter((finding) => isHit(finding, note)) : headline(note);
  const chips = new Map(chosen.map((finding) => [`${finding.name.toLowerCase()} ${finding.tags}`, finding]));
  const cell = element("td", {}, ...[...chips.values()].slice(0, CHIPS).map(chip));
  const hit = isSearch && bestHit(note, chosen);
  if (hit) {
    link.hash = `at-${hit.begin}-${hit.end}`;
    cell.append(element("div", { className: "snippet" }, hit.before, element("mark", {}, hit.words), hit.after));
  }
  const cells = ["patient", "date", "type"].map((key) => element("td", { hidden: !choices[key].length }, note[key]));
  return element("tr", {}, element("td", {}, link), ...cells, cell);
}

// The terms in a row are the best evidence. One of them alone is shown only if no finding says it better.
function bestHit(note, chosen) {
  const patterns = filters.scope.value ? [] : terms.map((term) => term.inText);
  const inRow = patterns.length && new RegExp(patterns.map((pattern) => pattern.source).join("\\W+"), "i");
  return (inRow && textHit(note, inRow)) || chosen.map((finding) => findingHit(note, finding)).find(Boolean)
    || patterns.map((pattern) => textHit(note, pattern)).find(Boolean);
}

// Links count code points, and a string's indexes count UTF-16 units.
function textHit({ text }, pattern) {
  const match = pattern.exec(text);
  if (!match) return null;
  const end = match.index + match[0].length, offset = (units) => [...text.slice(0, units)].length;
  const before = `…${text.slice(Math.max(match.index - 45, 0), match.index)}`, after = `${text.slice(end, end + 55)}…`;
  return { begin: offset(match.index), end: offset(end), before, words: match[0], after };
}

function findingHit(note, finding) {
  const at = 4 * note.findings.indexOf(finding), [begin, length, before, after] = JSON.parse(note.places).slice(at, at + 4);
  if (!length) return null;
  const end = begin + length, points = /[\ud800-\udbff]/.test(note.text) ? [...note.text] : note.text;
  const cut = (from, to) => [...points.slice(from, to)].join(""), more = (size) => (size > SENTENCE_REACH ? "…" : "");
  return {
    begin, end, words: cut(begin, end),
    before: more(before) + cut(begin - Math.min(before, SENTENCE_REACH), begin),
    after: cut(end, end + Math.min(after, SENTENCE_REACH)) + more(after),
  };
}

function chip(finding) {
  const made = element("span", { className: `chip ${finding.kind}` }, finding.name);
  for (const tag of finding.tags) made.appendChild(element("i", { className: "tag" })).dataset.tag = tag;
  return made;
}

const choices = { patient: distinct("patient"), date: distinct("date"), type: distinct("type") };
for (const [key, names] of Object.entries({ patient: ["patient"], date: ["from", "to"], type: ["type"] })) {
  const parts = [document.querySelector(`[data-sort=${key}]`), ...names.map((name) => filters[name])];
  for (const part of parts) part.parentElement.hidden = !choices[key].length;
}
filters.type.append(...choices.type.map((type) => new Option(type, type)));
if (choices.patient.length <= 1000) byId("patients").append(...choices.patient.map((id) => new Option(id, id)));
byId("summary").textContent = [
  counted(run.total, "note"),
  choices.patient.length && counted(choices.patient.length, "patient"),
  choices.date.length && `${choices.date[0]} to ${choices.date.at(-1)}`,
  run.total > notes.length && `only the first ${notes.length.toLocaleString("en")} are listed`,
  run.withText < notes.length && `only the text of the first ${run.withText.toLocaleString("en")} is searched`,
].filter(Boolean).join(" · ");

function sortBy(key, direction) {
  document.querySelector("th[aria-sort]")?.removeAttribute("aria-sort");
  if (key) document.querySelector(`[data-sort=${key}]`).parentElement.ariaSort = direction;
}

// The tab remembers the list as it was left, so that Back and a note's link to the index both return to it.
function remember() {
  const sorted = document.querySelector("th[aria-sort]"), links = [...document.querySelectorAll("#rows a")];
  const state = {
    filters: Object.fromEntries(new FormData(form)), sort: [sorted?.firstChild.dataset.sort, sorted?.ariaSort],
    rows: links.length, focused: links.indexOf(document.activeElement), scroll: scrollY,
  };
  sessionStorage.setItem(location.pathname, JSON.stringify(state));
}

function recall() {
  try {
    leftAt = JSON.parse(sessionStorage.getItem(location.pathname));
  } catch {
    return; // the browser allows this page no storage
  }
  for (const [name, value] of Object.entries(leftAt?.filters ?? {})) filters[name].value = value;
  sortBy(...(leftAt?.sort ?? []));
  history.scrollRestoration = "manual";
  addEventListener("pagehide", remember);
}

function returnToPlace() {
  document.querySelectorAll("#rows a")[leftAt.focused]?.focus({ preventScroll: true });
  scrollTo(0, leftAt.scroll);
  leftAt = null;
}

for (const button of document.querySelectorAll("[data-sort]")) {
  button.onclick = () => {
    sortBy(button.dataset.sort, button.parentElement.ariaSort === "ascending" ? "descending" : "ascending");
    update();
  };
}
form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
byId("more").onclick = () => showMore();
recall();
if (!leftAt) filters.search.focus();
update();
