// What a reviewer does to a patient: confirm, correct, remove, add and take back.
// A verdict that this browser keeps and the summary has not been given is pending.
const isSameVerdict = (one, other) =>
  isOn(one.tumour, one.column)(other) && one.reviewer === other.reviewer && one.time === other.time;
const isOutdated = (verdict, given) =>
  isOn(verdict.tumour, verdict.column)(given) && verdict.reviewer === given.reviewer && Date.parse(verdict.time) < Date.parse(given.time);

function pendingVerdicts() {
  const standing = lastWords(logOf(patient.id).verdicts)
    .filter((verdict) => !patient.verdicts.some((given) => isSameVerdict(verdict, given) || isOutdated(verdict, given)));
  return standing.filter((verdict) => verdict.value !== WITHDRAWN || givenBy(verdict.reviewer, verdict.tumour, verdict.column));
}

const givenBy = (reviewer, tumour, column) =>
  patient.verdicts.filter(isOn(tumour, column)).some((given) => given.reviewer === reviewer && given.stands);

function canTakeBack(pending, tumour, column) {
  const reviewer = kept("reviewer"), own = pending.filter(isOn(tumour, column)).find((verdict) => verdict.reviewer === reviewer);
  return own ? own.value !== WITHDRAWN || !own.saved : givenBy(reviewer, tumour, column);
}

// Resolves to the form's values, or to null if it is cancelled.
function ask(title, fields, check = () => "") {
  const fault = make("p.fault"), dialog = make("dialog");
  const form = make("form", make("h2", title), fields, fault, make("div.buttons", button("", () => dialog.close(), "Cancel"), make("button.strong", "OK")));
  document.body.append(fill(dialog, form));
  dialog.showModal();
  document.activeElement.select?.();
  return new Promise((resolve) => {
    dialog.onclose = () => { dialog.remove(); resolve(null); };
    form.onkeydown = (event) => {
      if (event.key !== "Enter" || event.target.matches("button")) return;
      event.preventDefault();
      form.requestSubmit();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      const values = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim().replace(/\s+/g, " ")]));
      if (fill(fault, check(values)).textContent) return;
      dialog.close();
      resolve(values);
    };
  });
}

function textField(name, label, value = "") {
  return make("label", label, having({ name, value, autocomplete: "off", maxlength: 500 }, make("input")));
}

function valueField(name, column, value = "") {
  const { label, unit, type, choices } = columnNamed(column);
  const hint = type === "date" ? "2019, 2019-03 or 2019-03-04" : unit;
  if (!choices.length) return textField(name, hint ? `${label} (${hint})` : label, value);
  const options = [...new Set([...choices, value, ""])].filter((choice) => choice || type !== "flag")
    .map((choice) => new Option(choice ? worded(column, choice) : "(empty)", choice, false, choice === value));
  return make("label", label, having({ name }, make("select", options)));
}

function faultOf(column, value) {
  const { type, pattern, expected } = columnNamed(column);
  if (!value) return column === "site" ? "Give the organ, or remove the tumour." : "";
  if (type === "date" && !daysOf(value)) return "Write a real date as 2019, 2019-03 or 2019-03-04.";
  if (pattern && !new RegExp(`^(?:${pattern})$`, "i").test(value)) return `Write ${expected}.`;
  return value.toLowerCase() === WITHDRAWN ? "To take a verdict back, use Undo." : "";
}

async function askReviewer() {
  const field = textField("reviewer", "Your name or initials, which go with each verdict", kept("reviewer") ?? "");
  const answer = await ask("Who is reviewing?", field, ({ reviewer }) => (reviewer ? "" : "Give a name."));
  const isKept = answer !== null && keep("reviewer", answer.reviewer);
  drawReview();
  return isKept;
}

async function give(...said) {
  if (!kept("reviewer") && !(await askReviewer())) return false;
  const isKept = record(patient.id, patient.seen, said);
  if (isKept) say("");
  drawReview();
  return isKept;
}

function undo(tumour, ...columns) {
  const pending = pendingVerdicts();
  for (const column of columns.filter((each) => canTakeBack(pending, tumour, each))) takeBack(patient.id, patient.seen, tumour, column);
  drawReview();
}

async function correct(tumour, column, current) {
  const fields = [valueField("value", column, current), textField("comment", "Comment, if any")];
  const answer = await ask("Correct the value", fields, ({ value }) => (value === current ? "" : faultOf(column, value)));
  if (answer) await give({ tumour, column, value: answer.value || NONE, comment: answer.comment });
}

// `names` are those of the tumours on the page. One more of the same site and side is told apart by its type or date.
async function addTumour(names) {
  const isTaken = (name) => names.some((other) => isOn(name, TUMOUR)({ tumour: other, column: TUMOUR }));
  const nameOf = ({ site, laterality, histology, first_date }) => {
    const hasTwin = names.some((other) => other[0] === site && other[1] === laterality);
    return [site, laterality, hasTwin ? histology || first_date : ""];
  };
  const columns = ["site", "laterality", "histology", "first_date"];
  const answer = await ask("Add a tumour", columns.map((column) => valueField(column, column)), (values) =>
    (values.site ? faultOf("first_date", values.first_date) : "Give the organ.")
    || (isTaken(nameOf(values)) ? "The patient has that tumour. For a second one there, give its own histology or date." : ""));
  if (!answer) return;
  const tumour = nameOf(answer), filled = ["histology", "first_date"].filter((column) => answer[column]);
  await give({ tumour, column: TUMOUR, value: PRESENT }, ...filled.map((column) => ({ tumour, column, value: answer[column] })));
}
