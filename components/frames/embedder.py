"""Gives each distinct word its input to a network."""

import torch
from torch import Tensor, nn

from ocpipe.components.frames.batches import CASES, GRAM_BUCKETS, Words


class Embedder(nn.Module):
    """Joins some `columns` of a word's fixed vector to what is learned of its spelling and its letter case."""

    def __init__(self, columns: range, spelling: int, size: int) -> None:
        super().__init__()
        self.columns = slice(columns.start, columns.stop)
        self.grams = nn.EmbeddingBag(GRAM_BUCKETS, spelling, mode="sum")
        self.word = nn.Linear(len(columns) + spelling, size)
        self.case = nn.Embedding(CASES, size)
        for table in (self.grams, self.case):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, words: Words, vectors: Tensor) -> Tensor:
        present = words.grams > 0
        counts = present.sum(1)
        spelling = self.grams(words.grams[present], counts.cumsum(0) - counts) * counts[:, None].rsqrt()
        known = vectors[words.rows, self.columns].float()
        embedded: Tensor = self.word(torch.cat([known, spelling], 1)) + self.case(words.cases)
        return embedded
