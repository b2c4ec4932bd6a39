"""The two BiLSTM-CRF taggers: over one shared encoder, or apart, as Si and Roberts (AMIA 2018) have them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import CASES, GAPS, GRAM_BUCKETS, Batch, Words, reverse
from ocpipe.components.frames.crf import Chain
from ocpipe.components.frames.topic import TOPICS

REACH = 48  # tokens either side of a trigger that may hold its elements
_FORBIDDEN = -1e4
_LETTER_BUCKETS = 256
_TARGET_SIZE = 5


@dataclass(frozen=True)
class Targets:
    """A row for each frame: the encoder's context of the tokens near its trigger."""

    context: Tensor
    distances: Tensor  # from the trigger, signed; 0 inside it
    frames: Tensor
    mask: Tensor

    @classmethod
    def of(cls, context: Tensor, windows: Sequence[tuple[int, range, range, int]]) -> "Targets":
        """`context` has a row for each token. A window is its line's first row, its span, its trigger and frame."""
        numbers = [
            (line + window.start, line + window.stop, line + trigger.start, line + trigger.stop, frame)
            for line, window, trigger, frame in windows
        ]
        start, stop, first, after, frames = torch.tensor(numbers, device=context.device).T[..., None]
        positions = start + torch.arange(int((stop - start).max()), device=context.device)
        distances = (positions - first).clamp(max=0) + (positions - after + 1).clamp(min=0)
        rows = nn.functional.embedding(positions.minimum(stop - 1), context)
        return cls(rows, distances.clamp(-REACH, REACH), frames[:, 0], positions < stop)


def window_around(trigger: range, line_length: int) -> range:
    return range(max(0, trigger.start - REACH), min(line_length, trigger.stop + REACH))


class BiLSTM(nn.Module):
    """Two one-way LSTMs: torch's own reads padding backwards unless it is packed, which is several times slower."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([self.ahead(inputs)[0], reverse(self.back(reverse(inputs, mask))[0], mask)], 2)


class Network(nn.Module, ABC):
    """What both designs share: fixed word vectors, two CRFs, and the schema as a mask."""

    vectors: Tensor
    barred: Tensor
    trigger_output: nn.Linear
    element_output: nn.Linear

    def __init__(self, vectors: Tensor, roles: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self.frames = list(roles)
        self.roles = sorted({role for allowed in roles.values() for role in allowed})
        self.dropout = 0.0
        self.register_buffer("vectors", vectors)
        barred = [[False] + [role not in roles[frame] for role in self.roles for _ in "BI"] for frame in roles]
        self.register_buffer("barred", torch.tensor(barred), persistent=False)
        self.trigger_chain = Chain(len(self.frames))
        self.element_chain = Chain(len(self.roles))

    @abstractmethod
    def embed(self, words: Words) -> Tensor: ...

    @abstractmethod
    def read(self, embedded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """For each token, the scores of the trigger tags, and the context that the element tagger reads."""

    @abstractmethod
    def _element_states(self, targets: Targets) -> Tensor: ...

    def element_scores(self, targets: Targets) -> Tensor:
        scores: Tensor = self.element_output(self.drop(self._element_states(targets))).float()
        own_trigger = (targets.distances == 0)[..., None] & (torch.arange(scores.shape[2], device=scores.device) > 0)
        return scores.masked_fill(self.barred[targets.frames, None] | own_trigger, _FORBIDDEN)

    def drop(self, values: Tensor) -> Tensor:
        """Dropout with one mask for a whole line (Gal and Ghahramani 2016), which also needs few random numbers."""
        if not self.training:
            return values
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), self.dropout)


class SharedNetwork(Network):
    def __init__(self, vectors: Tensor, roles: Mapping[str, Sequence[str]], sizes: Architecture) -> None:
        super().__init__(vectors, roles)
        self.grams = nn.EmbeddingBag(GRAM_BUCKETS, sizes.spelling, mode="sum")
        self.word = nn.Linear(vectors.shape[1] + sizes.spelling, sizes.word)
        self.case = nn.Embedding(CASES, sizes.word)
        self.gap = nn.Embedding(GAPS, sizes.word)
        self.gate = nn.Sequential(nn.Linear(sizes.word, 64), nn.ReLU(), nn.Linear(64, 1))
        self.encoder = BiLSTM(sizes.word, sizes.hidden)
        self.context = nn.Linear(2 * sizes.hidden + sizes.word, sizes.context)
        self.topic = nn.Embedding(TOPICS, sizes.context)
        self.trigger_output = nn.Linear(sizes.context, self.trigger_chain.num_tags)
        self.trigger = nn.Linear(sizes.context, 2 * sizes.context)
        self.frame = nn.Embedding(len(self.frames), sizes.context)
        self.distance = nn.Embedding(2 * REACH + 1, sizes.context)
        widths = [sizes.context] + [2 * sizes.element_hidden] * (sizes.element_layers - 1)
        self.elements = nn.ModuleList(BiLSTM(width, sizes.element_hidden) for width in widths)
        self.element_output = nn.Linear(2 * sizes.element_hidden + sizes.context, self.element_chain.num_tags)
        for table in (self.grams, self.case, self.gap, self.topic, self.frame):
            nn.init.normal_(table.weight, std=0.1)
        with torch.no_grad():  # Far distances are rare, so like distances start alike.
            steps = torch.arange(-REACH, REACH + 1.0)[:, None]
            waves = steps.sign() * steps.abs().log1p() * torch.randn(sizes.context) + 6.3 * torch.rand(sizes.context)
            self.distance.weight.copy_(0.5 * waves.sin())
            self.distance.weight[REACH].normal_()

    def embed(self, words: Words) -> Tensor:
        present = words.grams > 0
        counts = present.sum(1)
        spelling = self.grams(words.grams[present], counts.cumsum(0) - counts) * counts[:, None].rsqrt()
        embedded: Tensor = self.word(torch.cat([self.vectors[words.rows].float(), spelling], 1)) + self.case(
            words.cases
        )
        return embedded

    def encode(self, embedded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The encoder's inputs and its states."""
        inputs = self.drop(nn.functional.embedding(batch.index, embedded) + self.gap(batch.gaps))
        return inputs, self.encoder(inputs, batch.mask)

    def read(self, embedded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        inputs, states = self.encode(embedded, batch)
        context = self.context(torch.cat([self.drop(states), inputs.to(states.dtype)], 2))
        trigger_scores = self.trigger_output((context + self.topic(batch.topics)).relu())
        return trigger_scores.float(), context

    def _element_states(self, targets: Targets) -> Tensor:
        rows = torch.arange(len(targets.frames), device=targets.frames.device)
        head = targets.context[rows, (targets.distances < 0).sum(1)]
        scale, shift = self.trigger(head + self.frame(targets.frames))[:, None].chunk(2, 2)
        told = torch.addcmul(shift, targets.context, 2 * scale.sigmoid())
        states = told + self.distance(targets.distances + REACH).to(told.dtype)
        for layer in self.elements:
            states = layer(self.drop(states), targets.mask)
        return torch.cat([states, told.relu()], 2)


class _Characters(nn.Module):
    """The last states of a BiLSTM over a word's letters."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.letter = nn.Embedding(_LETTER_BUCKETS, size // 2)
        self.case = nn.Embedding(CASES, size // 2)
        self.reader = BiLSTM(size // 2, size // 2)

    def forward(self, words: Words) -> Tensor:
        mask = words.letters > 0
        letters = self.letter(words.letters % _LETTER_BUCKETS) + self.case(words.cases)[:, None]
        ahead, back = self.reader(letters, mask).chunk(2, 2)
        return torch.cat([reverse(ahead, mask)[:, 0], back[:, 0]], 1)


class PaperNetwork(Network):
    def __init__(self, vectors: Tensor, roles: Mapping[str, Sequence[str]], sizes: Architecture) -> None:
        super().__init__(vectors, roles)
        width = vectors.shape[1] + sizes.spelling
        self.trigger_characters = _Characters(sizes.spelling)
        self.triggers = BiLSTM(width, sizes.hidden)
        self.trigger_output = nn.Linear(2 * sizes.hidden, self.trigger_chain.num_tags)
        self.element_characters = _Characters(sizes.spelling)
        self.frame = nn.Embedding(len(self.frames), _TARGET_SIZE)
        self.elements = BiLSTM(width + _TARGET_SIZE, sizes.element_hidden)
        self.element_output = nn.Linear(2 * sizes.element_hidden, self.element_chain.num_tags)
        # Five numbers stand among hundreds, and must not be drowned by them.
        nn.init.normal_(self.frame.weight, std=_TARGET_SIZE)

    def embed(self, words: Words) -> Tensor:
        vectors = self.vectors[words.rows].float()
        return torch.cat([vectors, self.trigger_characters(words), vectors, self.element_characters(words)], 1)

    def read(self, embedded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        inputs, context = self.drop(nn.functional.embedding(batch.index, embedded)).chunk(2, 2)
        return self.trigger_output(self.drop(self.triggers(inputs, batch.mask))).float(), context

    def _element_states(self, targets: Targets) -> Tensor:
        target = self.frame(targets.frames)[:, None] * (targets.distances == 0)[..., None]
        states: Tensor = self.elements(torch.cat([targets.context, target], 2), targets.mask)
        return states
