"""Picks out the words that might be triggers, so that the encoder reads only the sentences that have one."""

import numpy as np
import torch
from numpy.typing import NDArray

from ocpipe.components.frames.batches import Words
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.vectors import normal_form
from ocpipe.pipeline.tokens import Tokens

_LOWEST_LOG_ODDS = -2.5
_MOST_REMEMBERED = 200_000
_WORDS_AT_ONCE = 2000


class Gate:
    """Judges each distinct word once, from its vector and spelling, so misspelt and unseen triggers pass too."""

    def __init__(self, model: FrameModel) -> None:
        self.model = model
        self._passes: dict[int, bool] = {}

    def candidates(self, texts: list[tuple[str, Tokens]]) -> list[NDArray[np.intp]]:
        """For each text, the positions of the tokens that pass."""
        if len(self._passes) > _MOST_REMEMBERED:
            self._passes.clear()
        passes = self._passes
        keys = [tokens.keys.tolist() for _, tokens in texts]
        unseen = {
            key: text[tokens.begins[position] : tokens.ends[position]]
            for (text, tokens), own_keys in zip(texts, keys, strict=True)
            for position, key in enumerate(own_keys)
            if key not in passes
        }
        passes.update(zip(unseen, self.judge(list(unseen.values())), strict=True))
        return [np.fromiter(map(passes.__getitem__, own_keys), bool).nonzero()[0] for own_keys in keys]

    def judge(self, words: list[str]) -> list[bool]:
        parts = (words[at : at + _WORDS_AT_ONCE] for at in range(0, len(words), _WORDS_AT_ONCE))
        return [verdict for part in parts for verdict in self._judge(part)]

    @torch.inference_mode()
    def _judge(self, words: list[str]) -> list[bool]:
        model, network = self.model, self.model.network
        if not isinstance(network, SharedNetwork):
            return [True] * len(words)
        log_odds = network.gate(network.embed(Words.of(words, model.vocabulary, model.device)))[:, 0].tolist()
        return [
            odds > _LOWEST_LOG_ODDS or normal_form(word) in model.trigger_words
            for word, odds in zip(words, log_odds, strict=True)
        ]
