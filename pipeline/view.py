"""The text that annotators read: a note with the marks of its export mended, and the way back to its own offsets."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem.declaration import ANNOTATION


class _Edit(NamedTuple):
    begin: int
    end: int
    replacement: str


# A line break as HL7, JSON, Excel, XML, HTML, RTF, mail or a URL escapes it, by a sign that such a note must hold.
_ESCAPED_BREAKS = {
    "\\": re.compile(
        r"""\\(?: (?:E\\)?\.(?:br|ce|sp\d?)\\(?:E\\)? | X0[Dd](?:0[Aa]|\\\\X0[Aa])?\\ | X0[Aa]\\
                | u000[dD](?:\\u000[aA])? | u000[aA] | (?:015\\)?012(?=[A-Z][a-z])
                | x0[dD](?:\\x0[aA])? | x0[aA]
                | \\?r\\{1,2}n | \\?n(?=[A-Z\-\s]|\\+n)
                | (?:par|line)(?:[ ]|\r?\n|(?=\\)) )""",
        re.VERBOSE,
    ),
    "_x000": re.compile(r"_x000(?:D_(?:\r?\n|_x000A_)?|A_)", re.IGNORECASE),
    "&": re.compile(r"&(?:#(?:0?13|x0?D);(?:&#(?:0?10|x0?A);|\n)?|#(?:0?10|x0?A);|lt;br ?/?&gt;\n?)", re.IGNORECASE),
    "<": re.compile(r"<(?:br ?/?|/?(?:p|div|li|tr)|cr><lf|cr|lf|crlf)>(?:\r?\n)?", re.IGNORECASE),
    "%0": re.compile(r"%0D%0A|%0A"),
    "␊": re.compile("␍?␊\n?"),
    "↵": re.compile("↵\n?"),
    "[CR": re.compile(r"\[CR(?:\]\[)?LF\]"),
    "=0": re.compile("=0D=0A"),
    "^M": re.compile(r"\^M(?:\^J|\n|(?=[A-Z][A-Za-z]|\^M))"),
}
# These stand for line breaks only in a note that has none. A tilde before a number means "about".
_STAND_IN_BREAKS = {
    "\\": re.compile(r"\\{1,2}[nr]"),
    "~": re.compile(r"~(?:(?<![\s(=]~)(?!\d+(?:\.\d+)? ?(?:%|[cm]m\b))|(?! ?[\d.]))"),
    "¶": re.compile("¶"),
}
# The second half of a word that was broken at a line's end: "nega-⏎tive". That of "node-⏎negative" is a word itself.
_BROKEN_WORD = re.compile(
    r"""-(?<=[A-Za-z]{2}-)[ ]?\r?\n[ ]{0,12}
    (?=(?i:[ai]?tive|[gs][ai]tive|(?:(?:en)?ti|p?li|i)?fied|sent|volved|(?:(?:fer)?en)?tiated|ated|i?dence|out|gins?
        |(?:va)?si(?:on|ve)|(?:cep)?tors?|mou?rs?|cular|ral|gen|terone)\b)""",
    re.VERBOSE,
)
_ENTITY = re.compile(r"&(?:amp;)*(?:[a-zA-Z]{2,6}\d{0,2}|#\d{2,5}|#x[\da-fA-F]{2,4});")
_TYPE_STYLE = re.compile(r"</?(?:b|i|u|em|strong)>", re.IGNORECASE)
_HL7_ESCAPES = {"\\T\\": "&", "\\F\\": "|", "\\S\\": "^", "\\R\\": "~", "\\H\\": "", "\\N\\": "", "\\t": "\t"}
_HL7_ESCAPE = re.compile(r"\\(?:[TFSRHN]\\|t(?![a-z])|(?<=\w\w:\\)t|t(?=pos|neg))")
_SPELT_OUT = {"œ": "oe", "Œ": "Oe", "½": " 1/2", "¼": " 1/4", "¾": " 3/4", "·": ".", "∙": ".", "‐": "-", "‑": "-"}
_INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"
# Ligatures, Roman numerals, full-width, raised and lowered signs, and odd spaces. A PDF may put a space after "ﬁ".
_ODD_CHARACTER = re.compile(
    rf"""[\ufb00-\ufb06\u2160-\u217f\uff01-\uff5e㎜㎝⁺⁻₀-₉\xa0\u2002-\u200a\u202f\u3000œŒ½¼¾‐‑·∙{_INVISIBLE}]
    (?: (?<![·∙{_INVISIBLE}]) | (?<=\d[·∙])(?=\d) | (?<=\w[{_INVISIBLE}])(?=\w) )
    (?:(?<=[ﬁﬂﬃﬄ])[ ](?=[a-z]))?""",
    re.VERBOSE,
)
# A space that a PDF put before a ligature with which no word begins so: "identi ﬁed", "in ﬁltrating", "e ﬀusion".
_SPLIT_AT_LIGATURE = re.compile(r" (?:[ﬀﬃﬄ]|ﬁ(?:e[ds]\b|c(?!t))|(?<=\bin )(?:ﬁltr|ﬂam)|(?<=\bde )ﬁ|(?<=\bcon )[ﬁﬂ])")
_QUESTION_MARK = re.compile(rb"\?")
# The mark of a footer, which has a line of its own: "Page 1 of 2  DOE, JANE", "(continued on next page)", "- 2 -".
_PAGE_MARKS = [
    re.compile(r"g(?:e(?<=[Pp]age)|(?<=Pg)\.?)[ :]*\d{1,3}\b"),
    re.compile(r"PAGE[ :]*\d{1,3}\b"),
    re.compile(r"ont(?:inued|'?d)(?: ?[)\]*>\-]| (?i:on|from|overleaf)\b|\.\.\.)"),
    re.compile(r"CONTINUED(?: ?[)\]*>\-]| (?:ON|FROM|OVERLEAF)\b|\.\.\.)"),
    re.compile("\f"),
]
_PAGE_NUMBER = re.compile(
    r"\n[ \t]*+(?P<number>- ?\d\d? ?-|[Pp]\. ?\d\d?(?: of \d\d?)?|\d(?: of |/)\d(?=\s*\n\s*\n\s*[a-z]))(?= *\r?\n)"
)
_BARE_FOOTER = re.compile(
    r"[\W_]*+(?:(?:page|pg?|continued|cont'?d|on|from|next|previous|overleaf|end|of|the|report|\d++)[\W_]*+)*",
    re.IGNORECASE,
).fullmatch
_LETTERHEAD = re.compile(
    r"\b(?:(?:mrn|dob|d\.o\.b|accession|printed|nhs|hospital|laboratory|department|confidential)\b|case ?(?:#|no\b)"
    r"|(?:patient|name|ur)\b[a-z ]{0,6}:|(?:pathology|surgical|radiology) report\b)",
    re.IGNORECASE,
).search
_PERSON = re.compile(r"[A-Z][A-Za-z]+, [A-Z][A-Za-z]+").search
_PROSE = re.compile(r"(?: [a-z]+,?){4}\b").search
_ENDS_OPEN = re.compile(r"(?:[:,]|\b(?:of|for|no|not|the|and|or|with|without|by|in|to|is|are))\Z", re.IGNORECASE).search
_ANSWER = re.compile(r"(?:not \w+|present|absent|negative|positive|yes|no|none)[ .]*(?:[\r\n]|\Z)", re.IGNORECASE).match
_LONGEST_FOOTER = 120
_MOST_FOOTER_LINES = 6
_NEXT_LINE = re.compile(rf"\s++([^\n]{{1,{_LONGEST_FOOTER}}})(?=\n)").match
_NEXT_WORD = re.compile(r"\S").search


class View:
    """`text` is the mended note. Where `shifts` is false, it has the note's own offsets."""

    def __init__(self, note: str) -> None:
        text = _with_line_breaks(note)
        edits = [edit for edit in sorted(_misspelt_characters(text)) if edit.replacement != text[edit.begin : edit.end]]
        self._in_note = [_Edit(0, 0, "")]  # the edits that change the length
        self._in_view = [_Edit(0, 0, "")]  # the same, at their offsets in the view
        pieces, done, shift = [], 0, 0
        for edit in edits:
            pieces += [text[done : edit.begin], edit.replacement]
            done = edit.end
            if growth := len(edit.replacement) - (edit.end - edit.begin):
                self._in_note.append(edit)
                self._in_view.append(edit._replace(begin=edit.begin + shift, end=edit.end + shift + growth))
                shift += growth
        self.text = _without_footers("".join([*pieces, text[done:]]))
        self.shifts = len(self._in_note) > 1

    def in_note(self, begin: int, end: int) -> Span:
        """The span of the note that a span of the view shows."""
        return _moved(begin, end, self._in_view, self._in_note)

    def from_note(self, begin: int, end: int) -> Span:
        """The span of the view that shows a span of the note."""
        return _moved(begin, end, self._in_note, self._in_view)


@contextmanager
def viewed(documents: Sequence[Document]) -> Iterator[None]:
    """Inside this block, each document has its view as its text, and its annotations have the view's offsets."""
    with ExitStack() as stack:
        for document in documents:
            if (view := View(document.text)).text != document.text:
                stack.enter_context(_showing(document, view))
        yield


@contextmanager
def _showing(document: Document, view: View) -> Iterator[None]:
    note, document.text = document.text, view.text
    earlier = [(each, each.begin, each.end) for each in document.select(ANNOTATION)] if view.shifts else []
    for annotation, begin, end in earlier:
        annotation.begin, annotation.end = view.from_note(begin, end)
    document.cache.clear()
    try:
        yield
    finally:
        document.text = note
        document.cache.clear()
        for annotation in document.select(ANNOTATION) if view.shifts else ():
            annotation.begin, annotation.end = view.in_note(annotation.begin, annotation.end)
        for annotation, begin, end in earlier:
            annotation.begin, annotation.end = begin, end


def _moved(begin: int, end: int, source: list[_Edit], target: list[_Edit]) -> Span:
    """A span that cuts into an edit grows to hold all of it."""
    first = bisect_right(source, begin, key=lambda edit: edit.begin) - 1
    last = max(0, bisect_right(source, end - 1, key=lambda edit: edit.begin) - 1)
    new_begin = target[first].begin if begin < source[first].end else target[first].end + begin - source[first].end
    new_end = target[last].end + max(0, end - source[last].end)
    return new_begin, max(new_begin, new_end)


def _with_line_breaks(text: str) -> str:
    """The text at the same length, with a line break and spaces for each escaped one."""
    body = text.rstrip()
    stand_ins = {} if "\n" in body or "\r" in body else _STAND_IN_BREAKS
    for sign, pattern in (*_ESCAPED_BREAKS.items(), *stand_ins.items()):
        if sign[0] in text and sign in text and (sign != "~" or len(pattern.findall(text)) * 2 > text.count("~")):
            text = pattern.sub(lambda escape: "\n".rjust(len(escape[0])), text)
    return text


def _misspelt_characters(text: str) -> Iterator[_Edit]:
    if "&" in text:
        for entity in _ENTITY.finditer(text):
            meant = html.unescape(re.sub("&(?:amp;)+(?=.)", "&", entity[0]))
            if len(meant) == 1:
                yield _Edit(*entity.span(), _plain(meant) if _ODD_CHARACTER.match(meant) else meant)
    if "\\" in text:
        yield from (_Edit(*escape.span(), _HL7_ESCAPES[escape[0]]) for escape in _HL7_ESCAPE.finditer(text))
    if "<" in text:
        yield from (_Edit(*tag.span(), "") for tag in _TYPE_STYLE.finditer(text))
    if "-" in text:
        yield from (_Edit(*broken.span(), "") for broken in _BROKEN_WORD.finditer(text))
    if not text.isascii():
        # Finding the "?" that stands for each character outside ASCII is far quicker than scanning for a set.
        for other in _QUESTION_MARK.finditer(text.encode("ascii", "replace")):
            if odd := _ODD_CHARACTER.match(text, other.start()):
                yield _Edit(*odd.span(), _plain(odd[0][0]))
                if (
                    odd.start() > 1
                    and text[odd.start() - 2].isascii()
                    and _SPLIT_AT_LIGATURE.match(text, odd.start() - 1)
                ):
                    yield _Edit(odd.start() - 1, odd.start(), "")


def _plain(character: str) -> str:
    return "" if character in _INVISIBLE else _SPELT_OUT.get(character) or unicodedata.normalize("NFKC", character)


def _without_footers(text: str) -> str:
    """The text at the same length, with one line break and spaces for each footer that interrupts a sentence."""
    if "\n" not in text:
        return text
    pieces, done = [], 0
    marks = [found.start() for pattern in _PAGE_MARKS for found in pattern.finditer(text)]
    for mark in sorted([*marks, *(found.start("number") for found in _PAGE_NUMBER.finditer(text))]):
        if mark >= done and (footer := _footer_around(text, mark, done)):
            begin, end = footer
            if text[end].islower() or _ANSWER(text, end) or _ENDS_OPEN(text, max(0, begin - 9), begin):
                pieces += [text[done:begin], "\n".rjust(end - begin)]
                done = end
    return "".join([*pieces, text[done:]])


def _is_footer(line: str, holds_mark: bool) -> bool:
    """Whether a line belongs to a footer. A number on a line without the footer's mark may be a field's answer."""
    if _BARE_FOOTER(line):
        return holds_mark or "age" in line.lower() or not any(map(str.isalnum, line))
    return not (line[0].islower() or _PROSE(line)) and bool(_LETTERHEAD(line) or (holds_mark and _PERSON(line)))


def _footer_around(text: str, position: int, floor: int) -> Span | None:
    """From the last word before a footer to the first after it. The next page's header counts as part of it."""
    start = text.rfind("\n", max(0, position - _LONGEST_FOOTER), position)
    if start < floor:
        return None
    end = start
    for _ in range(_MOST_FOOTER_LINES):
        line = _NEXT_LINE(text, end)
        if not line or not _is_footer(line[1], holds_mark=line.start() <= position < line.end()):
            break
        end = line.end()
    following = _NEXT_WORD(text, end)
    if not following or (end <= position and not (text[position] == "\f" and following.start() > position)):
        return None
    return floor + len(text[floor:start].rstrip()), following.start()
