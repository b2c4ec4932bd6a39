"""A note laid out for parsers: plain characters, a line for each sentence, and no unticked options."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ocpipe.pipeline.anchors import Anchors, find_anchors
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.sentences import sentences_of, split_sentences
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.tick_boxes import blank_unticked

_LOOKALIKES = tuple(zip("–—−‒‐‑×✕✖≥≤\xa0’“”Ⅰ¦│┃║•…‹›", '------xxx>< \'""I||||-:<>', strict=True))
_LEADERS = {"...": re.compile(r"\.\.\.+"), "____": re.compile("____+")}
_EMPHASIS = re.compile(r"\*(?:\*|(?<!\w\*)(?=[A-Za-z])|(?<=[A-Za-z]\*)(?! ?\d)|(?=:))")
_UNDERLINED = re.compile(r"__(?<![\w]__)([A-Za-z][\w \-:]{0,40}?)__(?!\w)")
# What de-identification leaves of a name or a number: "[**Last Name (STitle) 2010**]". It keeps dates, as "[**2145**]".
_PLACEHOLDER = re.compile(r"\[\*\*(?![\d\-/]+\*\*\])[^\[\]]{1,80}\*\*\]")
# What a CAP form prints between a question and its answer: "Exact number (specify):", "Specify percentage:".
_PROMPT = re.compile(
    r"Exact (?:number|distance|size|percentage)(?: \(specify\)|(?=:))|\([Ss]pecify\)"
    r"|Specify(?: (?:number|percentage))?(?= ?#?:)"
)
# A scanner splits 2.5 into "2 .5", or into "2. 5", which is one number only where a length is expected.
_SPLIT_DECIMAL = re.compile(
    r"""\.(?: (?<=\d[ ]\.)(?P<parted>\d+)
        | (?<=\d\.)(?:(?<=[:(x]\d\.)|(?<=[:x][ ]\d\.)|(?<=(?:of|ng|es)[ ]\d\.))[ ](?P<stopped>\d)
          (?=[ ]?(?:[cm]m|x)) )""",
    re.VERBOSE | re.IGNORECASE,
)
_STOP = re.compile(r"\.(?![^ \n])(?!(?<=\bno\.) of )")  # not that of "no. of nodes"
_SPACES = re.compile("  +")
# Up to here a stop belongs to the sentence's number or letter: "12. Liver".
_ENUMERATOR_LENGTH = 3


class Layout:
    """The note as `cased` and as `low`, both in ASCII and with single spaces.

    `cased` keeps the note's letter case and punctuation. In `low`, a line break ends each sentence, wrapped lines are
    joined, false stops are gone, and a colon stands for a bar. The two share their offsets, and `in_note` turns these
    into the note's own. `spaced` is the note in ASCII with its own offsets, tabs and runs of spaces.
    """

    def __init__(self, text: str, sentences: Sequence[Span] | None = None) -> None:
        self.spaced = _plain(text)
        cased = self.spaced.replace("\t", " ")
        low = _unwrapped(cased.lower().replace("|", ":"), split_sentences(text) if sentences is None else sentences)
        gaps = [gap.span() for gap in _SPACES.finditer(low)]
        kept = list(zip([0, *(end for _, end in gaps)], [*(begin + 1 for begin, _ in gaps), len(low)], strict=True))
        self.low = "".join([low[begin:end] for begin, end in kept])
        self.cased = "".join([cased[begin:end] for begin, end in kept])
        self._note_starts = [begin for begin, _ in kept]
        self._own_starts = list(accumulate([end - begin for begin, end in kept[:-1]], initial=0))
        self._anchored: dict[int, list[int]] = {}

    def in_note(self, position: int) -> int:
        piece = bisect_right(self._own_starts, position) - 1
        return self._note_starts[piece] + position - self._own_starts[piece]

    def span_in_note(self, begin: int, end: int) -> Span:
        piece = bisect_right(self._own_starts, begin) - 1
        shift = self._note_starts[piece] - self._own_starts[piece]
        is_one_piece = piece + 1 == len(self._own_starts) or end <= self._own_starts[piece + 1]
        return begin + shift, end + shift if is_one_piece else self.in_note(end - 1) + 1

    def from_note(self, position: int) -> int:
        piece = bisect_right(self._note_starts, position) - 1
        limit = self._own_starts[piece + 1] if piece + 1 < len(self._own_starts) else len(self.low)
        return min(limit, self._own_starts[piece] + position - self._note_starts[piece])

    def written(self, begin: int, end: int) -> str:
        """A stretch of the layout with the note's own spaces and line breaks."""
        return self.spaced[self.in_note(max(0, begin)) : self.in_note(end)]

    def starts(self, anchors: Anchors) -> list[int]:
        """Where the anchors begin, in order. The list is shared, so it must not be changed."""
        if anchors.number not in self._anchored:
            self._anchored = find_anchors(self.low)
        return self._anchored[anchors.number]

    def clause_start(self, position: int, reach: int) -> int:
        """Where the sentence begins, but at most `reach` characters before `position`."""
        floor = position - reach if position > reach else 0
        return self.low.rfind("\n", floor, position) + 1 or floor

    def clause_before(self, start: int, reach: int) -> int:
        """Where the sentence begins that precedes the one which begins at `start`."""
        floor = max(0, start - reach)
        return self.clause_start(floor + len(self.low[floor:start].rstrip()), reach)

    def clause_end(self, position: int, reach: int) -> int:
        """Where the sentence ends, but at most `reach` characters after `position`."""
        end = self.low.find("\n", position, position + reach)
        return end if end >= 0 else min(len(self.low), position + reach)

    def before(self, pattern: re.Pattern[str], position: int, reach: int) -> re.Match[str] | None:
        """Searches the `reach` characters that end at `position`, where the pattern's `\\Z` matches."""
        return pattern.search(self.low, position - reach if position > reach else 0, position)


def layout_of(document: Document) -> Layout:
    """The document's layout, made once."""
    if "layout" not in document.cache:
        document.cache["layout"] = Layout(document.text, sentences_of(document))
    layout: Layout = document.cache["layout"]
    return layout


def _plain(text: str) -> str:
    """The text in ASCII at the same length, without unticked options, prompts, placeholders and bold type."""
    text = blank_unticked(text)
    if not text.isascii():
        for lookalike, plain in _LOOKALIKES:
            text = text.replace(lookalike, plain)
        text = text.encode("ascii", "replace").decode()
    for sign, leader in _LEADERS.items():
        if sign[0] in text and sign in text:  # One character is found far more quickly than several.
            text = leader.sub(lambda found: ":".ljust(len(found[0])), text)
    if "pecify" in text or "Exact " in text:
        text = _PROMPT.sub(lambda prompt: " " * len(prompt[0]), text)
    if "*" in text:
        text = _PLACEHOLDER.sub(lambda placeholder: "[?]".ljust(len(placeholder[0])), text)
        text = _EMPHASIS.sub(lambda stars: " " * len(stars[0]), text)
    if "_" in text:
        text = _UNDERLINED.sub(lambda words: f"  {words[1]}  ", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n ").replace("\r", "\n")
    return _with_whole_decimals(text)


def _with_whole_decimals(text: str) -> str:
    pieces, done = [], 0
    for split in _SPLIT_DECIMAL.finditer(text):
        pieces += [text[done : split.start() - bool(split["parted"])], f".{split['parted'] or split['stopped']} "]
        done = split.end()
    return "".join([*pieces, text[done:]])


def _unwrapped(low: str, sentences: Sequence[Span]) -> str:
    """The text at the same length, with a line break where a sentence ends, and a space where it only seems to."""
    broken = _STOP.sub("\n", low)
    pieces, done = [], 0
    for begin, end in sentences:
        inside = broken[begin + _ENUMERATOR_LENGTH : end - 1]
        if "\n" in inside:
            pieces += [broken[done : begin + _ENUMERATOR_LENGTH], inside.replace("\n", " ")]
            done = end - 1
    return "".join([*pieces, broken[done:]])
