"""How far a model is from the labels of a batch."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from ocpipe.components.frames.batches import Batch, Lines, Wording, pad
from ocpipe.components.frames.crf import Chain, tag_span
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.network import Head, Targets, window_around
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.tagging import Trigger
from ocpipe.components.frames.training.examples import Example, head_of
from ocpipe.components.frames.training.noise import with_noise
from ocpipe.typesystem.frame_kinds import MODALITIES

_MISSED_TRIGGER = 5.0  # weighs this much more with the gate than a sentence read for nothing


def loss_of(model: FrameModel, examples: Sequence[Example], noise: float, chance: random.Random) -> Tensor:
    """Returns the negative log likelihood of the labels and the gate's error, summed. All examples are of one kind."""
    network, kind = model.network, examples[0].kind
    head = network.head(kind)
    lines = [with_noise(example.line, noise, chance) for example in examples]
    wording, batch = Wording.of(lines, model.vocabulary, model.device), Lines(lines, model.device).batch()
    embedded = network.embed(wording.words.with_vectors_hidden(noise))
    (encoded,) = network.encode(embedded, wording, batch, [kind])
    scores, context = head.read(encoded, batch)
    tags = [_tags(range(len(e.line.words)), _trigger_labels(e.triggers, head)) for e in examples]
    loss = _chain_loss(head.trigger_chain, scores, tags, batch.mask)
    if any(example.triggers for example in examples):
        loss = loss + _element_loss(head, examples, context)
    if isinstance(network, SharedNetwork):
        loss = loss + _gate_loss(network.gate(embedded, kind), examples, wording, batch)
    return loss


def _element_loss(head: Head, examples: Sequence[Example], context: Tensor) -> Tensor:
    tags, windows, modalities = [], [], []
    for row, example in enumerate(examples):
        start = row * context.shape[1]
        for trigger in example.triggers:
            span, window = trigger.span, window_around(trigger.span, len(example.line.words))
            bounds = (start + window.start, start + window.stop, start + span.start, start + span.stop)
            windows.append((*bounds, head.frames.index(trigger.frame)))
            beside = ((role, own) for role, own in trigger.elements if own.stop <= span.start or own.start >= span.stop)
            tags.append(_tags(window, [(head.roles.index(role), own) for role, own in beside]))
            modalities.append(trigger.modality)
    targets = Targets.of(context.flatten(0, 1), np.array(windows))
    states = head.element_states(targets)
    loss = _chain_loss(head.element_chain, head.element_scores(states, targets), tags, targets.mask)
    if (scores := head.modality_scores(states, targets)) is not None:
        wanted = torch.tensor(list(map(MODALITIES.index, modalities)), device=scores.device)
        loss = loss + torch.nn.functional.cross_entropy(scores, wanted, reduction="sum")
    return loss


def _chain_loss(chain: Chain, scores: Tensor, tags: list[list[int]], mask: Tensor) -> Tensor:
    with torch.autocast(scores.device.type, enabled=False):
        loss: Tensor = -chain(scores.float(), pad(tags, scores.device), mask)
    return loss


def _gate_loss(log_odds: Tensor, examples: Sequence[Example], wording: Wording, batch: Batch) -> Tensor:
    """There are log odds for each distinct word, and those that head a trigger should pass."""
    width = batch.mask.shape[1]
    heads = [row * width + head_of(trigger, e.line) for row, e in enumerate(examples) for trigger in e.triggers]
    wanted = torch.zeros_like(log_odds)
    wanted[wording.numbers[batch.positions.flatten()[heads]]] = 1
    weights = 1 + wanted * (_MISSED_TRIGGER - 1)
    return torch.nn.functional.binary_cross_entropy_with_logits(log_odds, wanted, weights, reduction="sum")


def _trigger_labels(triggers: Sequence[Trigger], head: Head) -> list[tuple[int, range]]:
    """Frames on the same words get the label of their pair, or else that of the first."""
    labels = head.task.trigger_labels
    by_span: defaultdict[range, list[str]] = defaultdict(list)
    for trigger in triggers:
        by_span[trigger.span].append(trigger.frame)
    return [
        (labels.index(pair if (pair := tuple(sorted(names))) in labels else (names[0],)), span)
        for span, names in by_span.items()
    ]


def _tags(window: range, spans: Iterable[tuple[int, range]]) -> list[int]:
    """Of spans that overlap, a tagger can give only one: the longest."""
    tags = [0] * len(window)
    for label, span in sorted(spans, key=lambda pair: -len(pair[1])):
        first, stop = span.start - window.start, span.stop - window.start
        if first >= 0 and stop <= len(window) and not any(tags[first:stop]):
            tag_span(tags, label, range(first, stop))
    return tags
