"""The networks of the two papers. Neither's output depends on what else is in the batch, once trained."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ocpipe.components.classifier.study.learners import NetworkSettings

POOL = 2
# A patient's whole record may have millions of windows, and each takes a number for every filter.
WINDOWS_AT_ONCE = 20_000


class RecurrentNetwork(nn.Module):
    """The treatment-change paper's network: embedding, convolution, max pooling, then an LSTM, BiLSTM or GRU."""

    def __init__(self, embeddings: list[nn.Embedding], settings: NetworkSettings, columns: int, classes: int) -> None:
        super().__init__()
        cell, filters, units = settings.architecture, settings.filters, settings.units
        [self.embedding] = embeddings
        self.convolution = nn.Conv1d(self.embedding.embedding_dim, filters, settings.kernel, padding="same")
        # A layer for each direction, as packed sequences are several times slower on a CPU.
        layer = nn.GRU if cell == "gru" else nn.LSTM
        self.directions = nn.ModuleList(layer(filters, units, batch_first=True) for _ in range(1 + (cell == "bilstm")))
        self.dropout = nn.Dropout(1 - settings.keep)
        self.output = nn.Linear(units * len(self.directions) + columns, classes)
        for name, parameter in self.directions.named_parameters():
            # As in Keras, which the paper used, an LSTM starts out remembering; a GRU's second gate does the same.
            if "bias_ih" in name:
                nn.init.ones_(parameter[units : 2 * units])

    def forward(self, sequences: Sequence[list[Tensor]], table: Tensor) -> Tensor:
        texts = sequences[0]
        ids = functional.pad(pad_sequence(texts, batch_first=True), (0, POOL))
        steps = functional.max_pool1d(self.convolution(self.embedding(ids).mT).relu(), POOL).mT
        last = torch.tensor([max(len(text) - 1, 0) // POOL for text in texts], device=ids.device)
        rows = torch.arange(len(texts), device=ids.device)
        states = [self.directions[0](steps)[0][rows, last]]
        if len(self.directions) > 1:
            backwards = (last[:, None] - torch.arange(steps.shape[1], device=ids.device)).clamp(min=0)
            states.append(self.directions[1](steps[rows[:, None], backwards])[0][rows, last])
        return torch.as_tensor(self.output(torch.cat([self.dropout(torch.cat(states, dim=1)), table], dim=1)))


class PooledConvolution(nn.Module):
    """A convolution over embedded terms and the maximum of each filter, without padding a batch.

    Each distinct term is multiplied by the filters once, and a window is then a sum of those products. Only the
    window that wins a filter has a gradient, so the search runs without one and the winners are summed again with it.
    """

    def __init__(self, embedding: nn.Embedding, filters: int, kernel: int) -> None:
        super().__init__()
        self.embedding = embedding
        self.convolution = nn.Conv1d(embedding.embedding_dim, filters, kernel)

    def forward(self, texts: list[Tensor]) -> Tensor:
        weight = self.convolution.weight
        filters, size, kernel = weight.shape
        texts = [functional.pad(text, (0, max(kernel - len(text), 0))) for text in texts]
        terms, places = torch.unique(torch.cat(texts), return_inverse=True)
        # A row for each term at each place in a window.
        products = (self.embedding(terms) @ weight.permute(1, 2, 0).reshape(size, -1)).view(-1, filters)
        offsets, winners = torch.arange(kernel, device=weight.device), []
        with torch.no_grad():
            for text in places.split([len(text) for text in texts]):
                windows = text.unfold(0, kernel, 1) * kernel + offsets
                winners.append(_best_windows(windows, products.detach()).T)
        maxima = products.gather(0, torch.cat(winners)).view(len(texts), kernel, filters).sum(dim=1)
        return torch.as_tensor(maxima + self.convolution.bias)


def _best_windows(windows: Tensor, products: Tensor) -> Tensor:
    """Returns the window with the largest response for each filter. A window lists rows of `products`."""
    best = [
        part[_best_rows(functional.embedding_bag(part, products, mode="sum"))]
        for part in torch.split(windows, WINDOWS_AT_ONCE)
    ]
    if len(best) == 1:
        return best[0]
    responses = torch.stack([products.gather(0, each.T).sum(dim=0) for each in best])
    return torch.stack(best)[responses.argmax(dim=0), torch.arange(products.shape[1], device=products.device)]


def _best_rows(responses: Tensor) -> Tensor:
    """Computes `argmax(dim=0)`. On a CPU, max pooling does that many times quicker."""
    if responses.device.type != "cpu":
        return responses.argmax(dim=0)
    image = responses[None, :, None, :].permute(0, 3, 1, 2)
    return torch.as_tensor(functional.max_pool2d(image, (len(responses), 1), return_indices=True)[1].flatten())


class KnowledgeGuidedCnn(nn.Module):
    """The recurrence paper's network: a pooled convolution for each sequence, joined with the structured data."""

    def __init__(self, embeddings: list[nn.Embedding], settings: NetworkSettings, columns: int, classes: int) -> None:
        super().__init__()
        self.channels = nn.ModuleList(PooledConvolution(each, settings.filters, settings.kernel) for each in embeddings)
        width, units = settings.filters * len(embeddings) + columns, settings.units
        self.head = nn.Sequential(
            # With momentum 0.5 the running statistics keep up in the few steps that a small cohort gives.
            nn.BatchNorm1d(width, momentum=0.5),
            nn.Linear(width, units),
            nn.Dropout(1 - settings.keep),
            nn.ReLU(),
            nn.Linear(units, classes),
        )

    def forward(self, sequences: Sequence[list[Tensor]], table: Tensor) -> Tensor:
        pooled = [channel(texts) for channel, texts in zip(self.channels, sequences, strict=True)]
        return torch.as_tensor(self.head(torch.cat([*pooled, table], dim=1)))
