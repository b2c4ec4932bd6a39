// The cohort in memory. A row is a tumour with its patient's columns, or a patient who has no tumour.
// A column holds each distinct value once, so a test runs once for each value and not for each row.
class Column {
  constructor(name, { values, codes }, isOfPatient) {
    Object.assign(this, columnNamed(name), { name, values, isOfPatient });
    this.codes = isOfPatient ? Uint32Array.from(cohort.owners, (owner) => codes[owner]) : codes;
    if (this.type === "text" && values.length > 1 && values.every((value) => value === "" || rangeOf(value)) && !Object.hasOwn(COLUMNS, name)) this.type = "number";
  }

  at(row) {
    return this.values[this.codes[row]];
  }

  where(holds) {
    const passes = this.values.map((value) => Boolean(holds(value)));
    return (row) => passes[this.codes[row]];
  }

  // The distinct values, or in a column of lists the distinct items.
  get items() {
    this.distinct ??= [...new Set([...(this.name === "site" ? [] : this.choices), ...this.values.flatMap((value) => this.itemsOf(value))])].filter(Boolean);
    return this.distinct;
  }

  itemsOf(value) {
    return this.type === "list" ? value.split("; ") : [value];
  }

  // Each value's place in sorted order.
  get ranks() {
    if (!this.sorted) {
      const keys = this.type === "number" ? this.values.map((value) => rangeOf(value)?.find(Number.isFinite) ?? 0) : this.values;
      const compare = this.type === "number" ? (one, other) => one - other : IN_ORDER;
      this.sorted = [];
      [...keys.keys()].sort((one, other) => compare(keys[one], keys[other])).forEach((code, rank) => { this.sorted[code] = rank; });
    }
    return this.sorted;
  }
}

const IN_ORDER = new Intl.Collator("en", { numeric: true }).compare;
const columns = new Map([
  ...Object.entries(cohort.patients).map(([name, coded]) => [name, new Column(name, coded, true)]),
  ...Object.entries(cohort.tumours).map(([name, coded]) => [name, new Column(name, coded, false)]),
]);
const cell = (name, row) => columns.get(name)?.at(row) ?? "";
const patientIds = cohort.patients.patient_id.codes.map((code) => cohort.patients.patient_id.values[code]);
const stemsById = new Map(patientIds.map((id, owner) => [id, cohort.stems[owner]]));

// A bound or a date that is known only to the year passes a comparison only if all that it can be does.
function comparing(holds) {
  return (column, wanted) => {
    const span = column.type === "date" ? daysOf : rangeOf, limit = span(wanted);
    return (value) => limit && span(value) && holds(span(value), limit);
  };
}

function equalTo(column, wanted) {
  const isWanted = column.type === "number" && wanted.trim() && Number.isFinite(Number(wanted))
    ? (item) => item !== "" && Number(item) === Number(wanted) : (item) => item.toLowerCase() === wanted.toLowerCase();
  return (value) => column.itemsOf(value).some(isWanted);
}

// An empty cell is unknown, so it passes only "is empty".
const OPERATORS = {
  "is": equalTo,
  "is not": (column, wanted) => (value) => value !== "" && !equalTo(column, wanted)(value),
  "contains": (column, wanted) => (value) => value.toLowerCase().includes(wanted.toLowerCase()),
  "is at least": comparing(([least], [limit]) => least >= limit),
  "is at most": comparing(([, most], [, limit]) => most <= limit),
  "is empty": () => (value) => value === "",
  "is not empty": () => (value) => value !== "",
};

// A term is a condition on a row, with the `words` that say it.
function filterTerm([name, operator, wanted = ""]) {
  const column = columns.get(name), words = [column.label, operator, wanted && worded(name, wanted)].filter(Boolean).join(" ");
  return { words, column: name, holds: column.where(OPERATORS[operator](column, wanted)) };
}

const anyOf = (terms) => ({ column: terms[0].column, words: terms.map((term) => term.words).join(" or "), holds: (row) => terms.some((term) => term.holds(row)) });

// Several values for one column are alternatives. All other filters must hold together.
function filterTerms(filters) {
  const groups = new Map();
  for (const [at, filter] of filters.entries()) {
    const key = filter[1] === "is" ? filter[0] : at;
    groups.set(key, [...(groups.get(key) ?? []), filterTerm(filter)]);
  }
  return [...groups.values()].map(anyOf);
}

// The rows of each patient who has any that pass. So what is asked of a tumour must hold for one and the same.
function patientsWhere(terms) {
  const patients = [];
  for (let row = 0; row < cohort.owners.length; row++) {
    if (!terms.every((term) => term.holds(row))) continue;
    if (cohort.owners[patients.at(-1)?.[0]] === cohort.owners[row]) patients.at(-1).push(row);
    else patients.push([row]);
  }
  return patients;
}

// Empty cells come last in either direction.
function sortPatients(patients, name, isDescending) {
  const { ranks, codes } = columns.get(name), sign = isDescending ? -1 : 1;
  const key = ([row]) => (codes[row] ? sign * ranks[codes[row]] : Number.MAX_SAFE_INTEGER);
  return patients.sort((one, other) => key(one) - key(other));
}

function cohortLines(patients) {
  const all = [columns.get("patient_id"), ...[false, true].flatMap((isOfPatient) =>
    [...columns.values()].filter((column) => column.isOfPatient === isOfPatient && column.name !== "patient_id"))];
  const written = all.map((column) => column.values.map(csvCell));
  const line = (row) => `${all.map((column, at) => written[at][column.codes[row]]).join(",")}\r\n`;
  return [csvLine(all.map((column) => column.name)), ...patients.flat().map(line)];
}
