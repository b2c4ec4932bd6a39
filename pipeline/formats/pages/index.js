// Filters the notes in memory and draws a page of rows at a time. Whatever comes from a note is set as text.
const PAGE = 100, CHIPS = 10;
const HEADLINE = { label: 3, diagnosis: 2, value: 5, treatment: 2, drug: 3, frame: 2 };
const WITHOUT_DIAGNOSIS = { tumour: 2, disorder: 3 };
const NOT_AFFIRMED = ["negated", "uncertain", "conditional", "family", "other person"];
const byId = (id) => document.getElementById(id);
const [run, findingRows, noteRows] = JSON.parse(byId("data").textContent);
const findings = findingRows.map(([kind, name, words, assertion]) => {
  const tags = assertion ? assertion.split(",") : [];
  return { kind, name, tags, words: `${name} ${words}`, affirmed: !tags.some((tag) => NOT_AFFIRMED.includes(tag)) };
});
const notes = noteRows.map(([stem, id, patient, date, type, numbers]) => ({
  stem, id, patient: patient ?? "", date: date ?? "", type: type ?? "", text: "",
  findings: numbers.map((number) => findings[number]),
}));
const form = byId("filters"), filters = form.elements;
const compare = new Intl.Collator("en", { numeric: true }).compare;
const distinct = (key) => [...new Set(notes.map((note) => note[key]))].filter(Boolean).sort(compare);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
let texts = "unasked", terms = [], sought = new Set(), shown = [];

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
  received.forEach((text, number) => { notes[number].text = text; });
  texts = "loaded";
  update();
}

// A term matches from the start of a word, a short one such as ER only a whole word, and a phrase across line breaks.
function parse(search) {
  const words = [...search.matchAll(/"([^"]*)"?|\S+/g)].map((match) => (match[1] ?? match[0]).trim()).filter(Boolean);
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const start = (word) => (/^[a-z]/i.test(word) ? "(?<![a-z])" : "");
  const end = (word) => (/^[a-z]{1,3}$/i.test(word) ? "(?![a-z])" : "");
  return words.map((word) => new RegExp(start(word) + literal(word) + end(word), "i"));
}

function update() {
  const scope = filters.scope.value, patient = filters.patient.value.trim().toLowerCase();
  const type = filters.type.value, from = filters.from.value, to = filters.to.value;
  terms = parse(filters.search.value);
  if (terms.length && !scope && texts === "unasked") loadTexts();
  const inScope = findings.filter((f) => !scope || (scope === "affirmed" ? f.affirmed : f.tags.includes(scope)));
  // Within a scope, one finding must hold all the terms: "ER negative" is not "ER positive" and "HER2 negative".
  sought = new Set(inScope.filter((finding) => terms.every((term) => term.test(finding.words))));
  const mentions = (note) => terms.every((term) => term.test(`${note.id} ${note.patient} ${note.type}`) || term.test(note.text));
  const isPatient = notes.some((note) => note.patient.toLowerCase() === patient)
    ? (id) => id === patient : (id) => id.includes(patient);
  shown = notes.filter((note) =>
    (!patient || isPatient(note.patient.toLowerCase())) && (!type || note.type === type)
    && (!from || (note.date && note.date >= from.slice(0, note.date.length))) && (!to || (note.date && note.date <= to))
    && ((!scope && mentions(note)) || note.findings.some((finding) => sought.has(finding))));
  const sorted = document.querySelector("th[aria-sort]");
  if (sorted) {
    const key = sorted.firstChild.dataset.sort, sign = sorted.ariaSort === "ascending" ? 1 : -1;
    shown.sort((one, other) => sign * compare(one[key], other[key]));
  }
  const remark = { loading: " so far: reading the text…", missing: `. The text was not searched, as ${run.texts} is missing.` };
  byId("count").textContent = `${shown.length.toLocaleString("en")} of ${counted(notes.length, "note")}${remark[texts] ?? ""}`;
  byId("rows").replaceChildren();
  showMore();
  history.replaceState(Object.fromEntries(new FormData(form)), "");
}

function showMore() {
  const rows = byId("rows"), done = rows.children.length;
  rows.append(...shown.slice(done, done + PAGE).map(row));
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
  const chosen = terms.length || filters.scope.value ? note.findings.filter((finding) => sought.has(finding)) : headline(note);
  const chips = new Map(chosen.map((finding) => [`${finding.name.toLowerCase()} ${finding.tags}`, finding]));
  const cell = element("td", {}, ...[...chips.values()].slice(0, CHIPS).map(chip));
  // The terms in a row are the best evidence. One of them alone is shown only if no finding says it better.
  const candidates = [new RegExp(terms.map((term) => term.source).join("\\W+"), "i"), ...(chips.size ? [] : terms)];
  const match = terms.length && !filters.scope.value && candidates.map((term) => term.exec(note.text)).find(Boolean);
  if (match) {
    const end = match.index + match[0].length, offset = (units) => [...note.text.slice(0, units)].length;
    link.hash = `at-${offset(match.index)}-${offset(end)}`;
    const before = note.text.slice(Math.max(match.index - 45, 0), match.index), after = note.text.slice(end, end + 55);
    cell.append(element("div", { className: "snippet" }, `…${before}`, element("mark", {}, match[0]), `${after}…`));
  }
  const cells = ["patient", "date", "type"].map((key) => element("td", { hidden: !choices[key].length }, note[key]));
  return element("tr", {}, element("td", {}, link), ...cells, cell);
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

for (const button of document.querySelectorAll("[data-sort]")) {
  button.onclick = () => {
    const direction = button.parentElement.ariaSort === "ascending" ? "descending" : "ascending";
    document.querySelector("th[aria-sort]")?.removeAttribute("aria-sort");
    button.parentElement.ariaSort = direction;
    update();
  };
}
form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
byId("more").onclick = showMore;
// Back from a note, the filters are as they were left.
for (const [name, value] of Object.entries(history.state ?? {})) filters[name].value = value;
update();
