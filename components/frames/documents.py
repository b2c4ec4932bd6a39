"""Runs one head of a model over documents, and stores what it finds."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ocpipe.components.frames.model import load_model
from ocpipe.components.frames.reader import Reader
from ocpipe.components.frames.stretches import Stretch, in_chunks, stretches_around
from ocpipe.components.frames.tagging import TaggedLine, Trigger, find_elements
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.site_rules import SiteRules
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem.frame_kinds import FrameKind, set_modality


class _Waiting(NamedTuple):
    """A frame whose elements are still to be found. It has a `context` if the trigger tagger has just read it."""

    stretch: Stretch
    trigger: Trigger
    context: Tensor | None = None


class Tagger:
    def __init__(self, model: str, kind: FrameKind) -> None:
        # torch's oneDNN would keep a kernel for each of 1,024 batch shapes, which takes 300 MB.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "160")
        self._model, self._kind = load_model(model), kind
        if kind not in self._model.tasks:
            raise OcpipeError(f"The model in {model} finds events alone. Give it as events.model.")
        self.task = self._model.tasks[kind]
        self._reader = Reader(self._model, kind)
        self._cache_key = f"{kind.name} found by {id(self._model)}"

    def add_frames(self, documents: Sequence[Document]) -> None:
        frame_type = self._kind.frame_type
        rules = {document: SiteRules(document) for document in documents}
        taken = {each: Covered(each.select(frame_type) + each.reviewed(self._kind.name)) for each in documents}
        for number, chunk in enumerate(in_chunks(self._reader.likely_stretches(documents))):
            remember = number == 0  # later chunks are read again, to bound the memory
            for stretch, line in zip(chunk, self._reader.tag_triggers(chunk, remember), strict=True):
                document = stretch.document
                for trigger in line.triggers:
                    begin, end = tokens_of(document).offsets(trigger.span, stretch.span.start)
                    if not (taken[document].overlaps(begin, end) or rules[document].ignores(begin, end)):
                        frame = document.add(frame_type, begin, end)
                        frame.frame, frame.confidence = trigger.frame, self.task.confidence(trigger.log_odds)
                        self._found(document)[id(frame)] = _Waiting(
                            stretch, trigger, line.context if remember else None
                        )

    def add_elements(self, documents: Sequence[Document]) -> None:
        rules = {document: SiteRules(document) for document in documents}
        reviewed = {document: Covered(document.reviewed(self._kind.name)) for document in documents}
        waiting: dict[Stretch, list[tuple[Annotation, Trigger]]] = {}
        contexts: dict[Stretch, Tensor] = {}
        for document in documents:
            for frame, (stretch, trigger, context) in self._without_elements(document, reviewed[document]):
                waiting.setdefault(stretch, []).append((frame, trigger))
                if context is not None:
                    contexts[stretch] = context
        for chunk in in_chunks(waiting):
            unread = [stretch for stretch in chunk if stretch not in contexts]
            contexts.update(zip(unread, (line.context for line in self._reader.tag_triggers(unread)), strict=True))
            lines = [TaggedLine(contexts.pop(each), [trigger for _, trigger in waiting[each]]) for each in chunk]
            find_elements(self._model, self._kind, lines)
            for stretch in chunk:
                for frame, trigger in waiting[stretch]:
                    self._store_elements(frame, stretch, trigger, reviewed[stretch.document])
                    if trigger.modality and not frame.modality:
                        frame.confidence = self.task.confidence(trigger.log_odds)
                        set_modality(frame, rules[stretch.document].modality(frame.begin, frame.end, trigger.modality))

    def _without_elements(self, document: Document, reviewed: Covered) -> Iterator[tuple[Annotation, _Waiting]]:
        found, others = document.cache.pop(self._cache_key, {}), []
        for frame in document.select(self._kind.frame_type):
            if frame.frameElements is not None or reviewed.overlaps(frame.begin, frame.end):
                continue
            if id(frame) in found and found[id(frame)].trigger.frame == frame.frame:
                yield frame, found[id(frame)]
            elif frame.frame not in self.task.schema.frames:
                document.notices.append("Left without elements: a frame that the model's schema lacks")
            elif span := tokens_of(document).covering(frame.begin, frame.end):
                others.append((frame, span))
        stretches = stretches_around(document, np.array([span.start for _, span in others], np.intp))
        for (frame, span), stretch in zip(others, stretches, strict=True):
            line = stretch.span
            within = range(span.start - line.start, min(span.stop, line.stop) - line.start)
            yield frame, _Waiting(stretch, Trigger(frame.frame, within))

    def _store_elements(self, frame: Annotation, stretch: Stretch, trigger: Trigger, reviewed: Covered) -> None:
        document, tokens = stretch.document, tokens_of(stretch.document)
        elements = []
        for role, span in trigger.elements:
            begin, end = tokens.offsets(span, stretch.span.start)
            if not reviewed.overlaps(begin, end):
                elements.append(document.add(self._kind.element_type, begin, end, role=role))
        frame.frameElements = document.array(elements)

    def _found(self, document: Document) -> dict[int, _Waiting]:
        found: dict[int, _Waiting] = document.cache.setdefault(self._cache_key, {})
        return found
