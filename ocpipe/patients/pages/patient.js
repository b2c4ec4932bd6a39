// Puts a patient's page together, and gives it its keys and its addresses.
const chooserFor = (key) => [...byId("cards").querySelectorAll(".chooser")].find((each) => each.dataset.key === key);

// A review that new notes have followed is to be made again.
function reviewers(pending) {
  const isCurrent = !Number(valueOf(patient, "notes_since_review"));
  const marks = [...patient.verdicts.filter((given) => given.wins && isCurrent), ...pending].filter(isOn(NO_TUMOUR, REVIEWED));
  return lastWords(marks).filter((mark) => mark.value !== WITHDRAWN).map((mark) => mark.reviewer || "a reviewer");
}

function toggleReviewed() {
  if (reviewers(pendingVerdicts()).includes(kept("reviewer"))) undo(NO_TUMOUR, REVIEWED);
  else give({ tumour: NO_TUMOUR, column: REVIEWED, value: "1" });
}

// The verdicts of a dispute share one notice, whose detail names them all.
function verdictsToCheck(pending) {
  const open = patient.verdicts.filter((given) => given.needs_attention);
  const isRetold = (given, at) => open.slice(0, at).some((other) => isOn(given.tumour, given.column)(other) && other.detail === given.detail);
  return open.filter((given, at) => given.status !== "disputed" || !isRetold(given, at)).map(({ tumour, column, value, reviewer, status, detail }) => {
    const subject = [tumour[0] && tumourTitle(tumour[0], tumour[1]), column === TUMOUR ? "the tumour" : columnNamed(column).label].filter(Boolean).join(", ");
    const claim = `${reviewer || "a reviewer"} says ${value}`, later = pending.findLast(isOn(tumour, column));
    const retraction = canTakeBack(pending, tumour, column) && button("", () => undo(tumour, column), "Take mine back");
    return [
      make("b", `${capital(status)} verdict.`), ` ${subject}: ${detail.includes(claim) ? "" : `${claim}. `}${detail} `,
      later ? verdictPill(later.value === WITHDRAWN ? "taken back" : "given anew", later) : retraction,
    ];
  });
}

function notices(pending, tumours) {
  const isShown = (verdict) => [patient, ...tumours].some(({ name }) => isOn(name, verdict.column)(verdict));
  const strays = pending.filter((verdict) => verdict.value !== WITHDRAWN && !isShown(verdict)).length;
  const missing = Number(valueOf(patient, "notes_missing")), newNotes = Number(valueOf(patient, "notes_since_review"));
  return [
    patient.cells.error && `This patient could not be summarized: ${valueOf(patient, "error")}`,
    !patient.cells.error && missing > 0 && `Notes that failed or were lost, and are missing here: ${missing}`,
    newNotes > 0 && `Notes that came after the review: ${newNotes}`,
    strays > 0 && `This browser keeps ${counted(strays, "verdict")} on a tumour that this summary names otherwise, or no longer has. They are saved with the rest.`,
    ...verdictsToCheck(pending),
  ].filter(Boolean).map((notice) => make("p.notice", notice));
}

function drawWorklist() {
  const { name, patients } = kept("worklist") ?? { patients: [] }, at = patients.findIndex(([id]) => id === patient.id);
  const step = (to, id, words) => patients[to] && having({ id }, link(pageOf(patients[to][1]), words));
  fill(byId("walk"), at >= 0 && [
    step(at - 1, "previous", "‹ Previous"),
    having({ title: name }, make("span.muted", `${number(at + 1)} of ${number(patients.length)}`)),
    step(at + 1, "next", "Next ›") ?? having({ id: "next" }, link(byId("back").href, "End of the worklist ›")),
  ]);
}

// Draws all that a verdict can change, and leaves the focus on the line that had it.
function drawReview() {
  const pending = pendingVerdicts(), tumours = tumoursShown(pending);
  const focused = document.activeElement.closest("#tumours .line, #outcome .line")?.querySelector(".chooser").dataset.key;
  const none = !tumours.length && make("p.card.muted", "No cancer of the patient was found in these notes.");
  fill(byId("notices"), notices(pending, tumours));
  fill(byId("tumours"), none, tumours.map((tumour) => tumourCard(tumour, pending)));
  fill(byId("outcome"), cellLines(patient, PATIENT_COLUMNS, pending));
  byId("add").onclick = () => addTumour(tumours.map((tumour) => tumour.name));
  fill(byId("reviewer"), kept("reviewer") ? `Reviewer: ${kept("reviewer")}` : "Give your name");
  const by = reviewers(pending).join(" and ");
  having({ "aria-pressed": Boolean(by) }, fill(byId("reviewed"), by ? `✓ Reviewed by ${by}` : "Mark as reviewed"));
  drawWorklist();
  showUnsaved();
  if (focused) reveal(chooserFor(focused))?.focus({ preventScroll: true });
}

function reveal(element) {
  element?.closest("details")?.setAttribute("open", "");
  return element;
}

function drawPatient() {
  const dates = [...new Set([valueOf(patient, "first_note_date"), valueOf(patient, "last_note_date")])].filter(Boolean);
  const uncounted = uncountedLines();
  document.title = patient.id;
  fill(byId("title"), patient.id);
  fill(byId("period"), [counted(notes.length, "note"), dates.join(" to "), valueOf(patient, "too_little_follow_up") === "1" && "too little follow-up to tell of a recurrence"].filter(Boolean).join(", "));
  fill(byId("timeline"), courseList()).parentElement.hidden = !patient.timeline.length;
  fill(byId("uncounted"), uncounted).parentElement.hidden = !uncounted.length;
  fill(byId("notes"), notes.map((note, at) => make("div.line", button("chooser", () => showWholeNote(at),
    make("span.label", note.date ?? "undated"), make("span.value", make("b", note.type), make("small", note.id))))));
  byId("back").href = `index.html${lastList()?.address ?? ""}`;
  drawCourse();
  drawReview();
}

// An address names a line, as #cell=stage&tumor=1, or words of a note, as #note=ID&at=10-25 or #n0-at-10-25.
function followAddress() {
  const key = location.hash.slice(1), asked = new URLSearchParams(key), [, place, span] = /^n(\d+)-at-(\d+-\d+)$/.exec(key) ?? [];
  const at = place ? Number(place) : notes.findIndex((note) => note.id === asked.get("note"));
  if (notes[at]) showWholeNote(at, ...(span ?? asked.get("at") ?? "0-0").split("-").map(Number));
  else reveal(chooserFor(key))?.click();
}

function move(step) {
  const lines = [...byId("cards").querySelectorAll(".chooser")].filter((each) => !each.closest("details:not([open])"));
  const from = document.activeElement.closest(".line")?.querySelector(".chooser") ?? byId("cards").querySelector(".chosen");
  const next = lines[lines.indexOf(from) + step];
  next?.focus();
  next?.click();
}

function stepQuote(step) {
  const quotes = [...byId("reasons").querySelectorAll(".quote")];
  const next = quotes[quotes.findIndex((quote) => quote.matches(".open")) + step];
  next?.click();
  next?.scrollIntoView({ block: "nearest" });
}

function actOnLine(letter) {
  const line = (document.activeElement.closest(".line") ?? byId("cards").querySelector(".chosen"))?.closest(".line");
  const acting = line?.querySelector(`[data-letter="${letter}"]`);
  if (!acting) return;
  line.querySelector(".chooser").focus();
  acting.click();
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  ArrowRight: () => stepQuote(1),
  ArrowLeft: () => stepQuote(-1),
  ...Object.fromEntries([..."cexu"].map((letter) => [letter, () => actOnLine(letter)])),
  a: () => byId("add").click(),
  r: toggleReviewed,
  n: () => byId("next")?.click(),
  p: () => byId("previous")?.click(),
  s: saveVerdicts,
  "/": () => byId("find").focus(),
  Escape: () => document.body.classList.remove("reading"),
};

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, input")) return;
  // Elsewhere the arrows scroll the page or the note.
  const arrows = event.target.closest(".line") ? { ArrowDown: KEYS.j, ArrowUp: KEYS.k } : {};
  const act = arrows[event.key] ?? KEYS[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

Object.assign(COLUMNS, patient.further_columns);
drawPatient();
followAddress();
byId("save").onclick = saveVerdicts;
byId("reviewer").onclick = askReviewer;
byId("reviewed").onclick = toggleReviewed;
byId("close").onclick = KEYS.Escape;
byId("find").oninput = ({ target }) => findInNotes(target.value);
addEventListener("keydown", pressKey);
addEventListener("hashchange", followAddress);
whenStoreChanges(drawReview);
