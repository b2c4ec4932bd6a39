"""What both designs of network share: an encoder, and for each kind of frame a head of two BiLSTM-CRF taggers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ocpipe.components.frames.batches import Batch, Wording, Words, round_up
from ocpipe.components.frames.crf import Chain
from ocpipe.components.frames.task import Task
from ocpipe.typesystem.frame_kinds import FrameKind

REACH = 48  # tokens either side of a trigger that may hold its elements
_FORBIDDEN = -1e4


@dataclass(frozen=True)
class Targets:
    """A row for each frame: the context of the tokens near its trigger."""

    context: Tensor
    distances: Tensor  # from the trigger, signed; 0 inside it
    triggers: Tensor  # the position of the trigger's first token
    frames: Tensor
    mask: Tensor

    @classmethod
    def of(cls, context: Tensor, windows: NDArray[np.int64]) -> "Targets":
        """`context` has a row for each token. A window is its first row and stop, its trigger's, and its frame."""
        start, stop, first, after, frames = windows.T[..., None]
        positions = start + np.arange((stop - start).max())
        distances = np.minimum(positions - first, 0) + np.maximum(positions - after + 1, 0)
        columns = np.minimum(positions, stop - 1), distances.clip(-REACH, REACH), (first - start)[:, 0], frames[:, 0]
        rows, *others = (torch.from_numpy(column).to(context.device) for column in (*columns, positions < stop))
        return cls(nn.functional.embedding(rows, context), *others)

    def at_triggers(self, values: Tensor) -> Tensor:
        return values[torch.arange(len(values), device=values.device), self.triggers]


def window_around(trigger: range, line_length: int) -> range:
    return range(max(0, trigger.start - REACH), min(line_length, trigger.stop + REACH))


class BiLSTM(nn.Module):
    """Two one-way LSTMs: torch's own reads padding backwards unless it is packed, which is several times slower."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden)
        self.back = nn.LSTM(inputs, hidden)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Takes and returns a row for each line. The LSTMs get time first, padded to a round shape."""
        rows, width = mask.shape
        lines, steps = np.arange(round_up(rows)).clip(max=rows - 1), np.arange(round_up(width))[:, None]
        backwards = np.maximum(mask.sum(1).cpu().numpy()[lines] - 1 - steps, 0)
        flat, states = inputs.flatten(0, 1), []
        for lstm, order in ((self.ahead, np.minimum(steps, width - 1)), (self.back, backwards)):
            read = lstm(_rows(flat, lines * width + order))[0]
            states.append(_rows(read.flatten(0, 1), (order * len(lines) + lines)[:width, :rows].T))
        return torch.cat(states, 2)


def _rows(table: Tensor, numbers: NDArray[np.int64]) -> Tensor:
    return nn.functional.embedding(torch.from_numpy(numbers).to(table.device), table)


class LineDropout(nn.Dropout):
    """Dropout with one mask for a whole line (Gal and Ghahramani 2016), which also needs few random numbers."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


class Head(nn.Module, ABC):
    """The two taggers of one kind of frame: a CRF for triggers, and one for elements with the schema as its mask."""

    barred: Tensor
    trigger_output: nn.Linear
    element_output: nn.Linear

    def __init__(self, task: Task) -> None:
        super().__init__()
        roles = task.schema.frames
        self.task = task
        self.frames = list(roles)
        self.roles = sorted(task.schema.roles)
        self.drop = LineDropout(0)
        barred = [[False] + [role not in roles[frame] for role in self.roles for _ in "BI"] for frame in roles]
        self.register_buffer("barred", _FORBIDDEN * torch.tensor(barred), persistent=False)
        self.trigger_chain = Chain(len(task.trigger_labels))
        self.element_chain = Chain(len(self.roles))

    @abstractmethod
    def read(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Returns, for each token, the scores of the trigger tags and the context that the element tagger reads."""

    @abstractmethod
    def element_states(self, targets: Targets) -> Tensor: ...

    def element_scores(self, states: Tensor, targets: Targets) -> Tensor:
        scores: Tensor = self.element_output(self.drop(states)).float() + self.barred[targets.frames, None]
        scores[..., 1:] += _FORBIDDEN * (targets.distances == 0)[..., None]
        return scores

    def modality_scores(self, states: Tensor, targets: Targets) -> Tensor | None:
        """Returns a score for each modality, where frames of this kind have one."""
        return None


class Network(nn.Module, ABC):
    """Fixed word vectors, an encoder, and the heads."""

    vectors: Tensor

    def __init__(self, vectors: Tensor, heads: dict[FrameKind, Head]) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.heads = nn.ModuleDict({kind.name: head for kind, head in heads.items()})
        self.drop = LineDropout(0)

    def head(self, kind: FrameKind) -> Head:
        return cast(Head, self.heads[kind.name])

    @abstractmethod
    def embed(self, words: Words) -> Tensor: ...

    @abstractmethod
    def encode(self, embedded: Tensor, wording: Wording, batch: Batch, kinds: list[FrameKind]) -> list[Tensor]:
        """Reads the lines once, and returns what the head of each of these kinds starts from."""

    def start_training(self, dropout: float) -> None:
        for module in self.train().modules():
            if isinstance(module, LineDropout):
                module.p = dropout
