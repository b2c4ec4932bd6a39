"""Trains a network with Adam. Early stopping and the choice of vectors use validation patients."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import nn

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.features.inputs import Inputs, Sequences
from ocpipe.components.classifier.learners.contract import Task, Training
from ocpipe.components.classifier.learners.folds import TrainAndHeld, hold_out
from ocpipe.components.classifier.learners.networks import KnowledgeGuidedCnn, RecurrentNetwork
from ocpipe.components.classifier.study.learners import NetworkSettings
from ocpipe.pipeline.devices import usable_device
from ocpipe.pipeline.errors import OcpipeError

GRADIENT_LIMIT = 5.0


class _BestEpoch(NamedTuple):
    loss: float
    number: int
    weights: dict[str, Floats]
    held_scores: Floats


class Network:
    """A learner that keeps its weights as arrays, so a stored one holds nothing of torch and runs on the CPU."""

    def __init__(self, settings: NetworkSettings) -> None:
        self.settings = settings

    def fit(self, inputs: Inputs, task: Task) -> Training:
        """Trains once for each choice of vectors, and keeps the epoch and choice with the lowest validation loss."""
        self.class_count = task.class_count
        split = hold_out(task.labels, task.patients, self.settings.validation_share, task.seed)
        choices = product(*(sequences.embeddings for sequences in inputs.sequences))
        runs = ((*self._train(inputs, choice, task, split), list(choice)) for choice in choices)
        best, epochs, self.vectors = min(runs, key=lambda run: run[0].loss)
        self.weights = best.weights
        return Training(split[1], best.held_scores, {"vectors": " + ".join(self.vectors), "epoch": best.number}, epochs)

    def scores(self, inputs: Inputs) -> Floats:
        network = self._build(inputs, self.vectors)
        network.load_state_dict(network.state_dict() | {name: torch.tensor(w) for name, w in self.weights.items()})
        return self._score(network, inputs)

    def _build(self, inputs: Inputs, vectors: Sequence[str]) -> nn.Module:
        embeddings = [_embedding(part, name) for part, name in zip(inputs.sequences, vectors, strict=True)]
        columns = sum(table.values.shape[1] for table in inputs.tables)
        design = KnowledgeGuidedCnn if self.settings.architecture == "kcnn" else RecurrentNetwork
        return design(embeddings, self.settings, columns, self.class_count)

    def _train(
        self, inputs: Inputs, vectors: Sequence[str], task: Task, split: TrainAndHeld
    ) -> tuple[_BestEpoch, list[dict[str, float]]]:
        torch.manual_seed(task.seed)
        random, (train, held) = np.random.default_rng(task.seed), split
        network = self._build(inputs, vectors).to(usable_device(task.device))
        trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
        optimiser = torch.optim.Adam(trainable, self.settings.learning_rate, fused=True)
        best, epochs = _BestEpoch(math.inf, 0, {}, np.empty(0)), []
        for number in range(1, self.settings.epochs + 1):
            order = random.permutation(train)
            outputs = self._epoch(network, optimiser, inputs.take(order), task.labels[order])
            held_scores = self._score(network, inputs.take(held))
            epochs.append(
                _progress("training", outputs, task.labels[order])
                | _progress("validation", held_scores, task.labels[held])
            )
            if (loss := epochs[-1]["validation_loss"]) < best.loss:
                best = _BestEpoch(loss, number, _learned(network), held_scores)
            elif number - best.number >= self.settings.patience:
                break
        if not best.weights:
            raise OcpipeError("The network's loss is not a number. Lower its learning_rate.")
        return best, epochs

    def _epoch(self, network: nn.Module, optimiser: torch.optim.Optimizer, inputs: Inputs, labels: Integers) -> Floats:
        """Trains for one epoch, and returns the scores that the examples got during it."""
        network.train()
        device, outputs = next(network.parameters()).device, []
        # Batches of even size, since batch normalisation cannot take a last batch of one.
        batches = max(min(math.ceil(len(labels) / self.settings.batch_size), len(labels) // 2), 1)
        for rows in np.array_split(np.arange(len(labels)), batches):
            output = network(*_batch(inputs.take(rows), device))
            loss = nn.functional.cross_entropy(output, torch.tensor(labels[rows], dtype=torch.int64, device=device))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), GRADIENT_LIMIT)
            optimiser.step()
            outputs.append(output.detach().cpu().numpy())
        return np.concatenate(outputs)

    def _score(self, network: nn.Module, inputs: Inputs) -> Floats:
        network.eval()
        device, size = next(network.parameters()).device, self.settings.batch_size
        by_length = np.argsort([len(run) for run in inputs.sequences[0].ids])
        scores = np.zeros((len(by_length), self.class_count))
        with torch.no_grad():
            for start in range(0, len(by_length), size):
                rows = by_length[start : start + size]
                scores[rows] = network(*_batch(inputs.take(rows), device)).cpu().numpy()
        return scores


def _embedding(part: Sequences, name: str) -> nn.Embedding:
    """Builds an embedding layer. Trainable vectors are copied, as other models share them."""
    weight = torch.from_numpy(part.embeddings[name].copy() if part.trainable else part.embeddings[name])
    embedding: nn.Embedding = nn.Embedding.from_pretrained(weight, not part.trainable, padding_idx=0)  # type: ignore[no-untyped-call]
    return embedding


def _learned(network: nn.Module) -> dict[str, Floats]:
    """Copies the state of a network without its fixed vectors, which the features hold."""
    fixed = {name for name, parameter in network.named_parameters() if not parameter.requires_grad}
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items() if name not in fixed}


def _batch(inputs: Inputs, device: torch.device) -> tuple[list[list[torch.Tensor]], torch.Tensor]:
    sequences = [[torch.from_numpy(run).to(device) for run in part.ids] for part in inputs.sequences]
    table: Any = inputs.matrix() if inputs.tables else np.zeros((len(sequences[0]), 0))
    dense = table.toarray() if sparse.issparse(table) else table
    return sequences, torch.tensor(dense, dtype=torch.float32, device=device)


def _progress(part: str, scores: Floats, labels: Integers) -> dict[str, float]:
    loss = nn.functional.cross_entropy(torch.tensor(scores), torch.tensor(labels, dtype=torch.int64))
    return {f"{part}_loss": loss.item(), f"{part}_accuracy": float(np.mean(scores.argmax(axis=1) == labels))}
