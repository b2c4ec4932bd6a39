"""Trains both taggers, stops early, and takes up an interrupted run where it stopped."""

import hashlib
import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tqdm import tqdm

from ocpipe.components.frames.batches import by_length
from ocpipe.components.frames.description import CHECKPOINT, CURVE
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.training.checkpoint import Checkpoint, Weights
from ocpipe.components.frames.training.examples import Example, trigger_words
from ocpipe.components.frames.training.held_out import calibrate, score
from ocpipe.components.frames.training.loss import loss_of
from ocpipe.components.frames.training.optimizer import Optimizer, Rows
from ocpipe.components.frames.training.recipe import Recipe
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES

_SPELLINGS = "grams.weight"
_RAREST_TRIGGER = {FRAMES: 0.03, EVENTS: 0.1}  # the share of its occurrences from which a word always passes the gate
_TOKENS_A_LINE = 30  # about; it makes a batch's loss that of one line, whatever the lines' lengths
_SD_OF_A_CASE = 30  # points of F1, where it is about 90


class Epoch(NamedTuple):
    """F1 on the held-out text, end to end. Epoch 0 is the model that training started from."""

    number: int
    loss: float
    trigger_f1: float
    element_f1: float

    @property
    def merit(self) -> float:
        return self.trigger_f1 + self.element_f1


class Training:
    """If `folder` holds the same run unfinished, `curve` and the model's weights are those at which it stopped."""

    def __init__(
        self,
        model: FrameModel,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        recipe: Recipe,
        folder: Path,
        seed: int = 0,
        new_rows: Sequence[Rows] = (),
    ) -> None:
        self.model = model
        self.examples = examples
        self.held_out = held_out
        self.recipe = recipe
        self.folder = folder
        self.seed = seed
        self.curve: list[Epoch] = []
        self._optimizer = Optimizer(model.network, recipe, new_rows)
        self._first = self._kept = self._weights()
        self._fingerprint = self._take_fingerprint()
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / CHECKPOINT).exists():
            self._resume(Checkpoint.load(folder / CHECKPOINT, self._fingerprint))

    def run(self, report: Callable[[Epoch], None]) -> Epoch:
        """Gives the epoch that it keeps, in the model and in the folder."""
        for epoch in self.curve:
            report(epoch)
        while not self._is_over():
            self._finish_epoch(self._train_epoch(len(self.curve)) if self.curve else 0.0)
            report(self.curve[-1])
        self._load(self._kept)
        for kind, task in self.model.tasks.items():
            task.trigger_words |= trigger_words(self.examples, kind, _RAREST_TRIGGER[kind])
        calibrate(self.model, self.held_out)
        self.model.save(self.folder)
        rows = [Epoch._fields, *([f"{number:g}" for number in epoch] for epoch in self.curve)]
        (self.folder / CURVE).write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
        (self.folder / CHECKPOINT).unlink()
        return self._epoch_to_keep()

    def _is_over(self) -> bool:
        if not self.curve:
            return False
        last, best = self.curve[-1], max(reversed(self.curve), key=lambda epoch: epoch.merit)
        return last.number >= min(self.recipe.epochs, best.number + self.recipe.patience)

    def _epoch_to_keep(self) -> Epoch:
        """The latest that is as good as the best, within the recipe's slack."""
        frames = sum(len(example.triggers) for example in self.held_out)
        enough = max(epoch.merit for epoch in self.curve) - self.recipe.slack * _SD_OF_A_CASE / math.sqrt(frames)
        return next(epoch for epoch in reversed(self.curve) if epoch.merit >= enough)

    def _train_epoch(self, number: int) -> float:
        recipe, network = self.recipe, self.model.network
        chance = random.Random(f"{self.seed} {number}")
        torch.manual_seed(chance.getrandbits(32))
        batches = self._batches(chance)
        network.start_training(recipe.dropout)
        total = 0.0
        for step, batch in enumerate(tqdm(batches, f"Epoch {number}", leave=False, disable=None)):
            with torch.autocast(self.model.device.type, torch.bfloat16, recipe.half_precision):
                loss = loss_of(self.model, batch, recipe.noise, chance)
            self._optimizer.step(loss / (recipe.batch_tokens / _TOKENS_A_LINE), number - 1 + step / len(batches))
            total += loss.item()
        network.eval()
        return total / len(self.examples)

    def _batches(self, chance: random.Random) -> list[list[Example]]:
        batches = []
        for kind in self.model.tasks:
            examples = [e for e in self.examples if e.kind == kind and (e.share == 1 or chance.random() < e.share)]
            # The jitter gives each epoch other batches.
            lengths = [len(example.line.words) * chance.uniform(1, 1.1) for example in examples]
            batches += [[examples[at] for at in group] for group in by_length(lengths, self.recipe.batch_tokens)]
        chance.shuffle(batches)
        return batches

    def _finish_epoch(self, loss: float) -> None:
        """Scores the weights that would be saved. Training goes on from those that it reached."""
        reached = self._weights()
        self._pull_back()
        agreement = score(self.model, self.held_out)
        self.curve.append(Epoch(len(self.curve), loss, agreement.trigger_f1, agreement.element_f1))
        if self._epoch_to_keep() is self.curve[-1]:
            self._kept = self._weights()
        self._load(reached)
        moments = self._optimizer.adam.state_dict()["state"]
        Checkpoint(self._fingerprint, self.curve, reached, self._kept, moments).save(self.folder / CHECKPOINT)

    @torch.no_grad()
    def _pull_back(self) -> None:
        """Weights between the first and the trained ones forget little (Wortsman et al. 2022).

        The spellings stay as trained: they hold the new words, and touch few others.
        """
        for name, weight in self.model.network.named_parameters():
            if not name.endswith(_SPELLINGS):
                weight.lerp_(self._first[name].to(weight.device), self.recipe.pull_back)

    def _weights(self) -> Weights:
        """A copy of those that are trained, which the word vectors are not."""
        return {name: weight.detach().to("cpu", copy=True) for name, weight in self.model.network.named_parameters()}

    def _load(self, weights: Weights) -> None:
        self.model.network.load_state_dict(weights, strict=False)

    def _resume(self, checkpoint: Checkpoint) -> None:
        self.curve = [Epoch._make(row) for row in checkpoint.curve]
        self._kept = checkpoint.kept
        self._load(checkpoint.last)
        adam = self._optimizer.adam
        adam.load_state_dict(adam.state_dict() | {"state": checkpoint.moments})

    def _take_fingerprint(self) -> str:
        schemas = [task.schema for task in self.model.tasks.values()]
        digest = hashlib.sha256(repr((self.recipe, self.seed, schemas, self.model.architecture)).encode())
        for example in (*self.examples, *self.held_out):
            digest.update(ascii((example.line.words, example.triggers)).encode())
        for weight in self.model.network.state_dict().values():
            digest.update(weight.cpu().numpy().tobytes())
        return digest.hexdigest()
