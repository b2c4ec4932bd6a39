// Keeps a reviewer's verdicts in the browser, and saves them as the file that `summarize --verdicts` reads.
// Each summary's folder has keys of its own, and each patient one key, so that two tabs do not undo each other's work.
const STORE = `ocpipe 1 ${new URL(".", location.href).href} `, OF_PATIENT = "patient ";
const { present: PRESENT, none: NONE, withdrawn: WITHDRAWN, tumour: TUMOUR, reviewed: REVIEWED } = VERDICT_FILE;
const NO_TUMOUR = ["", "", ""];

// A browser that forbids storage throws even on reading it. The pages can then be read, and `keep` says what fails.
const storage = (() => { try { return localStorage; } catch { return null; } })();
const kept = (key) => JSON.parse(storage?.getItem(STORE + key) ?? null);

// The front page as it was left, for the way back. A search may name a patient, so this goes when the tab is closed.
const lastList = () => storage && JSON.parse(sessionStorage.getItem(`${STORE}list`));
const rememberList = () => storage && sessionStorage.setItem(`${STORE}list`, JSON.stringify({ address: location.hash, top: scrollY }));

// Firefox gives each local file a storage of its own, so there no page sees the verdicts of another.
if (location.protocol === "file:" && navigator.userAgent.includes("Firefox")) {
  byId("period").after(make("p.notice", "Firefox keeps each page's verdicts apart. Save on every patient's page, or review in Chrome or Edge, where one file holds them all and a worklist can be walked."));
}

function keep(key, value) {
  try {
    if (value === null) storage.removeItem(STORE + key);
    else storage.setItem(STORE + key, JSON.stringify(value));
    return true;
  } catch {
    say("That was not recorded: this browser's storage is full or switched off. Save your verdicts, and then clear them on the front page.", true);
    return false;
  }
}

// `verdicts` are in the order in which they were given. Each one's `seen` is a place in `snapshots`.
const logOf = (patientId) => kept(OF_PATIENT + patientId) ?? { snapshots: [], verdicts: [] };
const keepLog = (patientId, log) => keep(OF_PATIENT + patientId, log?.verdicts.length ? log : null);
const isOn = (tumour, column) => (verdict) => verdict.column === column && verdict.tumour.every((part, at) => part.toLowerCase() === tumour[at].toLowerCase());

function allLogs() {
  const keys = Object.keys(storage ?? {}).filter((key) => key.startsWith(STORE + OF_PATIENT)).sort();
  return keys.map((key) => key.slice(STORE.length + OF_PATIENT.length)).map((patientId) => [patientId, logOf(patientId)]);
}

// Each reviewer's last word on each cell, in the order in which they were given.
function lastWords(verdicts) {
  const last = new Map(verdicts.map((verdict) => [JSON.stringify([verdict.reviewer, verdict.tumour, verdict.column]), verdict]));
  const standing = new Set(last.values());
  return verdicts.filter((verdict) => standing.has(verdict));
}

function record(patientId, snapshot, said) {
  const log = logOf(patientId);
  if (!log.snapshots.includes(snapshot)) log.snapshots.push(snapshot);
  const made = { reviewer: kept("reviewer"), time: new Date().toISOString(), seen: log.snapshots.indexOf(snapshot), saved: false };
  log.verdicts.push(...said.map((verdict) => ({ comment: "", ...verdict, ...made })));
  return keepLog(patientId, log);
}

// A summary remembers what it was given, so a verdict that has left the browser is taken back by a further one.
function takeBack(patientId, snapshot, tumour, column) {
  const log = logOf(patientId);
  const last = log.verdicts.filter(isOn(tumour, column)).findLast((verdict) => verdict.reviewer === kept("reviewer"));
  if (!last || last.saved) return record(patientId, snapshot, [{ tumour, column, value: WITHDRAWN }]);
  return keepLog(patientId, { ...log, verdicts: log.verdicts.filter((verdict) => verdict !== last) });
}

function saveVerdicts() {
  const logs = allLogs();
  const rows = logs.flatMap(([patient_id, { snapshots, verdicts }]) => lastWords(verdicts).map((verdict) => {
    const [site, laterality, which] = verdict.tumour;
    const cells = { ...verdict, patient_id, site, laterality, which, seen: snapshots[verdict.seen], format_version: VERDICT_FILE.version };
    return VERDICT_FILE.columns.map((column) => cells[column]);
  }));
  if (!rows.length) return say("There are no verdicts to save yet.");
  const name = `verdicts-${kept("reviewer").replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
  saveCsv(name, [VERDICT_FILE.columns, ...rows].map(csvLine));
  say(`Saved ${counted(rows.length, "verdict")} on ${counted(logs.length, "patient")} as ${name}. To apply them: ocpipe summarize RUN --verdicts ${name}`);
  for (const [patientId, log] of logs) keepLog(patientId, { ...log, verdicts: log.verdicts.map((verdict) => ({ ...verdict, saved: true })) });
  showUnsaved();
}

function showUnsaved() {
  const unsaved = allLogs().flatMap(([, log]) => lastWords(log.verdicts)).filter((verdict) => !verdict.saved).length;
  fill(byId("save"), "Save verdicts", unsaved > 0 && make("span.count", `${number(unsaved)} new`)).classList.toggle("strong", unsaved > 0);
}

// Calls `draw` when another tab, or a page that was visited meanwhile, may have changed what is kept.
function whenStoreChanges(draw) {
  addEventListener("storage", draw);
  addEventListener("pageshow", (event) => event.persisted && draw());
}
