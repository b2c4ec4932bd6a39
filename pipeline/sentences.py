"""Where the sentences of a note begin and end.

Only full stops and line breaks are looked at, and the words on either side of each decide (see sentence_words.yaml).
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.yaml_files import read_yaml
from ocpipe.typesystem import own

MAX_SENTENCE_LENGTH = 2000  # characters; a longer run of text is cut at a space
WRAPPED_LINE_LENGTH = 45  # a shorter line was ended by its writer, not by the page

_LISTED = read_yaml(Path(__file__).with_name("sentence_words.yaml"))
_WORDS = {kind: frozenset(words.split()) for kind, words in _LISTED.items()}
_TITLES, _ABBREVIATIONS, _NUMBERED = _WORDS["titles"], _WORDS["abbreviations"], _WORDS["numbered"]
_LINKING, _MODIFIERS, _CONTINUING = _WORDS["linking"], _WORDS["modifiers"], _WORDS["continuing"]
_OPENING, _CLOSING = _WORDS["opening"], _WORDS["closing"]
_EPONYMS = tuple(_WORDS["eponyms"])

_OPEN_ENDINGS = frozenset(word[-5:] for word in _LINKING | _TITLES)

_LINE_BREAKS = "\n\r\x0b\x0c\x85\u2028\u2029"
# A stop without a space after it: "mass.The", "mass .A", "SEEN.MARGINS"
_UNSPACED = r"(?<=[a-z)]{2}\.)(?=[A-Z][a-z]) | (?<=\S[ ]\.)(?=[A-Z][A-Za-z ]) | (?<=[A-Z]{4}\.)(?=[A-Z]{2}|[A-Z]\.)"
# A place where a sentence may end. The pattern starts with one set of characters, which `re` scans for quickly.
_CANDIDATE = re.compile(
    rf"""[.!?{_LINE_BREAKS}]
    (?: (?<=[.!?]) (?P<closers>["'”’)\]]{{0,3}}) (?: (?=\s) | {_UNSPACED} )
      | (?<![.!?]) (?<!\t\r) )  # some PDFs part their words with a tab and a CR
    (?P<gap>\s*+)
    (?=(?P<word>\S[^\s.,;:]{{0,20}}))""",
    re.VERBOSE,
)
_ENUMERATOR = r"(?:\d{1,2}|\d-\d|[A-Za-z]\d?|[IVX]{2,4}|[ivx]{2,4})"  # 12, 1-3, B, B2, IV
_IS_ENUMERATOR = re.compile(_ENUMERATOR).fullmatch
# "- pain", "-no fever", "2. Liver", "3.Liver", "(B) Liver", "#1 Anemia"
_STARTS_ITEM = re.compile(rf"[-–—*•·▪●◦>]+(?!\d)|\(?{_ENUMERATOR}(?:\)\s|\.(?:\s|[A-Z][A-Za-z]))|#\d|\[[ xX]?\]").match
# "Perineural invasion:", but not "10:30"
_STARTS_FIELD = re.compile(r"[A-Za-z][^\n\r.:,;]{0,45}+:(?!\d\d)").match
_ANSWERS = (
    "identified",
    "present",
    "seen",
    "absent",
    "none",
    "nil",
    "no",
    "yes",
    "negative",
    "positive",
    "indeterminate",
)
_ANSWER_STARTS = frozenset(map(str.title, (*_ANSWERS, "not", "involved", "uninvolved", "cannot")))
# A form's answer, below its question: "Not identified", "Uninvolved by carcinoma", "1.2 cm"
_STARTS_ANSWER = re.compile(
    rf"""(?:not[ ])? (?:{"|".join(_ANSWERS)}) [ \t]*+ (?:\.(?![ ]of[ ])|[\r\n]|$)
      | (?:un)?involved[ ]by | cannot[ ]be | [\d.]{{1,5}} [ ]? (?:[cm]m\b|x[ \d]|\+)""",
    re.VERBOSE | re.IGNORECASE,
).match
# The line that names a specimen, above its finding: "KIDNEY, LEFT, PARTIAL NEPHRECTOMY"
_NAMES_SPECIMEN = re.compile(r"ectomy|biopsy|biopsies|excision|resection|dissection").search
# "BIOPSY -" and "well-", but not a rule or the minus of "HER2-" or "ER-"
_ENDS_IN_DASH = re.compile(r"(?:[^-]*[a-z)]{3})?[-\xad]").fullmatch
_BEFORE_INITIAL = ("Dr.", "Dr", "Mr.", "Mrs.", "Ms.")
# A stop that no writer would put: "evidence of. metastasis", "firm,. white", "portion. of lung"
_FALSE_STOP = re.compile(
    r"\. (?:(?<=,\. )|(?<= (?:of|OF|or)\. )|(?<= (?:the|THE|and|AND)\. )|(?<=[a-z]{4}\. )(?:of|and|with|is|are) )"
)
_CHARACTERS_PER_FALSE_STOP = 5000
_HAS_WORD = re.compile(r"[^\W_]").search


def sentences_of(document: Document) -> list[Span]:
    """The sentences of a document, split once. None crosses the edge of a section."""
    if "sentences" not in document.cache:
        document.cache["sentences"] = _split_parts(document.text, _parts(document))
    sentences: list[Span] = document.cache["sentences"]
    return sentences


def split_sentences(text: str, begin: int = 0, end: int | None = None) -> list[Span]:
    """The (begin, end) of each sentence of `text[begin:end]`, as offsets into `text`, without outer white space."""
    return _split_parts(text, [(begin, len(text) if end is None else end)])


def _parts(document: Document) -> list[Span]:
    """The text cut at its sections, less the known headings. An unseen one may be a form's question, so it stays."""
    cuts = {0, len(document.text)}
    left_out = set()
    headed = set()
    for heading in document.select(own.HEADING):
        cuts.add(heading.begin)
        if segment := heading.segment:
            headed.add(id(segment))
            if segment.id != "other":
                cuts.add(segment.begin)
                left_out.add((heading.begin, segment.begin))
    for segment in document.sections():
        if id(segment) not in headed:
            cuts.update((segment.begin, segment.end))
    return [part for part in pairwise(sorted(cuts)) if part not in left_out]


def _split_parts(text: str, parts: list[Span]) -> list[Span]:
    """Returns the sentences of each part, such as its sections. No sentence crosses the edge of a part."""
    scanned = len(_FALSE_STOP.findall(text)) * _CHARACTERS_PER_FALSE_STOP > len(text)
    sentences: list[Span] = []
    for part_begin, part_end in parts:
        for begin, end in _spans(text, part_begin, part_end, scanned):
            if end - begin > MAX_SENTENCE_LENGTH:
                sentences += _cut(text, begin, end)
            elif text[begin].isalnum() or _HAS_WORD(text, begin, end):
                sentences.append((begin, end))
    return sentences


def _spans(text: str, begin: int, end: int, scanned: bool) -> Iterator[Span]:
    begin, end = _trim(text, begin, end)
    line_begin = begin
    for match in _CANDIDATE.finditer(text, begin, end):
        closers, gap, word = match.groups()
        mark, following = match.span()
        if closers is None:
            line = text[line_begin:mark].rstrip()
            if _line_ends_sentence(text, begin, line, text[mark:following], word, following):
                yield begin, line_begin + len(line)
                begin = following
            line_begin = following
            continue
        tight = gap == " "
        if scanned and tight and len(word) > 1 and word[:2].islower():
            continue
        # Most stops follow a plain word and precede a capitalised one, which needs no closer look.
        ending = text[mark - 5 : mark]
        is_plain = ending.isalpha() and ending.islower() and ending not in _OPEN_ENDINGS and word.istitle()
        if (is_plain and word not in _ANSWER_STARTS) or _stop_ends_sentence(
            text, begin, mark, word, following, tight, scanned
        ):
            yield begin, following - len(gap)
            begin = following
        if not tight and ("\n" in gap or "\r" in gap):
            line_begin = following
    if begin < end:
        yield begin, end


def _stop_ends_sentence(
    text: str, begin: int, stop: int, word: str, following: int, tight: bool, scanned: bool
) -> bool:
    """Tells whether a stop ends its sentence. `word` comes next, at `following`; if `tight`, after one space."""
    words = text[begin if stop - begin < 24 else stop - 24 : stop].rsplit(None, 1)
    if not words or words[-1] == "(" or (text.endswith(("?", ".."), 0, stop + 1) and _STARTS_ANSWER(text, following)):
        return False
    written = words[-1].lstrip("([")
    previous = written.lower()
    if previous in _TITLES or written == "Ms":
        return written == "LT" or text[stop] != "."
    if len(previous) <= 4 and _IS_ENUMERATOR(written):
        if len(words) == 1 or words[0].endswith(_BEFORE_INITIAL):  # "Dr. J. Smith", but "Dr. X. She is well."
            return len(words) > 1 and word.istitle() and word.lower() in _OPENING
        if words[0][-1] == ":" and written in "1Aa":
            return bool(_STARTS_FIELD(text, following))
    if word[0].islower() and not word[1:2].isupper():
        if len(word) == 1 and _STARTS_ITEM(text, following):
            return previous not in _LINKING
        return not (tight and scanned) and _ends_before_lower_case(words, previous, text[stop], word, tight)
    if word[0].isdigit() and previous in _NUMBERED:
        return bool(_STARTS_ITEM(text, following))
    return not tight or _tight_stop_ends_sentence(text, words, written, word, following, scanned)


def _tight_stop_ends_sentence(
    text: str, words: list[str], written: str, word: str, following: int, scanned: bool
) -> bool:
    """Decides on a stop that one space parts from a capital or a number. `written` is the word before it."""
    previous = written.lower()
    capitalised = word[0].isupper() and (word[1:2].islower() or len(word) == 1)
    if previous in _LINKING or previous.endswith((",", ";")):
        is_letter = written in ("A", "X") and not (scanned and word.isupper())  # "hepatitis A", and no article
        if is_letter or (capitalised and word.lower() in _OPENING):
            return not word[0].isdigit()
    elif not scanned:
        return True
    elif _STARTS_ANSWER(text, following):
        return False
    elif capitalised or not _scan_goes_on(words, previous, word):
        return True
    return bool(_STARTS_FIELD(text, following) or _STARTS_ITEM(text, following))


def _ends_before_lower_case(words: list[str], previous: str, stop: str, word: str, tight: bool) -> bool:
    if previous in _LINKING or word in _CONTINUING or previous.endswith(","):
        return False
    if word in _OPENING:
        return True
    abbreviated = previous.lstrip("0123456789.x") in _ABBREVIATIONS or (len(previous) == 1 and previous.isalpha())
    return not (abbreviated or (stop == "?" and tight) or _is_open(words, tight))


def _scan_goes_on(words: list[str], previous: str, word: str) -> bool:
    """Tells whether a scan's sentence goes on before a capital or a number: "INVASIVE DUCTAL. CARCINOMA"."""
    return bool(
        word[0] == "("
        or word.lower() in _CONTINUING
        or (_is_open(words, tight=True) and word.lower() not in _OPENING)
        or _ENDS_IN_DASH(previous)
        or (previous.isdigit() and word[0].isdigit())
    )


def _is_open(words: list[str], tight: bool) -> bool:
    """Tells whether the text ends in a modifier that awaits its noun: "invasive ductal", but not "Side: left"."""
    return tight and words[-1].lower() in _MODIFIERS and not words[0].endswith(":")


def _line_ends_sentence(text: str, begin: int, line: str, gap: str, word: str, following: int) -> bool:
    """Tells whether a line without a stop ends its sentence. `gap` runs from its break to `word`, at `following`."""
    words = line[-24:].rsplit(None, 1)
    previous = words[-1].lower()
    lower_case = word[0].islower() and not word[1:2].isupper()
    is_open = previous in _LINKING or previous[-1] in ",(/"
    if len(gap) > 1 and len(f"{gap}.".splitlines()) > 2:  # an empty line
        return not (lower_case and (is_open or previous[-1] == ":"))
    if previous[-1] in ":;":
        return bool(_STARTS_FIELD(text, following))
    if _ENDS_IN_DASH(previous) or ("," in line and line.isupper() and _NAMES_SPECIMEN(previous)):
        return bool(
            _STARTS_FIELD(text, following) or (word[0].isalnum() and word[0] != "A" and _STARTS_ITEM(text, following))
        )
    if _STARTS_ANSWER(text, following) and not (word[0].isdigit() and line.startswith(("No ", "no ", "NO "))):
        return False
    if _STARTS_ITEM(text, following):
        return True
    if is_open and words[-1] not in "AX":
        return not lower_case and bool(_STARTS_FIELD(text, following))
    wrapped = len(line) >= WRAPPED_LINE_LENGTH
    is_prose = text[begin].isupper() and ":" not in line
    if _STARTS_FIELD(text, following) and not (lower_case and wrapped and is_prose):
        return True
    return _word_starts_sentence(words, word, wrapped, is_prose)


def _word_starts_sentence(words: list[str], word: str, wrapped: bool, is_prose: bool) -> bool:
    """Decides on a line's first `word`, where no layout does. `words` end the line above, which may be `wrapped`."""
    previous = words[-1].lower()
    if word[0].isupper() and word[1:2].islower():
        return not (previous in _MODIFIERS and word.lower().startswith(_EPONYMS))
    if word.lower() in _CONTINUING or word[0] == "(":
        return False
    if word.lower() in _OPENING and not wrapped:
        return True
    if _is_open(words, tight=True):
        return False
    if word[0].islower() and not word[1:2].isupper():
        return not (wrapped or is_prose)
    return not wrapped or previous in _CLOSING or word in ("NO", "THE", "THERE")


def _trim(text: str, begin: int, end: int) -> Span:
    part = text[begin:end].lstrip()
    return end - len(part), end - len(part) + len(part.rstrip())


def _cut(text: str, begin: int, end: int) -> Iterator[Span]:
    """Yields pieces of at most MAX_SENTENCE_LENGTH, so that what works a sentence at a time stays quick."""
    while begin < end:
        limit = begin + MAX_SENTENCE_LENGTH
        cut = end if limit >= end else text.rfind(" ", begin + 1, limit)
        cut = limit if cut < 0 else cut
        if _HAS_WORD(text, begin, cut):
            yield _trim(text, begin, cut)
        begin = cut
