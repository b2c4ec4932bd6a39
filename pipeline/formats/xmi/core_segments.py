"""Segments as cTAKES needs them. Its tokenizer skips any sentence that is not wholly inside one."""

from bisect import bisect_right
from typing import NamedTuple

from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.spans import Span, merged
from ocpipe.typesystem import ctakes, own


class Placed(NamedTuple):
    """A segment with the offsets that it has for cTAKES. Without a `segment`, it is one that only cTAKES gets."""

    segment: Annotation | None
    begin: int
    end: int


def place_segments(document: Document) -> list[Placed]:
    """Returns the segments, each moved as far as is needed to hold the sentences that begin in its section."""
    segments = document.select(ctakes.SEGMENT)
    placed = [Placed(segment, segment.begin, segment.end) for segment in segments]
    sentences = merged((sentence.begin, sentence.end) for sentence in document.select(ctakes.SENTENCE))
    if not sentences:
        return placed
    if not segments:
        return [Placed(None, 0, len(document.text))]
    if any(segment.begin <= sentences[0][0] and sentences[-1][1] <= segment.end for segment in segments):
        return placed
    return _without_overlaps(_widened(placed, _section_starts(document, segments), sentences))


def _section_starts(document: Document, segments: list[Annotation]) -> list[int]:
    headings = {id(heading.segment): heading.begin for heading in document.select(own.HEADING)}
    return sorted(min(headings.get(id(segment), segment.begin), segment.begin) for segment in segments)


def _widened(placed: list[Placed], starts: list[int], sentences: list[Span]) -> list[Placed]:
    for begin, end in sentences:
        number = max(bisect_right(starts, begin) - 1, 0)
        segment, first, last = placed[number]
        placed[number] = Placed(segment, min(first, begin), max(last, end))
    return placed


def _without_overlaps(placed: list[Placed]) -> list[Placed]:
    """Trims the segments to lie apart, since cTAKES would tokenize a sentence twice if two held it."""
    reached = 0
    for number, (segment, begin, end) in enumerate(placed):
        placed[number] = Placed(segment, max(begin, reached), max(end, reached))
        reached = placed[number].end
    return placed
