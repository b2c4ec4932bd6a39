"""The shipped design: one encoder serves every tagger, and gates say which sentences it need read."""

from typing import cast

import torch
from torch import Tensor, nn

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import CASES, GAPS, GRAM_BUCKETS, Batch, Wording, Words
from ocpipe.components.frames.heads import EventHead, FrameHead
from ocpipe.components.frames.network import BiLSTM, Network
from ocpipe.components.frames.task import Task
from ocpipe.typesystem.frame_kinds import EVENTS, FrameKind


class SharedNetwork(Network):
    def __init__(self, vectors: Tensor, tasks: dict[FrameKind, Task], sizes: Architecture) -> None:
        super().__init__(
            vectors,
            {
                kind: EventHead(task, sizes, vectors.shape[1]) if kind == EVENTS else FrameHead(task, sizes)
                for kind, task in tasks.items()
            },
        )
        self.grams = nn.EmbeddingBag(GRAM_BUCKETS, sizes.spelling, mode="sum")
        self.word = nn.Linear(vectors.shape[1] + sizes.spelling, sizes.word)
        self.case = nn.Embedding(CASES, sizes.word)
        self.gap = nn.Embedding(GAPS, sizes.word)
        self.encoder = BiLSTM(sizes.word, sizes.hidden)
        for table in (self.grams, self.case, self.gap):
            nn.init.normal_(table.weight, std=0.1)

    def head(self, kind: FrameKind) -> FrameHead:
        return cast(FrameHead, super().head(kind))

    def embed(self, words: Words) -> Tensor:
        present = words.grams > 0
        counts = present.sum(1)
        spelling = self.grams(words.grams[present], counts.cumsum(0) - counts) * counts[:, None].rsqrt()
        vectors = self.vectors[words.rows].float()
        embedded: Tensor = self.word(torch.cat([vectors, spelling], 1)) + self.case(words.cases)
        return embedded

    def token_inputs(self, embedded: Tensor, wording: Wording) -> Tensor:
        inputs: Tensor = super().token_inputs(embedded, wording) + self.gap(wording.gaps)
        return inputs

    def encode(self, inputs: Tensor, batch: Batch, kinds: list[FrameKind]) -> list[Tensor]:
        inputs = self.drop(batch.gather(inputs))
        states = self.encoder(inputs, batch.mask)
        both = torch.cat([self.drop(states), inputs.to(states.dtype)], 2)
        return [self.head(kind).context(both) for kind in kinds]
