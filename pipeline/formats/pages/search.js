// Turns what a user types into patterns. A term has one for a note's text, and one for the words of a finding.
// The forms of the words for three events, each of which finds the others.
const COURSE_WORDS = [/metasta(?:s[ei]s|tic|si[sz]ed)|mets/, /recurre(?:nces?|nt|d)|relapsed?/, /progress(?:ion|ed)/]
  .map((forms) => new RegExp(`^(?:${forms.source})$`, "i"));
const RESULT = /^(?:positive|negative|equivocal)$/i, SCALE = /^(?:stage|grade|gleason|ecog)$/i;

// "ER negative", "ER-negative" and "ER-" are one term, since "ER positive, HER2 negative" has both words too.
function phrasesOf(search) {
  const phrases = [];
  let open = false;
  for (const [typed, quoted] of search.matchAll(/"([^"]*)"?|\S+/g)) {
    const spelt = (quoted ?? typed).replace(/(?<=\b(?:ER|PR|HER-?2))[-+](?!\S)/gi, (sign) => (sign === "+" ? " positive" : " negative"));
    const words = spelt.trim().split(/\s+|(?<=\w)-(?=[a-z])/i).filter(Boolean), last = phrases.at(-1);
    if (!words.length) continue;
    const continues = open && quoted === undefined && (RESULT.test(words[0]) || SCALE.test(last.at(-1)));
    if (continues) last.push(...words);
    else phrases.push(words);
    open = quoted === undefined && !RESULT.test(words.at(-1));
  }
  return phrases;
}

// A term matches from the start of a word. A number, or a word of up to three letters such as ER, must be whole.
function patternOf(words, sourceOf) {
  const first = words[0], last = words.at(-1);
  const start = /^[a-z]/i.test(first) ? "(?<![a-z])" : /^\d/.test(first) ? "(?<!\\d)" : "";
  const end = /^[a-z]{1,3}$/i.test(last) ? "(?![a-z])" : /^\d+$/.test(last) ? "(?!\\d)" : "";
  return new RegExp(start + words.map(sourceOf).join("[\\s:-]+") + end, "i");
}

function parse(search) {
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const formsOf = (word) => COURSE_WORDS.find((forms) => forms.test(word));
  return phrasesOf(search).map((words) => ({
    inText: patternOf(words, literal),
    // A finding's words come in no fixed order, so "brain metastasis" finds the event "metastasis: brain".
    inFinding: words.some(formsOf)
      ? words.map((word) => patternOf([word], () => formsOf(word)?.source.slice(1, -1) ?? literal(word)))
      : [patternOf(words, literal)],
    courseWord: words.find(formsOf),
    length: words.length,
  }));
}

// "Lung metastasis" and a bare "metastatic" ask for an event, but "metastatic lung cancer" asks for a diagnosis.
function asksForEvent(terms) {
  const isAlone = terms.length === 1 && terms[0].length === 1;
  return terms.some(({ courseWord }) => courseWord && (isAlone || !/(?:ic|ent|ed)$/i.test(courseWord)));
}
