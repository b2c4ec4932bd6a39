"""How far a model is from the labels of a batch."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from ocpipe.components.frames.batches import Lines, pad
from ocpipe.components.frames.crf import tag_span
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.network import Targets, window_around
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.tagging import Trigger
from ocpipe.components.frames.training.examples import Example, head_of
from ocpipe.components.frames.training.noise import with_noise

_MISSED_TRIGGER = 5.0  # weighs this much more with the gate than a sentence read for nothing


def loss_of(model: FrameModel, examples: Sequence[Example], noise: float, chance: random.Random) -> Tensor:
    """The negative log likelihood of both taggers, and the gate's error, summed over the batch."""
    network, device = model.network, model.device
    lines = Lines([with_noise(example.line, noise, chance) for example in examples], model.vocabulary, device)
    batch = lines.batch()
    width = batch.mask.shape[1]
    trigger_tags, element_tags, windows, heads = [], [], [], []
    for row, example in enumerate(examples):
        labelled = [(trigger.frame, trigger.span) for trigger in example.triggers]
        trigger_tags.append(_tags(range(len(example.line.words)), labelled, network.frames))
        for trigger in example.triggers:
            window = window_around(trigger.span, len(example.line.words))
            windows.append((row * width, window, trigger.span, network.frames.index(trigger.frame)))
            element_tags.append(_tags(window, _beside_trigger(trigger), network.roles))
            heads.append(row * width + head_of(trigger, example.line))

    embedded = network.embed(lines.words.with_vectors_hidden(noise))
    trigger_scores, context = network.read(embedded, batch)
    loss: Tensor = -network.trigger_chain(trigger_scores, pad(trigger_tags, device), batch.mask)
    if windows:
        targets = Targets.of(context.flatten(0, 1), windows)
        loss = loss - network.element_chain(network.element_scores(targets), pad(element_tags, device), targets.mask)
    if isinstance(network, SharedNetwork):
        loss = loss + _gate_loss(network.gate(embedded)[:, 0], batch.index.flatten()[heads])
    return loss


def _gate_loss(log_odds: Tensor, trigger_words: Tensor) -> Tensor:
    """There are log odds for each distinct word, and `trigger_words` numbers those that should pass."""
    wanted = torch.zeros_like(log_odds)
    wanted[trigger_words] = 1
    weights = 1 + wanted * (_MISSED_TRIGGER - 1)
    return torch.nn.functional.binary_cross_entropy_with_logits(log_odds, wanted, weights, reduction="sum")


def _beside_trigger(trigger: Trigger) -> list[tuple[str, range]]:
    own = trigger.span
    return [(role, span) for role, span in trigger.elements if span.stop <= own.start or span.start >= own.stop]


def _tags(window: range, spans: list[tuple[str, range]], labels: list[str]) -> list[int]:
    """Of spans that overlap, a tagger can give only one: the longest."""
    tags = [0] * len(window)
    for label, span in sorted(spans, key=lambda pair: -len(pair[1])):
        first, stop = span.start - window.start, span.stop - window.start
        if first >= 0 and stop <= len(window) and not any(tags[first:stop]):
            tag_span(tags, labels.index(label), range(first, stop))
    return tags
