// The front page's part in a review: the worklist, and the verdicts that this browser keeps.
const LONGEST_WORKLIST = 5000, LARGEST_WORKLIST_FILE = 100e6;

// The ids of those who are reviewed, by the summary or in this browser, and have no newer notes.
function reviewedIds() {
  const reviewed = new Set();
  const outdated = new Set();
  cohort.owners.forEach((owner, row) => cell("reviewed_by", row) && (Number(cell("notes_since_review", row)) ? outdated : reviewed).add(patientIds[owner]));
  for (const [id, log] of allLogs()) {
    const marks = lastWords(log.verdicts).filter(isOn(NO_TUMOUR, REVIEWED));
    if (marks.some((verdict) => verdict.value === "1" && !(verdict.saved && outdated.has(id)))) reviewed.add(id);
    else if (marks.length) reviewed.delete(id);
  }
  return reviewed;
}

function setWorklist(name, listed) {
  const ids = [...new Set(listed)], known = ids.filter((id) => stemsById.has(id)), unknown = ids.filter((id) => !stemsById.has(id));
  if (known.length > LONGEST_WORKLIST) return say(`A worklist can have up to ${number(LONGEST_WORKLIST)} patients, and this has ${number(known.length)}.`, true);
  const fault = unknown.length ? `Not in this summary, and left out: ${counted(unknown.length, "patient")} of ${name}, such as ${unknown[0]}.` : `${name} has no patients.`;
  say(unknown.length || !known.length ? fault : "", true);
  if (known.length) keep("worklist", { name, patients: known.map((id) => [id, stemsById.get(id)]) });
}

// Unlike `file.text()`, a FileReader heeds the byte order mark of UTF-16.
const textOf = (file) => new Promise((resolve) => {
  Object.assign(new FileReader(), { onloadend: ({ target }) => resolve(target.result ?? "") }).readAsText(file);
});

async function openWorklist(file) {
  if (file.size > LARGEST_WORKLIST_FILE) return say(`${file.name} is over 100 MB, which is too large for a worklist.`, true);
  const ids = csvColumn(await textOf(file), /^patient[ _-]?id$/i);
  if (ids) setWorklist(file.name, ids);
  else say(`${file.name} has no column patient_id. A worklist is a CSV file, such as “ocpipe worklist” writes.`, true);
}

// A summary that was made anew may have lost a patient, or have given their page another name.
function refreshWorklist() {
  const { name, patients } = kept("worklist") ?? { patients: [] };
  if (patients.every(([id, stem]) => stemsById.get(id) === stem)) return;
  keep("worklist", null);
  setWorklist(name, patients.map(([id]) => id));
}

function worklistLine(reviewed, redraw) {
  const { name, patients } = kept("worklist") ?? {};
  if (!patients) return null;
  const done = patients.filter(([id]) => reviewed.has(id)).length, [, stem] = patients.find(([id]) => !reviewed.has(id)) ?? patients[0];
  const words = done === patients.length ? "Go through it again" : done ? "Continue" : "Start";
  return make("p",
    make("b", `Worklist: ${name}`),
    make("span", `${number(done)} of ${number(patients.length)} reviewed`),
    having({ value: done, max: patients.length }, make("progress")),
    having({ id: "continue" }, link(pageOf(stem), `${words} ›`)),
    button("quiet", () => { keep("worklist", null); redraw(); }, "Close the worklist"));
}

// Clearing takes a second click, which says what would be lost.
function clearing(logs, words, redraw) {
  const unsaved = logs.flatMap(([, log]) => lastWords(log.verdicts)).filter((verdict) => !verdict.saved).length;
  const first = button("quiet", () => {
    const second = button("danger", () => { for (const [id] of logs) keepLog(id, null); redraw(); },
      unsaved ? `Yes, and lose ${counted(unsaved, "unsaved verdict")}` : "Yes, I have the saved file");
    first.replaceWith(second);
    second.focus();
  }, words);
  return first;
}

function drawReviewState(reviewed, redraw) {
  const logs = allLogs(), strays = logs.filter(([id]) => !stemsById.has(id));
  const lines = [
    worklistLine(reviewed, redraw),
    logs.length > 0 && make("p", make("span", `This browser keeps verdicts on ${counted(logs.length, "patient")}. The counts here change once they are applied.`), clearing(logs, "Clear them", redraw)),
    strays.length > 0 && make("p", make("span", `This summary no longer has ${number(strays.length)} of these patients.`), clearing(strays, "Clear theirs", redraw)),
  ].filter(Boolean);
  fill(byId("review"), lines).hidden = !lines.length;
  showUnsaved();
}
