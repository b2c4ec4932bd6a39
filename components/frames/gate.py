"""Picks out the words that might be triggers, so that the encoder reads only the sentences that have one."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray

from ocpipe.components.frames.batches import Words
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.vectors import normal_form
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, FRAMES, FrameKind

_LOWEST_LOG_ODDS = {FRAMES: -2.5, EVENTS: 0.0}  # many common words are an event once in a hundred times
_MOST_REMEMBERED = 200_000
_WORDS_AT_ONCE = 2000
_TYPICAL = len(FRAME_KINDS)  # A verdict has a bit for each kind, and above those the word's typical event, from 1.


class Gate:
    """Judges each distinct word once, from its vector and spelling, so misspelt and unseen triggers pass too."""

    def __init__(self, model: FrameModel) -> None:
        self._model = model
        self._verdicts: dict[int, int] = {}
        self._cache_key = f"verdicts of {id(self)}"

    def judge(self, documents: Sequence[Document]) -> None:
        """Judges the words of a batch together, which is quicker than asking of one document at a time."""
        documents = [document for document in documents if self._cache_key not in document.cache]
        if not documents:
            return
        if len(self._verdicts) > _MOST_REMEMBERED:
            self._verdicts.clear()
        tokens = list(map(tokens_of, documents))
        stops = np.cumsum(list(map(len, tokens)))
        keys, numbers = np.unique(np.concatenate([each.keys for each in tokens]), return_inverse=True)
        verdicts = np.array([self._verdicts.get(key, -1) for key in keys.tolist()], np.int64)
        if len(unseen := (verdicts < 0).nonzero()[0]):
            places = np.empty(len(keys), np.int64)
            places[numbers] = np.arange(len(numbers))
            owners = stops.searchsorted(places[unseen], "right")
            words = [
                documents[owner].text[tokens[owner].begins[back] : tokens[owner].ends[back]]
                for owner, back in zip(owners.tolist(), (places[unseen] - stops[owners]).tolist(), strict=True)
            ]
            parts = (words[at : at + _WORDS_AT_ONCE] for at in range(0, len(words), _WORDS_AT_ONCE))
            verdicts[unseen] = np.concatenate(list(map(self._judge_words, parts)))
            self._verdicts.update(zip(keys[unseen].tolist(), verdicts[unseen].tolist(), strict=True))
        for document, own in zip(documents, np.split(verdicts[numbers], stops[:-1]), strict=True):
            document.cache[self._cache_key] = own

    def candidates(self, document: Document, kind: FrameKind) -> NDArray[np.intp]:
        """Returns the positions of the tokens that may trigger a frame of this kind."""
        return (self._of(document) & 1 << FRAME_KINDS.index(kind)).nonzero()[0]

    def typical_events(self, document: Document) -> NDArray[np.int64]:
        """Returns, for each token, the number of the event that the word mostly evokes, from 1, or else 0."""
        return self._of(document) >> _TYPICAL

    def _of(self, document: Document) -> NDArray[np.int64]:
        self.judge([document])
        verdicts: NDArray[np.int64] = document.cache[self._cache_key]
        return verdicts

    @torch.inference_mode()
    def _judge_words(self, words: list[str]) -> NDArray[np.int64]:
        model, network = self._model, self._model.network
        if not isinstance(network, SharedNetwork):
            return np.ones(len(words), np.int64)
        forms = list(map(normal_form, words))
        embedded = network.embed(Words.of(words, model.vocabulary, model.device))
        verdicts = np.zeros(len(words), np.int64)
        for kind, task in model.tasks.items():
            likely = (network.gate(embedded, kind) > _LOWEST_LOG_ODDS[kind]).cpu().numpy()
            verdicts += (likely | [form in task.trigger_words for form in forms]) << FRAME_KINDS.index(kind)
        if events := model.tasks.get(EVENTS):
            numbers = {name: number for number, name in enumerate(events.schema.frames, 1)}
            verdicts += [numbers.get(events.typical_words.get(form, ""), 0) << _TYPICAL for form in forms]
        return verdicts


@lru_cache(maxsize=3)
def gate_of(model: FrameModel) -> Gate:
    """Returns the gate that all taggers of a loaded model share."""
    return Gate(model)
