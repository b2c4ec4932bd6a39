"""The design of Si and Roberts (AMIA 2018): two taggers apart, each reading word vectors and characters."""

import torch
from torch import Tensor, nn

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import CASES, Batch, Wording, Words, reverse
from ocpipe.components.frames.network import BiLSTM, Head, Network, Targets
from ocpipe.components.frames.task import Task
from ocpipe.typesystem.frame_kinds import FrameKind

_LETTER_BUCKETS = 256
_TARGET_SIZE = 5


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


class _PaperHead(Head):
    def __init__(self, task: Task, width: int, sizes: Architecture) -> None:
        super().__init__(task)
        self.triggers = BiLSTM(width, sizes.hidden)
        self.trigger_output = nn.Linear(2 * sizes.hidden, self.trigger_chain.num_tags)
        self.frame = nn.Embedding(len(self.frames), _TARGET_SIZE)
        self.elements = BiLSTM(width + _TARGET_SIZE, sizes.element_hidden)
        self.element_output = nn.Linear(2 * sizes.element_hidden, self.element_chain.num_tags)
        # Five numbers stand among hundreds, and must not be drowned by them.
        nn.init.normal_(self.frame.weight, std=_TARGET_SIZE)

    def read(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        inputs, context = encoded.chunk(2, 2)
        return self.trigger_output(self.drop(self.triggers(inputs, batch.mask))), context

    def element_states(self, targets: Targets) -> Tensor:
        target = self.frame(targets.frames)[:, None] * (targets.distances == 0)[..., None]
        states: Tensor = self.elements(torch.cat([targets.context, target], 2), targets.mask)
        return states


class PaperNetwork(Network):
    def __init__(self, vectors: Tensor, tasks: dict[FrameKind, Task], sizes: Architecture) -> None:
        width = vectors.shape[1] + sizes.spelling
        super().__init__(vectors, {kind: _PaperHead(task, width, sizes) for kind, task in tasks.items()})
        self.trigger_characters = _Characters(sizes.spelling)
        self.element_characters = _Characters(sizes.spelling)

    def embed(self, words: Words) -> Tensor:
        vectors = self.vectors[words.rows].float()
        return torch.cat([vectors, self.trigger_characters(words), vectors, self.element_characters(words)], 1)

    def encode(self, embedded: Tensor, wording: Wording, batch: Batch, kinds: list[FrameKind]) -> list[Tensor]:
        return [self.drop(wording.gather(embedded, batch))] * len(kinds)
