"""Teach the encoder a language from unlabelled notes: guess each word from the words on either side of it."""

import random
from collections.abc import Iterable

import torch
from torch import nn
from tqdm import tqdm

from ocpipe.components.frames.batches import Lines, Wording, read_line
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.training.optimizer import Optimizer
from ocpipe.components.frames.training.recipe import PRETRAINING, Recipe
from ocpipe.pipeline.tokens import tokenize

_LINE_TOKENS = 48
_LINES = 40


def pretrain(model: FrameModel, texts: Iterable[str], seed: int = 0, recipe: Recipe = PRETRAINING) -> None:
    """The cloze task of Baevski et al. (2019); the candidates are the words of the same batch."""
    network = model.network
    assert isinstance(network, SharedNetwork)
    torch.manual_seed(seed)
    chance = random.Random(seed)
    notes = [(text, tokenize(text)) for text in texts]
    hidden, size = network.encoder.ahead.hidden_size, network.gap.embedding_dim
    guess = nn.Sequential(nn.Linear(2 * hidden, 2 * size), nn.ReLU(), nn.Linear(2 * size, size)).to(model.device)
    optimizer = Optimizer(nn.ModuleList([network, guess]), recipe)
    network.start_training(recipe.dropout)
    for epoch in range(recipe.epochs):
        starts = [
            (text, tokens, first)
            for text, tokens in notes
            for first in range(chance.randrange(_LINE_TOKENS), len(tokens) - _LINE_TOKENS, _LINE_TOKENS)
        ]
        chance.shuffle(starts)
        progress = tqdm(range(0, len(starts), _LINES), f"Pretraining {epoch + 1}/{recipe.epochs}", mininterval=30)
        for at in progress:
            chosen = [
                read_line(text, tokens, first, first + _LINE_TOKENS) for text, tokens, first in starts[at : at + _LINES]
            ]
            wording, batch = Wording.of(chosen, model.vocabulary, model.device), Lines(chosen, model.device).batch()
            with torch.autocast(model.device.type, torch.bfloat16, recipe.half_precision):
                embedded = network.embed(wording.words.with_vectors_hidden(recipe.noise))
                inputs = network.encoder_inputs(embedded, wording, batch)
                ahead, back = network.encoder(inputs, batch.mask).chunk(2, 2)
                scores = guess(torch.cat([ahead[:, :-2], back[:, 2:]], 2)) @ embedded[:, :size].T
            wanted = wording.numbers[batch.positions[:, 1:-1]]
            loss = nn.functional.cross_entropy(scores.flatten(0, 1).float(), wanted.flatten())
            optimizer.step(loss, epoch + at / len(starts))
            progress.set_postfix(loss=loss.item(), refresh=False)
    network.eval()
