// Puts the front page together. Its search, filters, order and page are in its address, so Back and bookmarks keep them.
const PAGE = 100;
const HEADLINE = ["stage", "pT", "pN", "pM", "er", "pr", "her2"], FLAGS = ["recurrence", "distant_metastasis", "progression", "death"];
const HEADINGS = { patient_id: "Patient", site: "Tumours", first_date: "Diagnosed", recurrence_date: "Course", notes: "Notes", reviewed_by: "Review" };
const IN_EVERY_ROW = ["laterality", "histology", "stage_group", "tumor", ...HEADLINE, ...FLAGS, ...Object.keys(HEADINGS)];
const MOST_SUGGESTED = 300;
let view, terms, chosen, reviewed;

function viewInAddress() {
  const asked = new URLSearchParams(location.hash.slice(1)), sort = asked.get("sort") ?? "";
  const filters = asked.getAll("filter").map((filter) => /^([^:]*):([^:]*):(.*)$/s.exec(filter)?.slice(1) ?? [filter]);
  const usable = filters.filter(([name, operator]) => columns.has(name) && Object.hasOwn(OPERATORS, operator));
  if (usable.length < filters.length) say("The address has a filter that this summary does not know. It was left out.", true);
  return { search: asked.get("search") ?? "", filters: usable, sort: columns.has(sort.replace(/^-/, "")) ? sort : "", page: Math.max(parseInt(asked.get("page")) || 1, 1) };
}

function writeAddress() {
  const { search, filters, sort, page } = view;
  const parts = [["search", search], ...filters.map((filter) => ["filter", [filter[0], filter[1], filter[2]].join(":")]), ["sort", sort], ["page", page > 1 ? page : ""]];
  history.replaceState(null, "", `#${new URLSearchParams(parts.filter(([, value]) => value))}`);
}

function valuePill(name, row) {
  const value = cell(name, row);
  return value !== "" && make("span.pill", TNM.includes(name) ? value : `${columnNamed(name).label} ${worded(name, value)}`);
}

// The columns that were asked about are shown too, so that a row says why it is listed.
function patientRow(rows) {
  const [first] = rows, owner = cohort.owners[first], tumours = rows.filter((row) => cell("tumor", row));
  const asked = (isOfPatient) => [...new Set(terms.map((term) => term.column))].filter((name) => columns.get(name)?.isOfPatient === isOfPatient && !IN_EVERY_ROW.includes(name));
  const described = tumours.map((row) => make("div",
    make("b", tumourTitle(...["site", "laterality", "histology"].map((name) => cell(name, row)))), [...HEADLINE, ...asked(false)].map((name) => valuePill(name, row))));
  const flags = FLAGS.filter((name) => cell(name, first) === "1").map((name) => make("span.pill.setback", `${columnNamed(name).label} ${cell(`${name}_date`, first).slice(0, 4)}`.trim()));
  const doubts = [
    cell("error", first) && "failed", Number(cell("notes_missing", first)) && "notes missing", Number(cell("verdicts_to_check", first)) && "verdict to check",
    Number(cell("notes_since_review", first)) && "new notes",
    !reviewed.has(patientIds[owner]) && (cell("patient_conflicts", first) || rows.some((row) => cell("conflicts", row))) && "conflict",
  ].filter(Boolean);
  return row("td",
    link(pageOf(cohort.stems[owner]), patientIds[owner]),
    described.length ? described : make("span.muted", "none found"),
    tumours.map((each) => make("div", cell("first_date_basis", each) === "no later than" && "by ", cell("first_date", each))),
    [flags, asked(true).map((name) => valuePill(name, first))],
    cell("notes", first),
    [reviewed.has(patientIds[owner]) && make("span.pill.applied", "reviewed"), doubts.map((doubt) => make("span.pill.doubt", doubt))]);
}

function heading([name, label]) {
  const order = { [name]: "ascending", [`-${name}`]: "descending" }[view.sort] ?? "none";
  const sort = () => {
    change({ sort: view.sort === name ? `-${name}` : name });
    byId(`sort-${name}`).focus();
  };
  return having({ "aria-sort": order }, make("th", having({ id: `sort-${name}`, title: `Sort by ${columnNamed(name).label.toLowerCase()}` }, button("quiet", sort, label))));
}

function drawList() {
  const pages = Math.max(Math.ceil(chosen.length / PAGE), 1), page = Math.min(view.page, pages), start = (page - 1) * PAGE;
  const turn = (to, words) => Object.assign(button("", () => { change({ page: to }); byId("list").scrollIntoView(); }, words), { disabled: to < 1 || to > pages });
  fill(byId("count"), `${number(chosen.length)} of ${counted(patientIds.length, "patient")}`);
  fill(byId("headings"), Object.entries(HEADINGS).map(heading));
  fill(byId("rows"), chosen.slice(start, start + PAGE).map(patientRow));
  fill(byId("pages"), pages > 1 && [turn(page - 1, "‹ Previous"), make("span.muted", `Page ${number(page)} of ${number(pages)}`), turn(page + 1, "Next ›")]);
}

function drawView() {
  const searched = searchTerms(view.search);
  terms = [...searched, ...filterTerms(view.filters)];
  chosen = patientsWhere(terms);
  if (view.sort) sortPatients(chosen, view.sort.replace(/^-/, ""), view.sort.startsWith("-"));
  const chips = view.filters.map((filter) => having({ title: "Remove this filter" },
    button("chip", () => change({ filters: view.filters.filter((other) => other !== filter) }), filterTerm(filter).words)));
  fill(byId("terms"), chips, searched.length > 0 && make("span.muted", `Read as: ${searched.map((term) => term.words).join("; ")}`));
  drawCounts(chosen, addFilter);
  drawSurvival(chosen);
  drawList();
}

function change(changes) {
  view = { ...view, page: 1, ...changes };
  writeAddress();
  drawView();
}

function addFilter(filter) {
  if (!view.filters.some((other) => filterTerm(other).words === filterTerm(filter).words)) change({ filters: [...view.filters, filter] });
}

function offerOperators() {
  const { type } = columns.get(byId("column").value), compares = ["is at least", "is at most"];
  const first = { date: compares, number: [...compares, "is"], flag: ["is"] }[type] ?? ["is", "is not", "contains"];
  const operators = byId("column").value === "treatments" ? ["contains"] : first;
  fill(byId("operator"), [...operators, "is empty", "is not empty"].map((operator) => new Option(operator)));
  offerValues();
}

function offerValues() {
  const column = columns.get(byId("column").value), operator = byId("operator").value;
  const isPicked = ["is", "is not"].includes(operator) && column.type !== "number" && column.items.length > 0 && column.items.length <= MOST_SUGGESTED;
  const input = isPicked
    ? make("select", (column.type === "flag" ? column.items : column.items.toSorted(IN_ORDER)).map((item) => new Option(worded(column.name, item), item)))
    : having({ placeholder: column.type === "date" ? "2019-03-04" : column.unit, autocomplete: "off" }, make("input"));
  byId("value").replaceWith(Object.assign(input, { id: "value", disabled: operator.endsWith("empty"), ariaLabel: "Value" }));
}

function submitFilter(event) {
  event.preventDefault();
  const name = byId("column").value, operator = byId("operator").value, value = byId("value").disabled ? "" : byId("value").value.trim();
  const isDate = columns.get(name).type === "date";
  if (operator.startsWith("is at") && !(isDate ? daysOf : rangeOf)(value)) return say(isDate ? "Write a date as 2019, 2019-03 or 2019-03-04." : "Write a number, without its unit.", true);
  if (!value && !byId("value").disabled) return say("Give the filter a value.", true);
  say("");
  addFilter([name, operator, value]);
}

function drawReview() {
  reviewed = reviewedIds();
  drawReviewState(reviewed, drawReview);
  if (chosen) drawList();
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1)), id = asked.get("patient");
  asked.delete("patient");
  if (stemsById.has(id)) return location.replace(`${pageOf(stemsById.get(id))}#${asked}`);
  if (id !== null) say(`This summary has no patient ${id}.`, true);
  view = viewInAddress();
  byId("search").value = view.search;
  drawView();
}

function offerColumns() {
  const group = (label, isOfPatient) => having({ label }, make("optgroup",
    [...columns.values()].filter((column) => column.isOfPatient === isOfPatient).map((column) => new Option(column.label, column.name))));
  fill(byId("column"), group("Tumour", false), group("Patient", true));
  offerOperators();
}

refreshWorklist();
drawReview();
offerColumns();
followAddress();
drawToWidth(byId("curve"), () => chosen && drawSurvival(chosen));
history.scrollRestoration = "manual";
if (lastList()?.address === location.hash) scrollTo(0, lastList().top);

byId("search").oninput = ({ target }) => change({ search: target.value });
byId("column").onchange = offerOperators;
byId("operator").onchange = offerValues;
byId("filter").onsubmit = submitFilter;
byId("save").onclick = saveVerdicts;
byId("export").onclick = () => saveCsv("cohort.csv", cohortLines(chosen));
byId("open").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  await openWorklist(target.files[0]);
  target.value = "";
  drawReview();
};
byId("walk").onclick = () => {
  setWorklist(terms.map((term) => term.words).join("; ") || "all patients", chosen.map(([first]) => cell("patient_id", first)));
  drawReview();
  scrollTo(0, 0);
};
addEventListener("pagehide", () => chosen && rememberList());
addEventListener("hashchange", followAddress);
whenStoreChanges(drawReview);
