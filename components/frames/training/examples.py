"""Labelled passages as lines of tokens, ready to train on."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ocpipe.components.frames.batches import Line, read_line
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.components.frames.tagging import Trigger
from ocpipe.components.frames.topic import topic_of
from ocpipe.components.frames.training.schemas import outside_schema
from ocpipe.components.frames.vectors import normal_form
from ocpipe.pipeline.tokens import Tokens, tokenize

SentenceSplitter = Callable[[str], Sequence[tuple[int, int]]]

_LONGEST_UNCUT = 100  # tokens
_RAREST_TRIGGER = 0.03  # the share of a word's occurrences


@dataclass(frozen=True)
class Example:
    line: Line
    triggers: list[Trigger]


def to_examples(
    passages: Iterable[Passage], model: FrameModel, split: SentenceSplitter, left_out: Counter[str]
) -> list[Example]:
    """Long passages are cut into sentences. `left_out` counts the labels that the model could not give."""
    return [example for passage in passages for example in _examples(passage, model, split, left_out)]


def _examples(
    passage: Passage, model: FrameModel, split: SentenceSplitter, left_out: Counter[str]
) -> Iterator[Example]:
    tokens = tokenize(passage.text)
    triggers = sorted(_triggers(passage, tokens, model, left_out), key=_start)
    cuts = {0, len(tokens)}
    if len(tokens) > _LONGEST_UNCUT:
        cuts |= {tokens.covering(*sentence).start for sentence in split(passage.text)}
        for trigger in triggers:  # no cut runs through a frame
            spans = [trigger.span, *(span for _, span in trigger.elements)]
            cuts.difference_update(range(min(s.start for s in spans) + 1, max(s.stop for s in spans)))
    topic = topic_of(passage.note or passage.text)
    for first, stop in pairwise(sorted(cuts)):
        inside = triggers[bisect_left(triggers, first, key=_start) : bisect_left(triggers, stop, key=_start)]
        yield Example(read_line(passage.text, tokens, first, stop, topic), [_moved(t, -first) for t in inside])


def _triggers(passage: Passage, tokens: Tokens, model: FrameModel, left_out: Counter[str]) -> Iterator[Trigger]:
    def span_of(label: Frame | Element) -> range:
        return tokens.covering(label.begin - passage.begin, label.end - passage.begin)

    for frame in passage.frames:
        left_out.update(f"{label}, which is not in the schema" for label in outside_schema(frame, model.schema))
        if frame.frame not in model.schema.frames:
            continue
        span = span_of(frame)
        if span and model.may_evoke(frame.frame, read_line(passage.text, tokens, span.start, span.stop).words):
            allowed = (element for element in frame.elements if model.schema.allows(frame.frame, element.role))
            yield Trigger(frame.frame, span, [(e.role, words) for e in allowed if (words := span_of(e))])
        else:
            left_out[f"{frame.frame} on a word that is not among its lexical units"] += 1


def _start(trigger: Trigger) -> int:
    return trigger.span.start


def _moved(trigger: Trigger, by: int) -> Trigger:
    def move(span: range) -> range:
        return range(span.start + by, span.stop + by)

    return Trigger(trigger.frame, move(trigger.span), [(role, move(span)) for role, span in trigger.elements])


def head_of(trigger: Trigger, line: Line) -> int:
    """The position of the trigger's longest token: "excision" in "re-excision"."""
    return max(trigger.span, key=lambda position: len(line.words[position]))


def trigger_words(examples: Sequence[Example]) -> set[str]:
    """The words that are triggers often enough to be let through the gate always."""
    seen = Counter(normal_form(word) for example in examples for word in example.line.words)
    heads = Counter(normal_form(e.line.words[head_of(trigger, e.line)]) for e in examples for trigger in e.triggers)
    return {word for word, count in heads.items() if count >= _RAREST_TRIGGER * seen[word]}
