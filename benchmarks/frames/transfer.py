"""The lines that the teacher labels for the shipped model: unlabelled sentences, and variations of labelled ones."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.frames import data
from ocpipe.components.frames.batches import Line
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.reader import Reader
from ocpipe.components.frames.tagging import tag_lines
from ocpipe.components.frames.training.examples import Annotate, Example
from ocpipe.components.frames.vectors import normal_form
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.pipeline import batched
from ocpipe.typesystem.frame_kinds import EVENTS, FrameKind

Piece = tuple[Line, range]

_LONGEST = 100  # tokens
_REPORTS_FOR_EVENTS = 1200
_SWAPPED = 0.5


def taught(teacher: FrameModel, kind: FrameKind, lines: Sequence[Line], known: Sequence[Example]) -> list[Example]:
    """Returns the teacher's labels for each new wording."""

    def wording(line: Line) -> tuple[str, ...]:
        return tuple(map(normal_form, line.words))

    distinct = {wording(line): line for line in lines if len(line.words) <= _LONGEST}
    for example in known:
        distinct.pop(wording(example.line), None)
    new = list(distinct.values())
    return [Example(kind, line, found.triggers) for line, found in zip(new, tag_lines(teacher, kind, new), strict=True)]


def unlabelled_lines(teacher: FrameModel, kind: FrameKind, annotate: Annotate) -> Iterator[Line]:
    """Yields the sentences that pass the gate, except from patients on whom a model is later scored."""
    scored = data.corrected_notes() + data.training_and_held_out()[1] + data.event_training_and_held_out()[1]
    left_out = {passage.patient for passage in scored}
    texts = {note.note_id: note.text for note in data.unlabelled_notes()}
    cases = data.case_reports("train")
    if kind == EVENTS:
        left_out |= {note.patient for note in data.event_notes("train") + data.notes_without_cancer("train")}
        reports = sorted(filter(data.is_pathology, texts))
        left_out |= set(random.Random(0).sample(reports, len(reports) - _REPORTS_FOR_EVENTS))
    else:
        cases = dict(list(cases.items())[::4])
    kept = (text for name, text in (texts | cases).items() if left_out.isdisjoint([name, data.patient_of(name)]))
    reader = Reader(teacher, kind)
    for documents in batched(annotate(kind, map(Document, kept))):
        yield from reader.lines(reader.likely_stretches(documents))


def crossed(examples: Sequence[Example], count: int, chance: random.Random) -> Iterator[Line]:
    """Yields lines that go up to a trigger as one sentence does, and on from it as another with such a trigger."""
    by_frame = defaultdict(list)
    for example in examples:
        for trigger in example.triggers:
            by_frame[trigger.frame].append((example.line, trigger.span.start))
    # The square root gives the rarer frames more than their share.
    names = chance.choices(list(by_frame), [len(places) ** 0.5 for places in by_frame.values()], k=count)
    for name, times in Counter(names).items():
        for _ in range(times):
            (first, stop), (second, start) = chance.choices(by_frame[name], k=2)
            yield _joined(first, [(first, range(stop)), (second, range(start, len(second.words)))])


def swapped(examples: Sequence[Example], count: int, chance: random.Random) -> Iterator[Line]:
    """Yields sentences in which some elements and triggers are swapped for others of their role or frame."""
    labelled = [(example.line, _labelled_spans(example)) for example in examples if example.triggers]
    by_label = defaultdict(list)
    for line, spans in labelled:
        for start, stop, label in spans:
            by_label[label].append((line, range(start, stop)))
    for line, spans in chance.choices(labelled, k=count):
        pieces, done = [], 0
        for start, stop, label in spans:
            if start >= done and chance.random() < _SWAPPED:
                pieces += [(line, range(done, start)), chance.choice(by_label[label])]
                done = stop
        yield _joined(line, [*pieces, (line, range(done, len(line.words)))])


def _labelled_spans(example: Example) -> list[tuple[int, int, str]]:
    spans = [(role, span) for trigger in example.triggers for role, span in trigger.elements]
    spans += [(trigger.frame, trigger.span) for trigger in example.triggers if trigger.frame in ("drug", "cancer")]
    return sorted({(span.start, span.stop, label) for label, span in spans})


def _joined(like: Line, pieces: Sequence[Piece]) -> Line:
    words = [line.words[at] for line, span in pieces for at in span]
    gaps = [line.gaps[at] if at or line is like else 1 for line, span in pieces for at in span]
    if like.hints is None:
        return Line(words, gaps, like.topic)
    tokens = np.concatenate([line.hints.tokens[span.start : span.stop] for line, span in pieces])
    return Line(words, gaps, like.topic, like.hints._replace(tokens=tokens))
