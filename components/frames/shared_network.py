"""The shipped design: one encoder serves every tagger, and gates say which sentences it need read."""

from typing import cast

import torch
from torch import Tensor, nn

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import GAPS, Batch, Wording, Words
from ocpipe.components.frames.embedder import Embedder
from ocpipe.components.frames.heads import EventHead, FrameHead
from ocpipe.components.frames.network import BiLSTM, Network
from ocpipe.components.frames.task import Task
from ocpipe.typesystem.frame_kinds import EVENTS, FrameKind


class SharedNetwork(Network):
    """A word's embedding is the encoder's, and then the event head's own if there is one."""

    def __init__(self, vectors: Tensor, tasks: dict[FrameKind, Task], sizes: Architecture) -> None:
        columns, own = range(vectors.shape[1]), sizes.own_event_vectors
        heads = {
            kind: EventHead(task, sizes, columns[-own:]) if kind == EVENTS else FrameHead(task, sizes)
            for kind, task in tasks.items()
        }
        super().__init__(vectors, dict(heads))
        self.embedder = Embedder(columns[: len(columns) - own], sizes.spelling, sizes.word)
        self.gap = nn.Embedding(GAPS, sizes.word)
        self.encoder = BiLSTM(sizes.word, sizes.hidden)
        nn.init.normal_(self.gap.weight, std=0.1)

    def head(self, kind: FrameKind) -> FrameHead:
        return cast(FrameHead, super().head(kind))

    def embed(self, words: Words) -> Tensor:
        embedders = [self.embedder, *(head.embedder for head in self.heads.values() if isinstance(head, EventHead))]
        return torch.cat([embedder(words, self.vectors) for embedder in embedders], 1)

    def gate(self, embedded: Tensor, kind: FrameKind) -> Tensor:
        """Returns the log odds that each word triggers a frame of this kind."""
        size = self.gap.embedding_dim
        log_odds: Tensor = self.head(kind).gate(embedded[:, size:] if kind == EVENTS else embedded[:, :size])
        return log_odds[:, 0].float()

    def encoder_inputs(self, embedded: Tensor, wording: Wording, batch: Batch) -> Tensor:
        own = embedded[:, : self.gap.embedding_dim]
        inputs: Tensor = self.drop(wording.gather(own, batch) + self.gap(wording.gaps[batch.positions]))
        return inputs

    def encode(self, embedded: Tensor, wording: Wording, batch: Batch, kinds: list[FrameKind]) -> list[Tensor]:
        inputs = self.encoder_inputs(embedded, wording, batch)
        states = self.encoder(inputs, batch.mask)
        both = torch.cat([self.drop(states), inputs.to(states.dtype)], 2)
        encoded = [self.head(kind).context(both) for kind in kinds]
        if EVENTS in kinds:
            own = self.drop(wording.gather(embedded[:, self.gap.embedding_dim :], batch))
            encoded[kinds.index(EVENTS)] += own
        return encoded
