"""Labelled passages as lines of tokens, ready to train on."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ocpipe.components.frames.batches import Line, read_line
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.components.frames.reader import Reader
from ocpipe.components.frames.stretches import Stretch, stretch_bounds
from ocpipe.components.frames.tagging import Trigger
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.training.schemas import outside_schema
from ocpipe.components.frames.vectors import normal_form
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.tokens import Tokens, tokens_of
from ocpipe.typesystem.frame_kinds import EVENTS, FrameKind

# Runs the annotators that stand before the tagger of a kind, so that training reads a note as tagging will.
Annotate = Callable[[FrameKind, Iterable[Document]], Iterable[Document]]

_LONGEST_UNCUT = 100  # tokens


@dataclass(frozen=True)
class Example:
    """`share` is the chance that an epoch holds this example."""

    kind: FrameKind
    line: Line
    triggers: list[Trigger]
    share: float = 1.0


def to_examples(
    passages: Iterable[Passage], model: FrameModel, annotate: Annotate, left_out: Counter[str]
) -> list[Example]:
    """Long passages are cut into sentences. `left_out` counts the labels that the model could not give."""
    by_note: dict[FrameKind, dict[tuple[str, str], list[Passage]]] = {kind: defaultdict(list) for kind in model.tasks}
    for passage in passages:
        placed = passage if passage.note else _as_own_note(passage)
        by_note[passage.kind][placed.note_id, placed.note].append(placed)
    examples = []
    for kind, notes in by_note.items():
        reader, task = Reader(model, kind), model.tasks[kind]
        documents = (Document(text, name, note_type=own[0].note_type) for (name, text), own in notes.items())
        for document, own in zip(annotate(kind, documents), notes.values(), strict=True):
            if labelled := [each for passage in own for each in _stretches(passage, document, task, left_out)]:
                stretches, triggers = zip(*labelled, strict=True)
                examples += [Example(kind, *pair) for pair in zip(reader.lines(stretches), triggers, strict=True)]
    return examples


def _as_own_note(passage: Passage) -> Passage:
    def moved(frame: Frame) -> Frame:
        elements = tuple(Element(e.role, e.begin - passage.begin, e.end - passage.begin) for e in frame.elements)
        return replace(frame, begin=frame.begin - passage.begin, end=frame.end - passage.begin, elements=elements)

    return replace(passage, begin=0, frames=tuple(map(moved, passage.frames)), note=passage.text)


def _stretches(
    passage: Passage, document: Document, task: Task, left_out: Counter[str]
) -> Iterator[tuple[Stretch, list[Trigger]]]:
    tokens = tokens_of(document)
    whole = tokens.covering(passage.begin, passage.end)
    triggers = sorted(_triggers(passage, tokens, task, left_out), key=_start)
    cuts = {whole.start, whole.stop}
    if len(whole) > _LONGEST_UNCUT or passage.kind == EVENTS:
        cuts.update(cut for cut in stretch_bounds(document).tolist() if cut in whole)
        for trigger in triggers:  # no cut runs through a frame
            spans = [trigger.span, *(span for _, span in trigger.elements)]
            cuts.difference_update(range(min(s.start for s in spans) + 1, max(s.stop for s in spans)))
    for first, stop in pairwise(sorted(cuts)):
        inside = triggers[bisect_left(triggers, first, key=_start) : bisect_left(triggers, stop, key=_start)]
        yield Stretch(document, range(first, stop)), [_moved(trigger, -first) for trigger in inside]


def _triggers(passage: Passage, tokens: Tokens, task: Task, left_out: Counter[str]) -> Iterator[Trigger]:
    for frame in passage.frames:
        left_out.update(f"{label}, which is not in the schema" for label in outside_schema(frame, task.schema))
        if frame.frame not in task.schema.frames:
            continue
        span = tokens.covering(frame.begin, frame.end)
        if span and task.may_evoke(frame.frame, read_line(passage.note, tokens, span.start, span.stop).words):
            allowed = (element for element in frame.elements if task.schema.allows(frame.frame, element.role))
            elements = [(e.role, words) for e in allowed if (words := tokens.covering(e.begin, e.end))]
            yield Trigger(frame.frame, span, elements, frame.modality)
        else:
            left_out[f"{frame.frame} on a word that is not among its lexical units"] += 1


def _start(trigger: Trigger) -> int:
    return trigger.span.start


def _moved(trigger: Trigger, by: int) -> Trigger:
    def move(span: range) -> range:
        return range(span.start + by, span.stop + by)

    return replace(trigger, span=move(trigger.span), elements=[(role, move(span)) for role, span in trigger.elements])


def head_of(trigger: Trigger, line: Line) -> int:
    """Returns the position of the trigger's longest token: "excision" in "re-excision"."""
    return max(trigger.span, key=lambda position: len(line.words[position]))


def trigger_words(examples: Sequence[Example], kind: FrameKind, rarest: float) -> set[str]:
    """Returns the words that trigger a frame of this kind in at least the share `rarest` of their occurrences."""
    examples = [example for example in examples if example.kind == kind]
    seen = Counter(normal_form(word) for example in examples for word in example.line.words)
    heads = Counter(normal_form(e.line.words[head_of(trigger, e.line)]) for e in examples for trigger in e.triggers)
    return {word for word, count in heads.items() if count >= rarest * seen[word]}
