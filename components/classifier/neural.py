"""Training a network: Adam, early stopping, and the choice of vectors, all on validation patients."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import nn

from ocpipe.components.classifier.folds import hold_out
from ocpipe.components.classifier.inputs import Floats, Inputs, Integers, Sequences
from ocpipe.components.classifier.learners import Architecture, Task, Training
from ocpipe.components.classifier.networks import KnowledgeGuidedCnn, RecurrentNetwork
from ocpipe.pipeline.errors import OcpipeError

GRADIENT_LIMIT = 5.0


@dataclass
class Network:
    """`keep` is the share of units that dropout keeps. Training stops after `patience` epochs without a gain."""

    architecture: Architecture
    filters: int = 32
    kernel: int = 3
    units: int = 100
    batch_size: int = 64
    keep: float = 1.0
    learning_rate: float = 0.001
    epochs: int = 50
    patience: int = 5
    validation_share: float = 0.1

    def __post_init__(self) -> None:
        if min(self.filters, self.kernel, self.units, self.batch_size - 1, self.epochs, self.patience) < 1:
            raise OcpipeError("sizes and epochs must be 1 or more, and batch_size 2 or more.")
        if not (0 < self.keep <= 1 and 0 < self.validation_share < 1 and self.learning_rate > 0):
            raise OcpipeError("keep and validation_share must be shares above 0, and learning_rate above 0.")

    def fit(self, inputs: Inputs, task: Task) -> Training:
        """Trains once for each choice of vectors, and keeps the epoch and choice with the lowest validation loss."""
        self.class_count = task.class_count
        train, held = hold_out(task.labels, task.patients, self.validation_share, task.seed)
        choices = product(*(sequences.embeddings for sequences in inputs.sequences))
        trials = [(list(choice), *self._train(inputs, choice, task, train, held)) for choice in choices]
        self.vectors, network, epochs = min(trials, key=lambda trial: min(e["validation_loss"] for e in trial[2]))
        self.weights = {name: tensor.cpu().numpy() for name, tensor in _learned(network).items()}
        best = min(range(len(epochs)), key=lambda epoch: epochs[epoch]["validation_loss"])
        chosen = {"vectors": " + ".join(self.vectors), "epoch": best + 1}
        return Training(held, self._run(network, inputs.take(held)), chosen, epochs)

    def scores(self, inputs: Inputs) -> Floats:
        network = self._build(inputs, self.vectors)
        network.load_state_dict(network.state_dict() | {k: torch.tensor(v) for k, v in self.weights.items()})
        return self._run(network, inputs)

    def _build(self, inputs: Inputs, vectors: Sequence[str]) -> nn.Module:
        embeddings = [_embedding(part, name) for part, name in zip(inputs.sequences, vectors, strict=True)]
        table_width = sum(table.values.shape[1] for table in inputs.tables)
        shape = (self.filters, self.kernel, self.units, 1 - self.keep, table_width, self.class_count)
        if self.architecture == "kcnn":
            return KnowledgeGuidedCnn(embeddings, *shape)
        return RecurrentNetwork(embeddings[0], self.architecture, *shape)

    def _train(
        self, inputs: Inputs, vectors: Sequence[str], task: Task, train: Integers, held: Integers
    ) -> tuple[nn.Module, list[dict[str, float]]]:
        torch.manual_seed(task.seed)
        random, device = np.random.default_rng(task.seed), torch_device(task.device)
        network = self._build(inputs, vectors).to(device)
        optimiser = torch.optim.Adam(
            [p for p in network.parameters() if p.requires_grad], self.learning_rate, fused=True
        )
        labels = torch.tensor(task.labels, dtype=torch.int64)
        epochs: list[dict[str, float]] = []
        best_loss, best_epoch, best_state = np.inf, 0, {}
        for epoch in range(self.epochs):
            network.train()
            order, outputs = random.permutation(train), []
            # Batches of even size, since batch normalisation cannot take a last batch of one.
            for rows in np.array_split(order, min(-(-len(order) // self.batch_size), len(order) // 2)):
                output = network(*_batch(inputs.take(rows), device))
                optimiser.zero_grad()
                torch.autograd.backward(nn.functional.cross_entropy(output, labels[rows].to(device)))
                nn.utils.clip_grad_norm_(network.parameters(), GRADIENT_LIMIT)
                optimiser.step()
                outputs.append(output.detach().cpu())
            validation = torch.tensor(self._run(network, inputs.take(held)))
            epochs.append(
                _progress("training", torch.cat(outputs), labels[order])
                | _progress("validation", validation, labels[held])
            )
            if epochs[-1]["validation_loss"] < best_loss:
                best_loss, best_epoch = epochs[-1]["validation_loss"], epoch
                best_state = {name: tensor.clone() for name, tensor in _learned(network).items()}
            elif epoch - best_epoch >= self.patience:
                break
        network.load_state_dict(network.state_dict() | best_state)
        return network, epochs

    def _run(self, network: nn.Module, inputs: Inputs) -> Floats:
        network.eval()
        device = next(network.parameters()).device
        by_length = np.argsort([len(run) for run in inputs.sequences[0].ids])
        scores = np.zeros((len(by_length), self.class_count))
        with torch.no_grad():
            for start in range(0, len(by_length), self.batch_size):
                rows = by_length[start : start + self.batch_size]
                scores[rows] = network(*_batch(inputs.take(rows), device)).cpu().numpy()
        return scores


def torch_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError):
        raise OcpipeError(
            f"PyTorch cannot use the device '{name}' here. Leave out --device to train on the CPU."
        ) from None


def _embedding(part: Sequences, name: str) -> nn.Embedding:
    """Vectors that training will change are copied, as other models share them."""
    weight = torch.from_numpy(part.embeddings[name].copy() if part.trainable else part.embeddings[name])
    embedding: nn.Embedding = nn.Embedding.from_pretrained(weight, not part.trainable, padding_idx=0)  # type: ignore[no-untyped-call]
    return embedding


def _learned(network: nn.Module) -> dict[str, torch.Tensor]:
    """The state of a network without its fixed vectors, which the features hold."""
    fixed = {name for name, parameter in network.named_parameters() if not parameter.requires_grad}
    return {name: tensor for name, tensor in network.state_dict().items() if name not in fixed}


def _batch(inputs: Inputs, device: torch.device) -> tuple[list[list[torch.Tensor]], torch.Tensor]:
    sequences = [[torch.from_numpy(run).to(device) for run in part.ids] for part in inputs.sequences]
    table: Any = inputs.matrix() if inputs.tables else np.zeros((len(sequences[0]), 0))
    return sequences, torch.tensor(
        table.toarray() if sparse.issparse(table) else table, dtype=torch.float32, device=device
    )


def _progress(part: str, scores: torch.Tensor, labels: torch.Tensor) -> dict[str, float]:
    loss, right = nn.functional.cross_entropy(scores, labels), (scores.argmax(dim=1) == labels).float()
    return {f"{part}_loss": loss.item(), f"{part}_accuracy": right.mean().item()}
