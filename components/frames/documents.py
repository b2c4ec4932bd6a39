"""Runs a model over documents, and stores what it finds."""

import os
from collections.abc import Iterator, Sequence

import numpy as np
from torch import Tensor

from ocpipe.components.frames.batches import read_line
from ocpipe.components.frames.gate import Gate
from ocpipe.components.frames.model import load_model
from ocpipe.components.frames.stretches import Stretch, in_chunks, stretches_around
from ocpipe.components.frames.tagging import TaggedLine, Trigger, find_elements, find_triggers
from ocpipe.components.frames.topic import topic_of
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem import own


class Tagger:
    def __init__(self, model: str) -> None:
        # torch's oneDNN would keep a kernel for each of 1,024 batch shapes: 300 MB, for no gain in speed.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
        self.model = load_model(model)
        self._gate = Gate(self.model)
        self._cache_key = f"encodings by {id(self.model)}"

    def add_frames(self, documents: Sequence[Document]) -> None:
        candidates = self._gate.candidates([(document.text, tokens_of(document)) for document in documents])
        stretches = dict.fromkeys(
            stretch
            for document, positions in zip(documents, candidates, strict=True)
            for stretch in stretches_around(document, positions)
        )
        taken = {
            document: Covered(document.select(own.FRAME) + document.select(own.REVIEWED)) for document in documents
        }
        for number, chunk in enumerate(in_chunks(stretches)):
            for (document, span), line in zip(chunk, self._read(chunk), strict=True):
                if line.triggers and number == 0:  # later chunks are read again, to bound the memory
                    self._encodings(document)[span] = line.context
                for trigger in line.triggers:
                    begin, end = tokens_of(document).offsets(trigger.span, span.start)
                    if not taken[document].overlaps(begin, end):
                        confidence = self.model.confidence(trigger.log_odds)
                        document.add(own.FRAME, begin, end, frame=trigger.frame, confidence=confidence)

    def add_elements(self, documents: Sequence[Document]) -> None:
        reviewed = {document: Covered(document.select(own.REVIEWED)) for document in documents}
        waiting: dict[Stretch, list[tuple[Annotation, Trigger]]] = {}
        for document in documents:
            for stretch, frame, trigger in self._without_elements(document, reviewed[document]):
                waiting.setdefault(stretch, []).append((frame, trigger))
        for chunk in in_chunks(waiting):
            lines = [
                TaggedLine(context, [trigger for _, trigger in waiting[stretch]])
                for stretch, context in self._contexts(chunk).items()
            ]
            find_elements(self.model, lines)
            for stretch in chunk:
                for frame, trigger in waiting[stretch]:
                    _store_elements(stretch, frame, trigger, reviewed[stretch.document])

    def _without_elements(self, document: Document, reviewed: Covered) -> Iterator[tuple[Stretch, Annotation, Trigger]]:
        frames = []
        for frame in document.select(own.FRAME):
            if frame.frameElements is not None or reviewed.overlaps(frame.begin, frame.end):
                continue
            if frame.frame not in self.model.schema.frames:
                document.notices.append("Left without elements: a frame that the model's schema lacks")
            elif span := tokens_of(document).covering(frame.begin, frame.end):
                frames.append((frame, span))
        stretches = stretches_around(document, np.array([span.start for _, span in frames], np.intp))
        for (frame, span), stretch in zip(frames, stretches, strict=True):
            line = stretch.span
            within = range(span.start - line.start, min(span.stop, line.stop) - line.start)
            yield stretch, frame, Trigger(frame.frame, within)

    def _contexts(self, stretches: Sequence[Stretch]) -> dict[Stretch, Tensor]:
        """What the trigger tagger left in the cache; the other stretches are read now."""
        unread = [stretch for stretch in stretches if stretch.span not in self._encodings(stretch.document)]
        for (document, span), line in zip(unread, self._read(unread), strict=True):
            self._encodings(document)[span] = line.context
        return {stretch: self._encodings(stretch.document).pop(stretch.span) for stretch in stretches}

    def _encodings(self, document: Document) -> dict[range, Tensor]:
        encodings: dict[range, Tensor] = document.cache.setdefault(self._cache_key, {})
        return encodings

    def _read(self, stretches: Sequence[Stretch]) -> list[TaggedLine]:
        topics = {document: topic_of(document.text) for document in {stretch.document for stretch in stretches}}
        lines = [
            read_line(document.text, tokens_of(document), span.start, span.stop, topics[document])
            for document, span in stretches
        ]
        return find_triggers(self.model, lines)


def _store_elements(stretch: Stretch, frame: Annotation, trigger: Trigger, reviewed: Covered) -> None:
    document, tokens = stretch.document, tokens_of(stretch.document)
    elements = []
    for role, span in trigger.elements:
        begin, end = tokens.offsets(span, stretch.span.start)
        if not reviewed.overlaps(begin, end):
            elements.append(document.add(own.FRAME_ELEMENT, begin, end, role=role))
    frame.frameElements = document.array(elements)
