"""Labelled passages as lines of tokens, ready to train on."""

import random
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ocpipe.components.frames.batches import Line, read_line
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.components.frames.tagging import Trigger
from ocpipe.components.frames.topic import UNKNOWN, topic_of
from ocpipe.pipeline.tokens import tokenize

SentenceSplitter = Callable[[str], Sequence[tuple[int, int]]]

_LONGEST_UNCUT = 100  # tokens
_SHORTEST_MISSPELT = 5
_TOPIC_HIDDEN = 0.25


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

    def span_of(label: Frame | Element) -> range:
        return tokens.covering(label.begin - passage.begin, label.end - passage.begin)

    triggers = []
    for frame in passage.frames:
        span = span_of(frame)
        if frame.frame not in model.schema.frames:
            left_out[f"{frame.frame}, which is not in the schema"] += 1
        elif span and model.may_evoke(frame.frame, read_line(passage.text, tokens, span.start, span.stop).words):
            triggers.append(trigger := Trigger(frame.frame, span))
            for element in frame.elements:
                if not model.schema.allows(frame.frame, element.role):
                    left_out[f"{element.role} of {frame.frame}, which the schema does not allow"] += 1
                elif element_span := span_of(element):
                    trigger.elements.append((element.role, element_span))
        else:
            left_out[f"{frame.frame} on a word that is not among its lexical units"] += 1

    cuts = {0, len(tokens)}
    if len(tokens) > _LONGEST_UNCUT:
        cuts |= {tokens.covering(*sentence).start for sentence in split(passage.text)}
        for trigger in triggers:
            spans = [trigger.span, *(span for _, span in trigger.elements)]
            cuts.difference_update(range(min(s.start for s in spans) + 1, max(s.stop for s in spans)))
    ordered, topic = sorted(cuts), topic_of(passage.note or passage.text)
    triggers.sort(key=lambda trigger: -trigger.span.start)
    for first, stop in pairwise(ordered):
        inside = []
        while triggers and triggers[-1].span.start < stop:
            inside.append(_moved(triggers.pop(), -first))
        yield Example(read_line(passage.text, tokens, first, stop, topic), inside)


def _moved(trigger: Trigger, by: int) -> Trigger:
    def move(span: range) -> range:
        return range(span.start + by, span.stop + by)

    return Trigger(trigger.frame, move(trigger.span), [(role, move(span)) for role, span in trigger.elements])


def head_of(trigger: Trigger, line: Line) -> int:
    """The position of the trigger's longest token: "excision" in "re-excision"."""
    return max(trigger.span, key=lambda position: len(line.words[position]))


def with_noise(line: Line, share: float, chance: random.Random) -> Line:
    """The line as a scanner or a hurried typist might give it."""
    if not share:
        return line
    words = [_misspelt(word, chance) if chance.random() < share else word for word in line.words]
    if chance.random() < 2 * share:
        words = list(map(chance.choice([str.upper, str.lower]), words))
    return Line(words, line.gaps, UNKNOWN if chance.random() < _TOPIC_HIDDEN else line.topic)


def _misspelt(word: str, chance: random.Random) -> str:
    if len(word) < _SHORTEST_MISSPELT or not word.isalpha():
        return word
    at = chance.randrange(len(word) - 1)
    this, following = word[at], word[at + 1]
    other = chance.choice(string.ascii_uppercase if word.isupper() else string.ascii_lowercase)
    pair = chance.choice([following, this, following + this, other + following, this + other, this + other + following])
    return word[:at] + pair + word[at + 2 :]
