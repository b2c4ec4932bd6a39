"""What both designs of the two BiLSTM-CRF taggers share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ocpipe.components.frames.batches import Batch, Words, reverse
from ocpipe.components.frames.crf import Chain

REACH = 48  # tokens either side of a trigger that may hold its elements
_FORBIDDEN = -1e4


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
    """Fixed word vectors, two CRFs, and the schema as a mask."""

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
        scores: Tensor = self.element_output(self.drop(self._element_states(targets)))
        own_trigger = (targets.distances == 0)[..., None] & (torch.arange(scores.shape[2], device=scores.device) > 0)
        return scores.masked_fill(self.barred[targets.frames, None] | own_trigger, _FORBIDDEN)

    def drop(self, values: Tensor) -> Tensor:
        """Dropout with one mask for a whole line (Gal and Ghahramani 2016), which also needs few random numbers."""
        if not self.training:
            return values
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), self.dropout)
