"""The shipped design: one encoder serves both taggers, and a gate says which sentences it need read."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import CASES, GAPS, GRAM_BUCKETS, Batch, Words
from ocpipe.components.frames.network import REACH, BiLSTM, Network, Targets
from ocpipe.components.frames.topic import TOPICS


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
        vectors = self.vectors[words.rows].float()
        embedded: Tensor = self.word(torch.cat([vectors, spelling], 1)) + self.case(words.cases)
        return embedded

    def encode(self, embedded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The encoder's inputs and its states."""
        inputs = self.drop(nn.functional.embedding(batch.index, embedded) + self.gap(batch.gaps))
        return inputs, self.encoder(inputs, batch.mask)

    def read(self, embedded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        inputs, states = self.encode(embedded, batch)
        context = self.context(torch.cat([self.drop(states), inputs], 2))
        return self.trigger_output((context + self.topic(batch.topics)).relu()), context

    def _element_states(self, targets: Targets) -> Tensor:
        rows = torch.arange(len(targets.frames), device=targets.frames.device)
        head = targets.context[rows, (targets.distances < 0).sum(1)]
        scale, shift = self.trigger(head + self.frame(targets.frames))[:, None].chunk(2, 2)
        told = torch.addcmul(shift, targets.context, 2 * scale.sigmoid())
        states = told + self.distance(targets.distances + REACH)
        for layer in self.elements:
            states = layer(self.drop(states), targets.mask)
        return torch.cat([states, told.relu()], 2)
