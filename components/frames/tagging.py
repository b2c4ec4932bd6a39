"""Runs a model over lines of tokens: the encoder, then a head's trigger tagger, then its element tagger."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from ocpipe.components.frames.batches import Line, Lines, Wording, by_length, pad
from ocpipe.components.frames.crf import Chain, tagged_spans
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.network import Targets, window_around
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES, MODALITIES, FrameKind

_BATCH_TOKENS = 2048
# An element with a less likely tag does more harm than good. Events are scored by overlap, and frames by exact match.
_SURE_ENOUGH = {FRAMES: 0.6, EVENTS: 0.0}
_LINES_AT_ONCE = 2000
_LEAST_CHANCE = 1e-6


@dataclass(slots=True)
class Trigger:
    """A frame, in the token positions of its line. `chance` is that of the trigger and its modality being right."""

    frame: str
    span: range
    elements: list[tuple[str, range]] = field(default_factory=list)
    modality: str | None = None
    chance: float = 1.0

    @property
    def log_odds(self) -> float:
        chance = min(max(self.chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        return math.log(chance / (1 - chance))


@dataclass(slots=True)
class TaggedLine:
    context: Tensor
    triggers: list[Trigger]
    certainty: float = 1.0  # the probability of the least sure tag or modality


@torch.inference_mode()
def encode(model: FrameModel, lines: Sequence[Line], kinds: list[FrameKind]) -> dict[FrameKind, Sequence[Tensor]]:
    """Reads each line once, and returns for each kind what its head starts from, line by line."""
    network, batches = model.network, Lines(lines, model.device)
    wording = Wording.of(lines, model.vocabulary, model.device)
    embedded = network.embed(wording.words)
    rows: dict[FrameKind, Tensor] = {}
    for group in by_length(batches.lengths.tolist(), _BATCH_TOKENS):
        batch = batches.batch(group)
        for kind, encoded in zip(kinds, network.encode(embedded, wording, batch, kinds), strict=True):
            if kind not in rows:
                rows[kind] = encoded.new_empty(batches.size, encoded.shape[2])
            batch.scatter(encoded, rows[kind])
    return {kind: batches.split(rows[kind]) for kind in kinds}


@torch.inference_mode()
def find_triggers(
    model: FrameModel, kind: FrameKind, lines: Sequence[Line], encoded: Sequence[Tensor]
) -> list[TaggedLine]:
    head, batches = model.network.head(kind), Lines(lines, model.device)
    rows = torch.cat([*encoded, encoded[0][:1]])
    certainties = np.ones(len(lines))
    triggers: list[list[Trigger]] = [[] for _ in lines]
    for group in by_length(batches.lengths.tolist(), _BATCH_TOKENS):
        batch = batches.batch(group)
        scores, context = head.read(given := batch.gather(rows), batch)
        if context is not given:  # the rows of a line are read only once, so its context can take their place
            batch.scatter(context, rows[:, : context.shape[2]])
        spans, certainties[group] = _decode(model, head.trigger_chain, scores, batch.mask)
        for row, first, stop, label, chance in spans:
            for frame in head.task.trigger_labels[label]:
                if head.task.may_evoke(frame, lines[group[row]].words[first:stop]):
                    triggers[group[row]].append(Trigger(frame, range(first, stop), chance=chance))
    return list(map(TaggedLine, batches.split(rows[:, : context.shape[2]]), triggers, certainties.tolist()))


@torch.inference_mode()
def find_elements(model: FrameModel, kind: FrameKind, lines: Sequence[TaggedLine]) -> None:
    """Fills in the elements of each trigger, and an event's modality."""
    head = model.network.head(kind)
    lines = [line for line in lines if line.triggers]
    if not lines:
        return
    context = torch.cat([line.context for line in lines])
    lengths = [line.context.shape[0] for line in lines]
    frames, numbers = [], []
    for line, start, length in zip(lines, accumulate(lengths, initial=0), lengths, strict=False):
        for trigger in line.triggers:
            span, window = trigger.span, window_around(trigger.span, length)
            frames.append((line, trigger, window))
            bounds = (start + window.start, start + window.stop, start + span.start, start + span.stop)
            numbers.append((*bounds, head.frames.index(trigger.frame)))
    windows = np.array(numbers)
    sure_enough = 0.0 if model.architecture.paper else _SURE_ENOUGH[kind]
    for group in by_length((windows[:, 1] - windows[:, 0]).tolist(), _BATCH_TOKENS):
        chosen = [frames[number] for number in group]
        targets = Targets.of(context, windows[group])
        states = head.element_states(targets)
        spans, certainties = _decode(model, head.element_chain, head.element_scores(states, targets), targets.mask)
        for row, first, stop, label, chance in spans:
            if chance > sure_enough:
                _, trigger, window = chosen[row]
                trigger.elements.append((head.roles[label], window[first:stop]))
        if (scores := head.modality_scores(states, targets)) is not None:
            chances, best = (each.tolist() for each in scores.softmax(1).max(1))
            for (_, trigger, _), chance, number in zip(chosen, chances, best, strict=True):
                trigger.modality, trigger.chance = MODALITIES[number], trigger.chance * chance
            certainties = list(map(min, certainties, chances))
        for (line, _, _), certainty in zip(chosen, certainties, strict=True):
            line.certainty = min(line.certainty, certainty)


def tag_lines(model: FrameModel, kind: FrameKind, lines: Sequence[Line]) -> Iterator[TaggedLine]:
    """Runs the encoder and both taggers, on some lines at a time."""
    for at in range(0, len(lines), _LINES_AT_ONCE):
        some = lines[at : at + _LINES_AT_ONCE]
        tagged = find_triggers(model, kind, some, encode(model, some, [kind])[kind])
        find_elements(model, kind, tagged)
        yield from tagged


def _decode(
    model: FrameModel, chain: Chain, scores: Tensor, mask: Tensor
) -> tuple[list[tuple[int, int, int, int, float]], list[float]]:
    """Returns the spans, each with the probability of its least sure tag, and that of each row's least sure tag."""
    marginals, inside = chain.marginals(scores, mask), mask.cpu().numpy()
    if model.architecture.paper:
        tags = pad(chain.decode(scores, mask), torch.device("cpu")).numpy()
        chances = np.take_along_axis(marginals, tags.T[:, None], 1)[:, 0].T
    else:
        chances, tags = marginals.max(1).T, np.zeros(inside.shape, np.int64)
        rows, steps = (inside & (chances > marginals[:, 0].T)).nonzero()  # most tokens are outside every span
        tags[rows, steps] = marginals[steps, :, rows].argmax(1)
    return tagged_spans(tags, chances), chances.min(1, where=inside, initial=1).tolist()
