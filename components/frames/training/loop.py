"""Trains both taggers, stops early, and takes up an interrupted run where it stopped."""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from ocpipe.components.frames.batches import by_length
from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.tagging import Trigger, find_elements, find_triggers
from ocpipe.components.frames.training.checkpoint import Checkpoint
from ocpipe.components.frames.training.examples import Example, head_of
from ocpipe.components.frames.training.loss import loss_of
from ocpipe.components.frames.training.optimizing import Optimizer
from ocpipe.components.frames.training.recipe import Recipe
from ocpipe.components.frames.vectors import normal_form

_RAREST_TRIGGER = 0.03  # a word that is a trigger less often than this is left to the gate
_AFFORDABLE_SHARE = 0.25
_AFFORDABLE_POINTS = 2.0  # of F1: less is chance on a few held-out notes


class Epoch(NamedTuple):
    """F1 on the held-out text, end to end. Epoch 0 is the model that training started from."""

    number: int
    loss: float
    trigger_f1: float
    element_f1: float

    @property
    def merit(self) -> float:
        return self.trigger_f1 + self.element_f1


def split_by_patient(passages: Sequence[Passage], share: float) -> tuple[list[Passage], list[Passage]]:
    """Passages to train on, and those held out. The choice goes by a hash of the patient's id."""
    with_frames = {passage.patient for passage in passages if passage.frames}
    ordered = sorted(with_frames, key=lambda name: hashlib.sha256(name.encode(errors="replace")).digest())
    held_out = set(ordered[: max(1, round(share * len(ordered)))])
    return [p for p in passages if p.patient not in held_out], [p for p in passages if p.patient in held_out]


@dataclass
class Training:
    model: FrameModel
    examples: Sequence[Example]
    held_out: Sequence[Example]
    recipe: Recipe
    seed: int = 0

    def run(self, folder: Path, report: Callable[[Epoch], None]) -> list[Epoch]:
        """Leaves the best epoch in the model and in `folder`, and gives the learning curve."""
        model, recipe = self.model, self.recipe
        model.trigger_words |= _trigger_words(self.examples)
        model.network.dropout = recipe.dropout
        optimizer = Optimizer(model.network, recipe)
        checkpoint = Checkpoint(folder, self._fingerprint(), model.network, optimizer.adam)
        first = {name: weight.detach().clone() for name, weight in model.network.named_parameters()}
        curve = [Epoch(*row) for row in checkpoint.restore()]
        for epoch in curve:
            report(epoch)
        while len(curve) <= recipe.epochs and (not curve or len(curve) - best_of(curve).number <= recipe.patience):
            loss = self._train_epoch(len(curve), optimizer) if curve else 0.0
            curve.append(Epoch(len(curve), loss, *score(model, self.held_out)))
            if best_of(curve) is curve[-1]:
                checkpoint.keep_as_best()
            checkpoint.save(curve)
            report(curve[-1])
        checkpoint.return_to_best()
        if recipe.pull_back:
            self._pull_back(first, checkpoint.best, curve)
        calibrate(model, self.held_out)
        model.save(folder)
        checkpoint.remove()
        return curve

    def _pull_back(self, first: dict[str, Tensor], best: dict[str, Tensor], curve: Sequence[Epoch]) -> None:
        """Weights between the first and the best forget little (Wortsman et al. 2022), and no old labels are needed.

        They go less far back where that would cost much of the gain, as it does when the labels teach something new.
        """
        peak = best_of(curve).merit
        enough = peak - max(_AFFORDABLE_SHARE * (peak - curve[0].merit), _AFFORDABLE_POINTS)
        for share in (0.5, 0.75, 1.0):
            self.model.network.load_state_dict(best | {name: first[name].lerp(best[name], share) for name in first})
            if sum(score(self.model, self.held_out)) >= enough:
                return

    def _train_epoch(self, number: int, optimizer: Optimizer) -> float:
        chance = random.Random(f"{self.seed} {number}")
        torch.manual_seed(chance.getrandbits(32))
        # The jitter gives each epoch other batches.
        lengths = [len(example.line.words) * chance.uniform(1, 1.1) for example in self.examples]
        groups = list(by_length(lengths, self.recipe.batch_tokens))
        chance.shuffle(groups)
        self.model.network.train()
        total = 0.0
        for step, group in enumerate(tqdm(groups, f"Epoch {number}", leave=False, disable=None)):
            loss = loss_of(self.model, [self.examples[at] for at in group], self.recipe.noise, chance)
            optimizer.step(loss / (self.recipe.batch_tokens / 30), number - 1 + step / len(groups), self.recipe.epochs)
            total += loss.item()
        self.model.network.eval()
        return total / len(self.examples)

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.recipe, self.seed, self.model.schema, self.model.architecture)).encode())
        for example in (*self.examples, *self.held_out):
            digest.update(ascii(example).encode())
        for weight in self.model.network.state_dict().values():
            digest.update(weight.cpu().numpy().tobytes())
        return digest.hexdigest()


def best_of(curve: Sequence[Epoch]) -> Epoch:
    """Of equals the latest, since a small held-out set often cannot tell epochs apart."""
    return max(reversed(curve), key=lambda epoch: epoch.merit)


def score(model: FrameModel, examples: Sequence[Example]) -> tuple[float, float]:
    """F1 of triggers and of elements, in percent."""
    lines = find_triggers(model, [example.line for example in examples])
    find_elements(model, lines)
    gold, said = _items([example.triggers for example in examples]), _items([line.triggers for line in lines])
    triggers, elements = (200 * len(g & s) / max(len(g) + len(s), 1) for g, s in zip(gold, said, strict=True))
    return triggers, elements


def _items(lines: list[list[Trigger]]) -> tuple[set[object], set[object]]:
    triggers = [((number, t.frame, t.span), t.elements) for number, line in enumerate(lines) for t in line]
    return {key for key, _ in triggers}, {(key, element) for key, elements in triggers for element in elements}


def calibrate(model: FrameModel, examples: Sequence[Example]) -> None:
    """Platt scaling of the triggers' log odds. A prior keeps a handful of cases from moving it far."""
    lines = find_triggers(model, [example.line for example in examples])
    cases = [
        (found.log_odds, any((found.frame, found.span) == (gold.frame, gold.span) for gold in example.triggers))
        for line, example in zip(lines, examples, strict=True)
        for found in line.triggers
    ]
    log_odds, right = torch.tensor(cases, dtype=torch.float64).view(-1, 2).T
    inputs = torch.stack([log_odds, torch.ones_like(log_odds)], 1)
    prior, firmness = torch.tensor(model.calibration).double(), torch.tensor([20.0, 2.0]).double()
    fitted = prior.clone()
    for _ in range(100):  # Newton's method, in half steps
        chances = (inputs @ fitted).sigmoid()
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + firmness.diag()
        fitted -= 0.5 * torch.linalg.solve(curvature, inputs.T @ (chances - right) + firmness * (fitted - prior))
    model.calibration = (round(float(fitted[0]), 4), round(float(fitted[1]), 4))


def _trigger_words(examples: Sequence[Example]) -> set[str]:
    seen = Counter(normal_form(word) for example in examples for word in example.line.words)
    heads = Counter(normal_form(e.line.words[head_of(trigger, e.line)]) for e in examples for trigger in e.triggers)
    return {word for word, count in heads.items() if count >= _RAREST_TRIGGER * seen[word]}
