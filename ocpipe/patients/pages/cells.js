// The cards of a patient's tumours and course: each cell with its verdicts, or with the reason why it is empty.
// An owner is the patient or a tumour. It has a `name` for verdicts, `cells`, and the mentions that were `uncounted`.
const GUESSED = "The note does not say which tumour this belongs to.";
const UNSURE = 0.9;

const percent = (chance) => `${Math.min(Math.round(100 * chance), 99)}%`;
const tumourColumns = () => [...TUMOUR_COLUMNS, ...Object.keys(patient.further_columns)];
const valueOf = (owner, column) => owner.cells[column]?.value ?? "";
const uncountedGroups = (owner, column) =>
  Object.entries(owner.uncounted[column] ?? {}).map(([reason, quotes]) => [`Not counted: ${reason}`, distinct(quotes)]);

function shownValue(owner, column) {
  const value = valueOf(owner, column);
  const isBound = valueOf(owner, `${column}_is_bound`) === "1" || (column === "first_date" && valueOf(owner, "first_date_basis") === "no later than");
  return value === "" ? "empty" : `${isBound ? "by " : ""}${worded(column, value)}`;
}

const machineValue = (column, cell) => (cell.machine ? worded(column, cell.machine.value) : "empty");

function whyEmpty(owner, column) {
  const reasons = Object.keys(owner.uncounted[column] ?? {});
  if (reasons.length) return `Mentioned, but not counted: ${reasons.join("; ")}`;
  return owner.why_empty[column] ?? (owner === patient ? "Not found in the notes" : "Not found for this tumour");
}

function cellRemarks(owner, column, cell) {
  if (!cell) return [`${whyEmpty(owner, column)}.`];
  const isBare = !cell.source && !cell.quotes.length && cell.value === "0" && column !== "never_disease_free";
  return [
    cell.source && `${capital(cell.source)}.${cell.changed ? ` The machine's value: ${machineValue(column, cell)}.` : ""}`,
    ...patient.verdicts.filter(isOn(owner.name, column)).filter((given) => given.stands && given.comment).map((given) => `${given.reviewer}: ${given.comment}`),
    isBare && "No note was found to say that it happened.",
    shownValue(owner, column).startsWith("by ") && "No note gives the date. It was no later than this.",
    cell.guessed && GUESSED,
    !cell.source && cell.confidence != null && `The chance that this is right is put at ${percent(cell.confidence)}.`,
  ].filter(Boolean);
}

function cellSubject(owner, column) {
  const cell = owner.cells[column], read = cell?.changed ? cell.machine : cell;
  const supports = read?.items?.map((item) => [item.value, item.quotes]) ?? [[cell?.changed ? "For the machine's value" : "", read?.quotes ?? []]];
  const conflicts = [...new Set([cell, read])].flatMap((each) => each?.conflicts ?? []).map((other) => [`Also given as ${worded(column, other.value)}`, other.quotes]);
  return {
    title: `${columnNamed(column).label}: ${shownValue(owner, column)}`,
    remarks: cellRemarks(owner, column, cell),
    groups: [...[...supports, ...conflicts].map(([heading, quotes]) => [heading, distinct(quotes)]), ...uncountedGroups(owner, column)],
  };
}

function verdictPill(words, { reviewer, comment }) {
  return having({ title: `Kept in this browser, and not yet in the tables. ${comment}` }, make("span.pill.pending", `${words} by ${reviewer}`));
}

function machinePills(column, cell) {
  const others = new Set(cell?.conflicts?.map((other) => worded(column, other.value)));
  const conflicts = others.size > 0 && make("span.pill.doubt", `also ${[...others].join(", ")}`);
  if (cell?.source) return [make("span.pill.applied", cell.source), cell.changed && make("small", `machine: ${machineValue(column, cell)}`), conflicts];
  return [
    conflicts,
    cell?.guessed && make("span.pill.doubt", "tumour guessed"),
    cell?.confidence < UNSURE && make("span.pill.doubt", `${percent(cell.confidence)} sure`),
  ];
}

function saidOfCell(owner, column, verdict) {
  const cell = owner.cells[column], value = valueOf(owner, column);
  const standing = cell ? make("b", shownValue(owner, column)) : make("span.muted", whyEmpty(owner, column));
  if (!verdict) return [standing, machinePills(column, cell)];
  if (verdict.value === WITHDRAWN) return [make("s", shownValue(owner, column)), verdictPill("taken back", verdict)];
  if (verdict.value === (value || NONE)) return [make("b", shownValue(owner, column)), verdictPill("confirmed", verdict)];
  const corrected = verdict.value === NONE ? "empty" : worded(column, verdict.value);
  return [make("b", corrected), cell && make("s", shownValue(owner, column)), verdictPill("corrected", verdict)];
}

// `key` is the letter that does the same while the line has the focus.
const action = (key, label, onclick) => having({ "data-letter": key, title: `${label} (${key})` }, button("", onclick, label));

function cellLine(owner, column, pending) {
  const verdict = pending.findLast(isOn(owner.name, column)), subject = cellSubject(owner, column), value = valueOf(owner, column);
  const key = new URLSearchParams({ cell: column, ...(owner.number && { tumor: owner.number }) }).toString();
  const current = !verdict || verdict.value === WITHDRAWN ? value : verdict.value === NONE ? "" : verdict.value;
  const actions = !owner.isGone && make("span.actions",
    action("c", "Confirm", () => give({ tumour: owner.name, column, value: current || NONE })),
    action("e", "Correct", () => correct(owner.name, column, current)),
    canTakeBack(pending, owner.name, column) && action("u", "Undo", () => undo(owner.name, column)));
  const said = [make("span.label", columnNamed(column).label), make("span.value", saidOfCell(owner, column, verdict))];
  return make("div.line", chooser(key, "", subject, said), actions, printedEvidence(subject));
}

const unfolded = new Set();

function cellLines(owner, columns, pending) {
  // Whoever says that there was a recurrence will want to date it.
  const isYes = (flag) => (pending.findLast(isOn(owner.name, flag))?.value ?? valueOf(owner, flag)) === "1";
  const wanted = Object.keys(DETAILS).filter(isYes).flatMap((flag) => DETAILS[flag]);
  const isInSight = (column) => owner.cells[column] || owner.uncounted[column] || wanted.includes(column) || pending.some(isOn(owner.name, column));
  const empty = columns.filter((column) => !isInSight(column)), id = owner.number ?? 0;
  const folded = make("details", make("summary", counted(empty.length, "empty column")), empty.map((column) => cellLine(owner, column, pending)));
  Object.assign(folded, { open: unfolded.has(id), ontoggle: () => (folded.open ? unfolded.add(id) : unfolded.delete(id)) });
  return [columns.filter(isInSight).map((column) => cellLine(owner, column, pending)), empty.length > 0 && folded];
}

function tumourHead(tumour, verdict, pending) {
  const title = tumourTitle(...["site", "laterality", "histology"].map((column) => valueOf(tumour, column)));
  const sure = tumour.confidence != null && `The chance that this is a primary tumour of the patient is put at ${percent(tumour.confidence)}.`;
  const subject = { title, remarks: [sure].filter(Boolean), groups: [["", distinct(tumour.quotes)]] };
  const done = { [NONE]: "removed", [PRESENT]: tumour.isNew ? "added" : "confirmed", [WITHDRAWN]: "taken back" }[verdict?.value];
  const applied = patient.verdicts.filter(isOn(tumour.name, TUMOUR)).filter((given) => given.wins).map((given) =>
    make("span.pill.applied", `${given.value === NONE ? "removed" : tumour.quotes.length ? "confirmed" : "added"} by ${given.reviewer}`));
  const doubt = !applied.length && tumour.confidence != null && tumour.confidence < UNSURE && make("span.pill.doubt", `${percent(tumour.confidence)} sure`);
  const decide = (value) => () => give({ tumour: tumour.name, column: TUMOUR, value });
  // The cells of an added tumour go with it, or they would fit no tumour.
  const columns = [TUMOUR, ...(tumour.quotes.length || tumour.isGone ? [] : tumourColumns())];
  const actions = make("span.actions",
    !tumour.isNew && [action("c", tumour.isGone ? "Restore" : "Confirm", decide(PRESENT)), !tumour.isGone && action("x", "Remove", decide(NONE))],
    canTakeBack(pending, tumour.name, TUMOUR) && action("u", "Undo", () => undo(tumour.name, ...columns)));
  const said = make("span.value", make("h2", title), verdict ? verdictPill(done, verdict) : [applied, doubt]);
  return make("div.line.head", chooser(`tumor=${tumour.number}`, "", subject, said), actions);
}

function tumourCard(given, pending) {
  const verdict = pending.findLast(isOn(given.name, TUMOUR));
  const tumour = { ...given, isGone: verdict ? verdict.value === NONE : given.removed };
  const codes = CODE_COLUMNS.filter((column) => tumour.cells[column]).map((column) => `${columnNamed(column).label} ${valueOf(tumour, column)}`);
  const body = !tumour.isGone && [cellLines(tumour, tumourColumns(), pending), codes.length > 0 && make("p.codes.muted", codes.join(" · "))];
  return make(`section.card.primary.${tumour.isGone ? "gone" : ""}`, tumourHead(tumour, verdict, pending), body);
}

// The summary's tumours, and then those that were added in this browser.
function tumoursShown(pending) {
  const isKnown = (verdict) => patient.tumours.some((tumour) => isOn(tumour.name, TUMOUR)(verdict));
  const added = pending.filter((verdict) => verdict.column === TUMOUR && verdict.value === PRESENT && !isKnown(verdict));
  return [...patient.tumours, ...added.map(({ tumour: name }, at) => {
    const cells = { site: { value: name[0], quotes: [] }, ...(name[1] && { laterality: { value: name[1], quotes: [] } }) };
    return { name, cells, number: `new${at + 1}`, isNew: true, quotes: [], uncounted: {}, why_empty: {} };
  })];
}

// Cancers and treatments that the notes name and that made no row.
function uncountedLines() {
  return Object.entries({ tumors: "Cancers", treatments: "Treatments" }).flatMap(([column, label]) =>
    Object.entries(patient.uncounted[column] ?? {}).map(([reason, quotes], at) => {
      const subject = { title: `${label} not counted: ${reason}`, groups: [["", distinct(quotes)]] };
      const words = [...new Set(quotes.map(([note, begin, end]) => textOf(notes[note], begin, end).toLowerCase()))];
      const said = [make("span.label", label), make("span.value", make("b", words.join(", ")), make("small", reason))];
      return make("div.line", chooser(`uncounted=${column}-${at + 1}`, "", subject, said), printedEvidence(subject));
    }));
}
