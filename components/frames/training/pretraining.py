"""Teach the encoder a language from unlabelled notes: guess each word from the words on either side of it."""

import random
from collections.abc import Iterable

import torch
from torch import nn
from tqdm import tqdm

from ocpipe.components.frames.batches import Lines, read_line
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.training.optimizer import Optimizer
from ocpipe.components.frames.training.recipe import Recipe
from ocpipe.pipeline.tokens import tokenize

_LINE_TOKENS = 48
_LINES = 40
_RECIPE = Recipe(epochs=2, rate=5e-3, weight_decay=0.01, dropout=0.05)


def pretrain(model: FrameModel, texts: Iterable[str], seed: int = 0) -> None:
    """The cloze task of Baevski et al. (2019); the candidates are the words of the same batch."""
    network = model.network
    assert isinstance(network, SharedNetwork)
    torch.manual_seed(seed)
    chance = random.Random(seed)
    notes = [(text, tokenize(text)) for text in texts]
    hidden, size = network.encoder.ahead.hidden_size, network.word.out_features
    guess = nn.Sequential(nn.Linear(2 * hidden, 2 * size), nn.ReLU(), nn.Linear(2 * size, size)).to(model.device)
    optimizer = Optimizer(nn.ModuleList([network, guess]), _RECIPE)
    network.train().dropout = _RECIPE.dropout
    for epoch in range(_RECIPE.epochs):
        starts = [
            (text, tokens, first)
            for text, tokens in notes
            for first in range(chance.randrange(_LINE_TOKENS), len(tokens) - _LINE_TOKENS, _LINE_TOKENS)
        ]
        chance.shuffle(starts)
        progress = tqdm(range(0, len(starts), _LINES), f"Pretraining {epoch + 1}/{_RECIPE.epochs}", mininterval=30)
        for at in progress:
            chosen = [
                read_line(text, tokens, first, first + _LINE_TOKENS) for text, tokens, first in starts[at : at + _LINES]
            ]
            lines = Lines(chosen, model.vocabulary, model.device)
            batch, embedded = lines.batch(), network.embed(lines.words.with_vectors_hidden(_RECIPE.noise))
            ahead, back = network.encode(embedded, batch)[1].chunk(2, 2)
            scores = guess(torch.cat([ahead[:, :-2], back[:, 2:]], 2)) @ embedded.T
            loss = nn.functional.cross_entropy(scores.flatten(0, 1), batch.index[:, 1:-1].flatten())
            optimizer.step(loss, epoch + at / len(starts))
            progress.set_postfix(loss=loss.item(), refresh=False)
    network.eval()
