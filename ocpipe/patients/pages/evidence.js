// The panel beside a patient's values: why the chosen one is what it is, the words behind it, and their note.
// A quote is [note, begin, end, the sentence's begin, the sentence's end]. Offsets count code points.
const QUOTED = 110, MOST_HITS = 50;

const notes = patient.notes.map(([id, date, type, text]) => ({
  id, date, type, text, characters: /[\ud800-\udfff]/.test(text) ? [...text] : null,
}));
const textOf = (note, begin, end) => (note.characters ? note.characters.slice(begin, end).join("") : note.text.slice(begin, end));
const sourceOf = (note) => [note.date ?? "undated", note.type].filter(Boolean).join(" · ");

function quoted([at, begin, end, first, last]) {
  const before = textOf(notes[at], first, begin), after = textOf(notes[at], end, last);
  return make("q",
    before.length > QUOTED ? `…${before.slice(-QUOTED).replace(/^\S*/, "")}` : before,
    make("mark", textOf(notes[at], begin, end)),
    after.length > QUOTED ? `${after.slice(0, QUOTED).replace(/\S*$/, "")}…` : after);
}

// A sentence that was copied forward is quoted once.
function distinct(quotes) {
  const wording = ([at, , , first, last]) => textOf(notes[at], first, last).toLowerCase().replace(/\s+/g, " ");
  const wordings = quotes.map(wording);
  return quotes.filter((_, at) => wordings.indexOf(wordings[at]) === at);
}

// A subject is what can be chosen on the page: its `title`, sentences in `remarks`, and `groups` of [heading, quotes].
function showSubject({ title, remarks = [], groups = [] }) {
  const listed = groups.filter(([, quotes]) => quotes.length).map(([heading, quotes]) => [
    heading && make("h3", heading),
    quotes.map((quote) => button("quote", ({ currentTarget }) => openQuote(currentTarget, quote), make("small", sourceOf(notes[quote[0]])), quoted(quote))),
  ]);
  fill(byId("subject"), title);
  fill(byId("reasons"), remarks.map((remark) => make("p", remark)), listed).scrollTop = 0;
  const first = byId("reasons").querySelector(".quote");
  byId("reader").hidden = !first;
  document.body.classList.add("reading");
  first?.click();
  byId("panel").scrollIntoView({ block: "nearest" });
}

function openQuote(element, [at, begin, end]) {
  for (const other of byId("reasons").querySelectorAll(".quote")) other.classList.toggle("open", other === element);
  showNote(at, begin, end);
}

function showNote(at, begin = 0, end = 0) {
  const note = notes[at], text = byId("note-text"), mark = make("mark", textOf(note, begin, end));
  const step = (to, label, sign) => Object.assign(having({ "aria-label": label, title: label }, button("", () => showNote(to), sign)), { disabled: !notes[to] });
  byId("reader").hidden = false;
  fill(byId("note-head"), make("div", make("b", sourceOf(note)), make("small", note.id)), step(at - 1, "Earlier note", "‹"), step(at + 1, "Later note", "›"));
  fill(text, textOf(note, 0, begin), end > begin && mark, textOf(note, end));
  text.scrollTop = end > begin ? mark.offsetTop - text.clientHeight / 3 : 0;
}

function showWholeNote(at, begin, end) {
  showSubject({ title: `Note ${at + 1} of ${notes.length}` });
  showNote(at, begin, end);
  byId("panel").scrollIntoView({ block: "nearest" });
}

function findInNotes(words) {
  if (words.trim().length < 2) return;
  const pattern = new RegExp(words.trim().split(/\s+/).map(escaped).join("\\s+"), "giu");
  const hits = notes.flatMap((note, at) => [...note.text.matchAll(pattern)].map((match) => [at, match]));
  const quotes = hits.slice(0, MOST_HITS).map(([at, { index, 0: found }]) => {
    const begin = [...notes[at].text.slice(0, index)].length, end = begin + [...found].length;
    return [at, begin, end, Math.max(begin - QUOTED - 1, 0), end + QUOTED + 1];
  });
  const remarks = hits.length > MOST_HITS ? [`The first ${MOST_HITS} are shown.`] : [];
  showSubject({ title: `“${words.trim()}”: ${counted(hits.length, "place")}`, remarks, groups: [["", quotes]] });
}

// Paper has no panel, so it gets the best quote of each group beside the value.
function printedEvidence({ groups = [] }) {
  return make("div.printed", groups.filter(([, quotes]) => quotes.length).map(([heading, [quote]]) =>
    make("p", heading && `${heading}: `, quoted(quote), make("small", ` ${notes[quote[0]].id}, ${notes[quote[0]].date ?? "undated"}`))));
}

// A button that shows its subject when it is clicked or reached by the arrow keys. `key` names it in the page's address.
function chooser(key, classes, subject, ...children) {
  const made = button(`chooser.${classes}`, () => {
    for (const other of document.querySelectorAll(".chooser")) other.classList.toggle("chosen", other.dataset.key === key);
    history.replaceState(null, "", `#${key}`);
    showSubject(subject);
    made.focus({ preventScroll: true });
    if (made.closest(".line")) made.scrollIntoView({ block: "nearest" });
  }, ...children);
  made.classList.toggle("chosen", location.hash === `#${key}`);
  return having({ "data-key": key }, made);
}
