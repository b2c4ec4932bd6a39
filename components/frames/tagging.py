"""Runs a model over lines of tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import torch
from torch import Tensor

from ocpipe.components.frames.batches import Line, Lines, by_length, pad
from ocpipe.components.frames.crf import Chain, tagged_spans
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.network import Targets, window_around

_BATCH_TOKENS = 3000
_SURE_ENOUGH = 0.6  # an element with a less likely tag is wrong more often than right
_LINES_AT_ONCE = 2000


@dataclass
class Trigger:
    """A frame, in the token positions of its line."""

    frame: str
    span: range
    elements: list[tuple[str, range]] = field(default_factory=list)
    log_odds: float = 0.0


@dataclass
class TaggedLine:
    context: Tensor
    triggers: list[Trigger]
    certainty: float = 1.0  # the probability of the least sure tag


@torch.inference_mode()
def find_triggers(model: FrameModel, lines: Sequence[Line]) -> list[TaggedLine]:
    if not lines:
        return []
    network, numbered = model.network, Lines(lines, model.vocabulary, model.device)
    embedded = network.embed(numbered.words)
    tagged = {}
    for group in by_length(numbered.lengths.tolist(), _BATCH_TOKENS):
        batch = numbered.batch(group)
        scores, context = network.read(embedded, batch)
        spans, chances = _decode(model, network.trigger_chain, scores, batch.mask)
        contexts = torch.split(context[batch.mask], numbered.lengths[group].tolist())
        for number, states, certainty in zip(group, contexts, chances.amin(1).tolist(), strict=True):
            tagged[number] = TaggedLine(states, [], certainty)
        log_odds = chances.logit(1e-6).tolist()
        for row, first, stop, label in spans:
            frame = network.frames[label]
            if model.may_evoke(frame, lines[group[row]].words[first:stop]):
                trigger = Trigger(frame, range(first, stop), log_odds=min(log_odds[row][first:stop]))
                tagged[group[row]].triggers.append(trigger)
    return [tagged[number] for number in range(len(lines))]


@torch.inference_mode()
def find_elements(model: FrameModel, lines: Sequence[TaggedLine]) -> None:
    """Fills in the elements of each trigger."""
    network = model.network
    lines = [line for line in lines if line.triggers]
    if not lines:
        return
    context = torch.cat([line.context for line in lines])
    bounds = pairwise(accumulate((line.context.shape[0] for line in lines), initial=0))
    frames = [
        (line, trigger, start, window_around(trigger.span, stop - start))
        for line, (start, stop) in zip(lines, bounds, strict=True)
        for trigger in line.triggers
    ]
    for group in by_length([len(window) for *_, window in frames], _BATCH_TOKENS):
        chosen = [frames[number] for number in group]
        targets = Targets.of(
            context, [(start, window, t.span, network.frames.index(t.frame)) for _, t, start, window in chosen]
        )
        spans, chances = _decode(model, network.element_chain, network.element_scores(targets), targets.mask)
        for (line, *_), certainty in zip(chosen, chances.amin(1).tolist(), strict=True):
            line.certainty = min(line.certainty, certainty)
        sure = (chances > _SURE_ENOUGH).tolist()
        for row, first, stop, label in spans:
            _, trigger, _, window = chosen[row]
            if model.architecture.paper or all(sure[row][first:stop]):
                trigger.elements.append((network.roles[label], window[first:stop]))


def tag_lines(model: FrameModel, lines: Sequence[Line]) -> Iterator[TaggedLine]:
    """Both taggers, on some lines at a time."""
    for at in range(0, len(lines), _LINES_AT_ONCE):
        tagged = find_triggers(model, lines[at : at + _LINES_AT_ONCE])
        find_elements(model, tagged)
        yield from tagged


def _decode(model: FrameModel, chain: Chain, scores: Tensor, mask: Tensor) -> tuple[list[list[int]], Tensor]:
    """The spans, and the probability of each token's tag."""
    marginals = chain.marginals(scores, mask)
    tags = pad(chain.decode(scores, mask), model.device) if model.architecture.paper else marginals.argmax(2) * mask
    return tagged_spans(tags), marginals.gather(2, tags[..., None])[..., 0].masked_fill(~mask, 1)
