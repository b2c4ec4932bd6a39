// Filters the patients in memory and draws a page of rows at a time. Whatever comes from a note is set as text.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const [total, rows] = JSON.parse(byId("data").textContent);
const patients = rows.map(([stem, id, notes, tumours, flags, treatments]) => ({
  stem, id, notes, tumours, flags, words: ` ${[id, tumours.flat(2), treatments].flat().join(" ")}`.toLowerCase(),
}));
const form = byId("filters"), filters = form.elements;
let shown = [];

const make = (name, className, ...children) => {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
};

function row(patient) {
  const link = Object.assign(make("a", "", patient.id), { href: `${encodeURIComponent(patient.stem)}.html` });
  const tumours = patient.tumours.map(([, title, facts]) => make("div", "", make("b", "", title), ...facts.map((fact) => make("span", "pill", fact))));
  const flags = patient.flags.map((flag) => make("span", `pill ${flag === "conflict" ? "doubt" : "event"}`, flag));
  const none = tumours.length ? [] : [make("span", "muted", "none found")];
  return make("tr", "", make("td", "", link), make("td", "", ...tumours, ...none), make("td", "", ...flags), make("td", "", patient.notes));
}

function showMore() {
  const done = byId("rows").children.length;
  byId("rows").append(...shown.slice(done, done + PAGE).map(row));
  byId("more").hidden = done + PAGE >= shown.length;
}

function update() {
  const terms = (filters.search.value.toLowerCase().match(/"[^"]*"?|\S+/g) ?? []).map((term) => term.replaceAll('"', ""));
  const { site: { value: site }, flag: { value: flag } } = filters;
  shown = patients.filter((patient) =>
    terms.every((term) => patient.words.includes(` ${term}`) || (term.length > 3 && patient.id.toLowerCase().includes(term)))
    && (!site || patient.tumours.some((tumour) => tumour[0] === site)) && (!flag || patient.flags.includes(flag)));
  byId("count").textContent = `${shown.length.toLocaleString("en")} of ${patients.length.toLocaleString("en")}`;
  byId("rows").replaceChildren();
  showMore();
}

const sites = new Set(patients.flatMap((patient) => patient.tumours.map((tumour) => tumour[0])));
filters.site.append(...[...sites].filter(Boolean).sort().map((site) => new Option(site, site)));
byId("totals").textContent = "Found by software, for review. Every value links to the words that it came from."
  + (total > patients.length ? ` Only the first ${patients.length.toLocaleString("en")} of ${total.toLocaleString("en")} patients are listed.` : "");
form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
byId("more").onclick = showMore;
addEventListener("pageshow", update);
update();
