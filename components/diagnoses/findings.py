"""What the pipeline has found in a note, arranged so that it can be looked up by place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import Generic, NamedTuple, Protocol, TypeVar

from ocpipe.components.diagnoses.words import Words
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.layout import layout_of
from ocpipe.pipeline.lexicon import Meaning, Meanings, Organ, Site
from ocpipe.pipeline.sides import SIDE_WORDS
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import ctakes, own

NODE = "lymph node"
_SIDE = re.compile(rf"\b(?:{'|'.join(sorted(SIDE_WORDS, key=len, reverse=True))}|both)\b")
_SPELT_OUT = ("left", "right", "bilateral")
_BOTH_SIDES = re.compile(r" ?(?:and|&|/) ?(?:left|right)\b")
# What stands between an organ and its side in "breast, left" and "breast (left)".
_BEFORE_SIDE = re.compile(r"[ .]*[,(:\-][ .]*")
_PUNCTUATION = re.compile(r"[;:]| - |-[.\n]")
_SIDE_REACH = 45
# Another tool's "sentence" may be a whole note.
_SENTENCE_REACH = 600


class Spanned(Protocol):
    @property
    def begin(self) -> int: ...
    @property
    def end(self) -> int: ...


Item = TypeVar("Item", bound=Spanned)


class Spans(Generic[Item]):
    """Items in the order in which they begin."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.all = items
        self._begins = list(map(attrgetter("begin"), items))

    def within(self, begin: int, end: int) -> Sequence[Item]:
        """Those that begin in a span."""
        return self.all[bisect_left(self._begins, begin) : bisect_left(self._begins, end)]

    def overlapping(self, begin: int, end: int) -> list[Item]:
        """Those that overlap a span. Items are taken to be short, as mentions are."""
        return [item for item in self.within(begin - 100, end) if item.end > begin]

    def around(self, offset: int) -> tuple[Item | None, Item | None]:
        """The last one that begins at or before an offset, and the next."""
        index = bisect_right(self._begins, offset)
        return self.all[index - 1] if index else None, self.all[index] if index < len(self.all) else None

    def at(self, offset: int) -> Item | None:
        index = bisect_right(self._begins, offset) - 1
        return self.all[index] if index >= 0 and offset < self.all[index].end else None


class Concept(NamedTuple):
    """A mention with its meaning."""

    begin: int
    end: int
    meaning: Meaning
    mention: Annotation


class Place(NamedTuple):
    """A mention that names an organ or a part of one. Its `category` tells "kidney" from "nephrectomy"."""

    begin: int
    end: int
    site: Site
    organ: Organ
    category: str


class Side(NamedTuple):
    begin: int
    end: int
    name: str


class Findings:
    """`low` is the note in lower case, at its own offsets. Each list is made when it is first asked for."""

    def __init__(self, document: Document, words: Words) -> None:
        self.document = document
        self.words = words
        self.layout = layout_of(document)
        self.low = self.layout.spaced.lower()
        self.meanings = Meanings.of_document(document)

    @cached_property
    def concepts(self) -> Spans[Concept]:
        """The mentions of tumours, sites and body regions, and of whatever else implies a site."""
        concepts = []
        for mention, meaning in self.meanings.of_annotations(self.document.mentions()):
            if meaning.site or meaning.histology or meaning.is_body_region or meaning.category == "cancer":
                concepts.append(Concept(mention.begin, mention.end, meaning, mention))
        return Spans(concepts)

    @cached_property
    def places(self) -> Spans[Place]:
        return Spans(
            [
                Place(begin, end, meaning.site, meaning.site.organ, meaning.category)
                for begin, end, meaning, _ in self.concepts.all
                if meaning.site and meaning.category != "cancer"
            ]
        )

    @cached_property
    def events(self) -> Spans[Annotation]:
        return Spans(self.document.select(own.EVENT))

    @cached_property
    def frames(self) -> Spans[Annotation]:
        return Spans(self.document.select(own.FRAME))

    @cached_property
    def values(self) -> list[Annotation]:
        return self.document.select(own.VALUE)

    @cached_property
    def value_spans(self) -> Spans[Annotation]:
        return Spans(self.values)

    @cached_property
    def parts(self) -> Spans[Annotation]:
        return Spans(self.document.select(own.SPECIMEN_PART))

    @cached_property
    def sections(self) -> Spans[Annotation]:
        return Spans(self.document.sections())

    @cached_property
    def is_pathology(self) -> bool:
        return any(kind.kind == own.PATHOLOGY for kind in self.document.select(own.NOTE_KIND))

    @cached_property
    def _sentences(self) -> Spans[Annotation]:
        return Spans(self.document.select(ctakes.SENTENCE))

    def sentence(self, offset: int) -> Span:
        sentence = self._sentences.at(offset)
        if sentence is None:
            return offset, offset + 1
        return max(sentence.begin, offset - _SENTENCE_REACH), min(sentence.end, offset + _SENTENCE_REACH)

    def section(self, offset: int) -> str | None:
        section = self.sections.at(offset)
        return section.id if section else None

    def is_one_phrase(self, begin: int, end: int, most_words: int) -> bool:
        """Whether the text between two things holds only a few modifiers, as in "left [upper outer] breast"."""
        if end - begin > 14 * most_words + 4:
            return False
        gap = self.low[begin:end]
        return len(gap.split()) <= most_words and not (
            _PUNCTUATION.search(gap) or self.words["phrase_ends"].search(gap)
        )

    def sides_in(self, begin: int, end: int) -> list[Side]:
        """A short form such as "R" or "RT", and "both", is a side only directly before an organ or a cancer."""
        sides: list[Side] = []
        for word in _SIDE.finditer(self.low, max(begin, 0), end):
            first, last = word.span()
            if sides and first < sides[-1].end:
                continue
            if both := _BOTH_SIDES.match(self.low, last):
                sides.append(Side(first, both.end(), "bilateral"))
            elif word[0] in _SPELT_OUT or self._precedes_concept(word[0], last):
                sides.append(Side(first, last, SIDE_WORDS.get(word[0], "bilateral")))
        return sides

    def side_of(self, place: Place) -> Side | None:
        """The side in "left upper lobe", "RUL", "left radical nephrectomy" or "breast, left"."""
        if place.site.side:
            return Side(place.begin, place.end, place.site.side)
        for side in reversed(self.sides_in(place.begin - _SIDE_REACH, place.end)):
            between = self.low[side.end : place.begin]
            if side.end > place.begin or ("," not in between and self.is_one_phrase(side.end, place.begin, 4)):
                return side
        gap = _BEFORE_SIDE.match(self.low, place.end)
        after = self.sides_in(gap.end(), gap.end() + 20) if gap else []
        if not (gap and after and after[0].begin == gap.end()):
            return None
        # In "breast, left axilla" the side is the next organ's.
        return None if self.places.within(after[0].end, after[0].end + 2) and "," in gap[0] else after[0]

    def side_of_passage(self, offset: int) -> Side | None:
        """In a report on both sides, the one that was last named in this section, or else is named next."""
        section = self.sections.at(offset)
        before, after = self._sides_of_both.around(offset)
        near = (side for side in (before, after) if side and section and section.begin <= side.begin < section.end)
        return next(near, None)

    @cached_property
    def _sides_of_both(self) -> Spans[Side]:
        if not {"left", "right"} <= {part.side for part in self.parts.all}:
            return Spans([])
        sides = (value for value in self.values if value.kind == "laterality" and value.value != "bilateral")
        return Spans([Side(value.begin, value.end, value.value) for value in sides])

    def _precedes_concept(self, word: str, end: int) -> bool:
        gap = ". " if len(word) == 2 and self.low.startswith(". ", end) else " "
        return self.low.startswith(gap, end) and bool(self.concepts.within(end + len(gap), end + len(gap) + 1))
