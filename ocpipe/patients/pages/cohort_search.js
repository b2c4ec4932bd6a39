// Reads a search as conditions on columns, so that "HER2 positive" is one result and not two words.
// Each reader takes the words that are left, and returns how many it used and its term, or nothing.
const TNM = ["pT", "pN", "pM", "cT", "cN", "cM"], WORDY = ["site", "histology", "treatments", "drugs"];
const NOT_NAMED = ["tumor", "tumors", "patient_id"], STAGES = ["0", "I", "II", "III", "IV"];
const FILLERS = ["and", "of", "the", "with", "in"];
const SPREAD = /^(?:metasta(?:s[ei]s|tic)|mets)$/, RESULTS = /^(?:positive|negative|equivocal)$/;
const OTHER_NAMES = {
  metastatic: "distant_metastasis", metastasis: "distant_metastasis", metastases: "distant_metastasis", mets: "distant_metastasis",
  recurrent: "recurrence", recurred: "recurrence", relapse: "recurrence", progressed: "progression", died: "death", margin: "margins",
};
const SPELLINGS = [
  [/\bher-2\b/g, "her2"],
  [/\b(er|pr|her2)([-+])(?![a-z])/g, (_, name, sign) => `${name} ${sign === "+" ? "positive" : "negative"} `],
  [/[-:=]\s*(positive|negative|equivocal)\b/g, " $1"],
  [/\b(msi|mmr|stage|grade)[-:=]\s*(?=\w)/g, "$1 "],
  [/\b(high|low)-grade\b/g, "$1 grade"],
  [/\btriple negative\b/g, "er negative pr negative her2 negative"],
  [/\ber(?:\/| and )pr (positive|negative)/g, "er $1 pr $1"],
  [/\b(?:mutated|mutant|mutation)\b/g, "positive"],
  [/\b(?:lymph )?node positive\b/g, "nodes_positive >0"],
  [/\b(?:lymph )?node negative\b/g, "nodes_positive 0"],
  [/\bwild[- ]?type\b/g, "negative"],
  [/\bnon small\b/g, "non-small"],
  [/([<>]=?)\s*(?=\d)/g, " $1"],
  [/([\d.]+) ?cm\b/g, (_, size) => Math.round(size * 1e4) / 1e3],
  [/(?<=\d) ?(?:mm|%|ng\/ml)(?![a-z])/g, ""],
];

const wordsOf = (text) => text.toLowerCase().split(/[\s,;/]+/).filter((word) => word && !FILLERS.includes(word));

// Each name that `words` begin with, as [its number of words, what it stands for], the longest first.
function named(words, names) {
  const found = names.map(([name, meaning]) => [wordsOf(name), meaning]).filter(([name]) => name.length && name.every((word, at) => word === words[at]));
  return found.map(([name, meaning]) => [name.length, meaning]).sort(([one], [other]) => other - one)[0] ?? [0, null];
}

const COLUMN_NAMES = [
  ...[...columns.values()].filter(({ name }) => !NOT_NAMED.includes(name)).flatMap(({ name, label }) => [label, name, name.replaceAll("_", " ")].map((each) => [each, name])),
  ...Object.entries(OTHER_NAMES),
];
// The choices count too: "liver" is a site, and no word of a treatment, also where no patient has a tumour there.
const itemIn = (name, words) => named(words, [...columns.get(name).choices, ...columns.get(name).items].map((item) => [item, item]));
const is = (name, value) => filterTerm([name, "is", value]);

function readDenial([first, ...rest]) {
  if (!/^(?:no|not|without)$/.test(first) || !rest.length) return null;
  const [used, term] = readTerm(rest), column = columns.get(term.column);
  if (column?.type === "flag" && term.isYes) return [used + 1, is(term.column, "0")];
  return [used + 1, { words: `not (${term.words})`, holds: (row) => !term.holds(row) }];
}

// "Liver metastases", "local recurrence", "high grade", "positive margins"
function readValueAndName(words) {
  const [sited, site] = itemIn("metastasis_sites", words);
  const isSiteOfSpread = SPREAD.test(words[sited || 1] ?? "") && words[sited || 1] !== "metastatic" && !named(words, COLUMN_NAMES)[0];
  if (isSiteOfSpread && (site || itemIn("site", words)[0] === 1)) return [(sited || 1) + 1, is("metastasis_sites", site ?? words[0])];
  const [length, name] = named(words.slice(1), COLUMN_NAMES), column = name === "recurrence" ? "recurrence_type" : name;
  const isValue = column && (itemIn(column, words)[0] === 1 || /^(?:high|low)$/.test(words[0]) || RESULTS.test(words[0]));
  return isValue && !named(words, COLUMN_NAMES)[0] && columns.get(column).type !== "flag" ? [length + 1, is(column, words[0])] : null;
}

// "Stage II" and "stage 2" are the group, with IIA and IIB and without III. "Stage IIA" has IIA1.
function stageTerm(name, word) {
  const stage = word.replace(/^[0-4]/, (digit) => STAGES[digit]).toUpperCase(), pattern = new RegExp(`^${escaped(stage)}(?![IV])`);
  return { words: `${columns.get(name).label} is ${stage}`, column: name, holds: columns.get(name).where((value) => pattern.test(value)) };
}

function comparisonTerm(name, word) {
  const [, sign, orEqual, limit] = /^([<>])(=?)(.+)$/.exec(word), term = filterTerm([name, sign === ">" ? "is at least" : "is at most", limit]);
  const equal = is(name, limit);
  return orEqual ? term : { ...term, words: term.words.replace(/at (least|most)/, sign === ">" ? "over" : "under"), holds: (row) => term.holds(row) && !equal.holds(row) };
}

function readNameAndValue(words) {
  const [length, name] = named(words, COLUMN_NAMES);
  if (!name) return null;
  const rest = words.slice(length), [word] = rest, { type } = columns.get(name);
  if (type === "flag") {
    const isNo = ["0", "free"].includes(word) || rest.join() === "no", isAnswered = isNo || ["1", "yes"].includes(word);
    return [length + isAnswered, { ...is(name, isNo ? "0" : "1"), isYes: !isNo }];
  }
  if (/^[<>]./.test(word ?? "")) return [length + 1, comparisonTerm(name, word)];
  if (name.endsWith("stage") && /^(?:[0-4]|iv|i{1,3})[a-cs]?\d?$/.test(word)) return [length + 1, stageTerm(name, word)];
  const [used, item] = itemIn(name, rest);
  if (used) return [length + used, is(name, item)];
  const isValue = word && !named(rest, COLUMN_NAMES)[0] && !itemIn("site", rest)[0];
  return isValue ? [length + 1, is(name, word)] : [length, filterTerm([name, "is not empty"])];
}

// "KRAS", "KRAS negative" and "BRAF V600E". Without a result, the variant is positive.
function readVariant(words) {
  const variants = columns.get("variants"), [used, variant] = named(words, variants.items.flatMap((item) => {
    const parts = item.split(" ").slice(0, -1);
    return parts.map((_, at) => parts.slice(0, at + 1).join(" ")).map((name) => [name, name]);
  }));
  if (!variant) return null;
  const hasResult = RESULTS.test(words[used] ?? ""), result = hasResult ? words[used] : "positive";
  const holds = variants.where((value) => variants.itemsOf(value).some((item) => item.startsWith(`${variant} `) && item.endsWith(` ${result}`)));
  return [used + hasResult, { words: `${variant} is ${result}`, column: "variants", holds }];
}

function readPlace(words) {
  for (const name of ["site", "laterality"]) {
    const [used, item] = itemIn(name, words);
    if (used) return [used, is(name, item)];
  }
  return /^(?:cancer|tumou?r)s?$/.test(words[0]) ? [1, { ...filterTerm(["tumor", "is not empty"]), words: "has a tumour", column: null }] : null;
}

// "T2" is pT2, ypT2a or cT2, and "pT2" only the first two.
function readCategory([word]) {
  const [, prefix, letter, level] = /^([ycpr]*)([tnm])((?:[0-4]|is|a)[a-z]*\d?)$/.exec(word) ?? [];
  if (!letter || !/\d|^t(?:is|a)$/.test(letter + level)) return null;
  const pattern = new RegExp(`${prefix}${letter}${level}`, "i");
  const tests = TNM.filter((name) => name[1] === letter.toUpperCase()).map((name) => columns.get(name).where((value) => pattern.test(value)));
  return [1, { words: `${letter.toUpperCase()} category is ${prefix}${letter.toUpperCase()}${level}`, holds: (row) => tests.some((test) => test(row)) }];
}

// Any other word is sought from its start. "Small cell" is not "non-small cell".
function wordTerm(word) {
  const pattern = new RegExp(`(?<![a-z0-9]|non[- ])${escaped(word)}`, "i");
  const tests = [
    columns.get("patient_id").where((id) => id.toLowerCase().includes(word)),
    ...WORDY.map((name) => columns.get(name).where((value) => pattern.test(name === "treatments" ? value.replace(/ \([^)]*\d\)/g, "") : value))),
  ];
  return { words: `“${word}” in the id, site, histology or treatments`, holds: (row) => tests.some((test) => test(row)) };
}

function readTerm(words) {
  for (const read of [readDenial, readValueAndName, readNameAndValue, readVariant, readPlace, readCategory]) {
    const found = read(words);
    if (found) return found;
  }
  return [1, { ...wordTerm(words[0]), isWord: true }];
}

// In "stage III or IV" the second value belongs to the column of the first.
function readAlternative(first, words) {
  const [used, term] = readTerm(words), isBareValue = term.isWord && first.column && columns.get(first.column).type !== "flag";
  if (!isBareValue) return [used, anyOf([first, term])];
  const [withName, value] = readTerm([first.column.toLowerCase(), ...words]);
  return [withName - 1, anyOf([first, value])];
}

function readTerms(text) {
  const terms = [];
  for (let words = wordsOf(SPELLINGS.reduce((spelt, [from, to]) => spelt.replace(from, to), text.toLowerCase())); words.length; ) {
    const isAlternative = words[0] === "or" && terms.length > 0 && words.length > 1;
    const [used, term] = isAlternative ? readAlternative(terms.pop(), words.slice(1)) : readTerm(words);
    terms.push(term);
    words = words.slice(used + isAlternative);
  }
  return terms;
}

// One or more patients' ids find those patients. A quoted phrase is sought whole, unless all of it names values of columns.
function searchTerms(search) {
  const ids = new Set(stemsById.has(search.trim()) ? [search.trim()] : search.split(/[\s,;]+/).filter(Boolean));
  if (ids.size && [...ids].every((id) => stemsById.has(id))) {
    return [{ words: `the id of ${counted(ids.size, "patient")}`, holds: columns.get("patient_id").where((id) => ids.has(id)) }];
  }
  return search.split(/["“”]/).flatMap((part, at) => {
    const terms = readTerms(part);
    return at % 2 && terms.length > 1 && terms.some((term) => term.isWord) ? [wordTerm(part.trim().toLowerCase())] : terms;
  });
}
