"""Turns stretches of documents into the lines that a head reads, and encodes each stretch only once."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ocpipe.components.frames.batches import Line, read_line
from ocpipe.components.frames.gate import gate_of
from ocpipe.components.frames.hints import LineHints, named_triggers, token_hints
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.stretches import Stretch, stretches_around
from ocpipe.components.frames.tagging import TaggedLine, encode, find_triggers
from ocpipe.components.frames.topic import topic_of
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem.frame_kinds import EVENTS, FrameKind


class _Encoded(NamedTuple):
    line: Line
    rows: dict[FrameKind, Tensor]


class Reader:
    """Reads for one head of a model. What the encoder gave for the other head waits in the document's cache."""

    def __init__(self, model: FrameModel, kind: FrameKind) -> None:
        self._model = model
        self._kind = kind
        self._gate = gate_of(model)
        vectors = model.network.vectors.cpu().numpy()[:, -model.architecture.own_event_vectors :]
        self._hints = LineHints(model.tasks[kind], model.vocabulary, vectors)
        kinds = list(model.tasks)
        self._kinds = kinds[kinds.index(kind) :]  # frames are tagged before events
        self._cache_key = f"encodings by {id(model)}"

    def likely_stretches(self, documents: Sequence[Document]) -> list[Stretch]:
        """Returns the stretches that may hold a trigger, in order."""
        self._gate.judge(documents)
        stretches: list[Stretch] = []
        for document in documents:
            positions = self._gate.candidates(document, self._kind)
            if self._kind == EVENTS:
                positions = np.union1d(positions, named_triggers(_token_hints(document)))
            stretches += dict.fromkeys(stretches_around(document, positions))
        return stretches

    def lines(self, stretches: Sequence[Stretch]) -> list[Line]:
        return self._with_hints(stretches, list(map(_line, stretches)))

    def tag_triggers(self, stretches: Sequence[Stretch], remember: bool = False) -> list[TaggedLine]:
        """With `remember`, the encodings are kept for the heads that come later."""
        if not stretches:
            return []
        encoded = {stretch: self._cached(stretch.document).get(stretch.span) for stretch in stretches}
        if unread := [stretch for stretch, found in encoded.items() if found is None or self._kind not in found.rows]:
            lines = list(map(_line, unread))
            rows = encode(self._model, lines, self._kinds)
            for stretch, line, *own_rows in zip(unread, lines, *rows.values(), strict=True):
                encoded[stretch] = found = _Encoded(line, dict(zip(rows, own_rows, strict=True)))
                if remember and len(rows) > 1:
                    self._cached(stretch.document)[stretch.span] = found
        read = list(filter(None, encoded.values()))
        lines = self._with_hints(stretches, [each.line for each in read])
        return find_triggers(self._model, self._kind, lines, [each.rows[self._kind] for each in read])

    def _with_hints(self, stretches: Sequence[Stretch], lines: list[Line]) -> list[Line]:
        if self._kind != EVENTS:
            return lines
        hints = []
        self._gate.judge(list(dict.fromkeys(stretch.document for stretch in stretches)))
        for document, group in groupby(stretches, attrgetter("document")):
            spans = [stretch.span for stretch in group]
            hints += self._hints.of(document, spans, _token_hints(document), self._gate.typical_events(document))
        return [Line(line.words, line.gaps, line.topic, own) for line, own in zip(lines, hints, strict=True)]

    def _cached(self, document: Document) -> dict[range, _Encoded]:
        cached: dict[range, _Encoded] = document.cache.setdefault(self._cache_key, {})
        return cached


def _line(stretch: Stretch) -> Line:
    document, span = stretch
    if "topic" not in document.cache:
        document.cache["topic"] = topic_of(document.text)
    return read_line(document.text, tokens_of(document), span.start, span.stop, document.cache["topic"])


def _token_hints(document: Document) -> NDArray[np.int64]:
    if "token hints" not in document.cache:
        document.cache["token hints"] = token_hints(document)
    hints: NDArray[np.int64] = document.cache["token hints"]
    return hints
