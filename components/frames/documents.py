"""Runs a model over documents: chooses what to read, and stores what is found."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ocpipe.components.frames.batches import read_line
from ocpipe.components.frames.gate import Gate
from ocpipe.components.frames.model import load_model
from ocpipe.components.frames.tagging import TaggedLine, Trigger, find_elements, find_triggers
from ocpipe.components.frames.topic import topic_of
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem import ctakes, own

_LONGEST_LINE = 512  # tokens
_TOKENS_AT_ONCE = 80_000  # also the most whose encoding waits for the element tagger


class Stretch(NamedTuple):
    """Tokens of a document that are read as one line."""

    document: Document
    span: range

    def offsets(self, span: range) -> tuple[int, int]:
        """Of tokens counted from the start of the stretch."""
        tokens = tokens_of(self.document)
        return int(tokens.begins[self.span.start + span.start]), int(tokens.ends[self.span.start + span.stop - 1])


class Tagger:
    def __init__(self, model: str) -> None:
        self.model = load_model(model)
        self._gate = Gate(self.model)

    def add_frames(self, documents: Sequence[Document]) -> None:
        candidates = self._gate.candidates([(document.text, tokens_of(document)) for document in documents])
        stretches = [
            Stretch(document, span)
            for document, positions in zip(documents, candidates, strict=True)
            for span in dict.fromkeys(_spans_around(document, positions))
        ]
        taken = {
            document: Covered(document.select(own.FRAME) + document.select(own.REVIEWED)) for document in documents
        }
        for number, chunk in enumerate(_chunks(stretches)):
            for stretch, line in zip(chunk, self._read(chunk), strict=True):
                document = stretch.document
                if line.triggers and number == 0:
                    document.cache[self._cache_key(stretch)] = line.context
                for trigger in line.triggers:
                    begin, end = stretch.offsets(trigger.span)
                    if not taken[document].overlaps(begin, end):
                        confidence = self.model.confidence(trigger.log_odds)
                        document.add(own.FRAME, begin, end, frame=trigger.frame, confidence=confidence)

    def add_elements(self, documents: Sequence[Document]) -> None:
        reviewed = {document: Covered(document.select(own.REVIEWED)) for document in documents}
        waiting: dict[Stretch, list[tuple[Annotation, Trigger]]] = {}
        for document in documents:
            for stretch, frame, trigger in self._without_elements(document, reviewed[document]):
                waiting.setdefault(stretch, []).append((frame, trigger))
        for chunk in _chunks(waiting):
            contexts = {stretch: stretch.document.cache.pop(self._cache_key(stretch), None) for stretch in chunk}
            unread = [stretch for stretch in chunk if contexts[stretch] is None]
            contexts.update(zip(unread, (line.context for line in self._read(unread)), strict=True))
            find_elements(self.model, [TaggedLine(contexts[s], [trigger for _, trigger in waiting[s]]) for s in chunk])
            for stretch in chunk:
                document = stretch.document
                for frame, trigger in waiting[stretch]:
                    found = [(role, *stretch.offsets(span)) for role, span in trigger.elements]
                    frame.frameElements = document.array(
                        document.add(own.FRAME_ELEMENT, begin, end, role=role)
                        for role, begin, end in found
                        if not reviewed[document].overlaps(begin, end)
                    )

    def _without_elements(self, document: Document, reviewed: Covered) -> Iterator[tuple[Stretch, Annotation, Trigger]]:
        frames = []
        for frame in document.select(own.FRAME):
            if frame.frameElements is not None or reviewed.overlaps(frame.begin, frame.end):
                continue
            if frame.frame not in self.model.schema.frames:
                document.notices.append("Left without elements: a frame that the model's schema lacks")
            elif span := tokens_of(document).covering(frame.begin, frame.end):
                frames.append((frame, span))
        lines = _spans_around(document, np.array([span.start for _, span in frames], np.intp))
        for (frame, span), line in zip(frames, lines, strict=True):
            within = range(span.start - line.start, min(span.stop, line.stop) - line.start)
            yield Stretch(document, line), frame, Trigger(frame.frame, within)

    def _read(self, stretches: Sequence[Stretch]) -> list[TaggedLine]:
        topics = {document: topic_of(document.text) for document in {stretch.document for stretch in stretches}}
        lines = [read_line(d.text, tokens_of(d), span.start, span.stop, topics[d]) for d, span in stretches]
        return find_triggers(self.model, lines)

    def _cache_key(self, stretch: Stretch) -> str:
        return f"encoding {id(self.model)} {stretch.span}"


def _spans_around(document: Document, positions: NDArray[np.intp]) -> list[range]:
    """For each token position, the tokens of its sentence, with any heading or field name that leads into it."""
    if not len(positions):
        return []
    tokens = tokens_of(document)
    sentences, text = document.select(ctakes.SENTENCE), document.text
    ends = [
        sentence.end
        for sentence, following in pairwise(sentences)
        if not text.endswith(":", 0, sentence.end) or text[sentence.end : following.begin].strip()
    ]
    cuts = np.unique(tokens.begins.searchsorted([0, *ends, *(last.end for last in sentences[-1:]), len(text)]))
    after = cuts.searchsorted(positions, "right")
    starts = positions - (positions - cuts[after - 1]) % _LONGEST_LINE
    return list(map(range, starts.tolist(), np.minimum(starts + _LONGEST_LINE, cuts[after]).tolist()))


def _chunks(stretches: Iterable[Stretch]) -> Iterator[list[Stretch]]:
    chunk: list[Stretch] = []
    size = 0
    for stretch in stretches:
        chunk.append(stretch)
        if (size := size + len(stretch.span)) >= _TOKENS_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
