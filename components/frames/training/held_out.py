"""The patients that training does not learn from: which they are, and what is measured on them."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import torch

from ocpipe.components.frames.model import FrameModel
from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.tagging import Trigger, tag_lines
from ocpipe.components.frames.training.examples import Example


class Agreement(NamedTuple):
    """F1 in percent, end to end. `errors` are the triggers and elements that only one side has."""

    trigger_f1: float
    element_f1: float
    errors: int


def split_by_patient(passages: Sequence[Passage], share: float) -> tuple[list[Passage], list[Passage]]:
    """Passages to train on, and those held out. The choice goes by a hash of the patient's id."""
    with_frames = {passage.patient for passage in passages if passage.frames}
    ordered = sorted(with_frames, key=lambda name: hashlib.sha256(name.encode(errors="replace")).digest())
    held_out = set(ordered[: max(1, round(share * len(ordered)))])
    return [p for p in passages if p.patient not in held_out], [p for p in passages if p.patient in held_out]


def score(model: FrameModel, examples: Sequence[Example]) -> Agreement:
    gold_triggers, gold_elements = _items([example.triggers for example in examples])
    said_triggers, said_elements = _items(_said(model, examples))
    errors = len(gold_triggers ^ said_triggers) + len(gold_elements ^ said_elements)
    return Agreement(_f1(gold_triggers, said_triggers), _f1(gold_elements, said_elements), errors)


def _said(model: FrameModel, examples: Sequence[Example]) -> list[list[Trigger]]:
    tagged = {kind: tag_lines(model, kind, [e.line for e in examples if e.kind == kind]) for kind in model.tasks}
    return [next(tagged[example.kind]).triggers for example in examples]


def _items(lines: list[list[Trigger]]) -> tuple[set[object], set[object]]:
    """An event's trigger is right only with its modality, while its elements need no more than the trigger."""
    triggers = [((number, t.frame, t.span), t) for number, line in enumerate(lines) for t in line]
    return {(key, t.modality) for key, t in triggers}, {(key, each) for key, t in triggers for each in t.elements}


def _f1(gold: set[object], said: set[object]) -> float:
    return 200 * len(gold & said) / max(len(gold) + len(said), 1)


def calibrate(model: FrameModel, examples: Sequence[Example]) -> None:
    """Fits each task's confidence to how often its triggers are right."""
    said = _said(model, examples)
    for kind, task in model.tasks.items():
        cases = [
            (found.log_odds, any(_label(found) == _label(gold) for gold in example.triggers))
            for example, triggers in zip(examples, said, strict=True)
            if example.kind == kind
            for found in triggers
        ]
        task.calibration = _platt_scaling(cases, task.calibration)


def _label(trigger: Trigger) -> tuple[str, range, str | None]:
    return trigger.frame, trigger.span, trigger.modality


def _platt_scaling(cases: list[tuple[float, bool]], start: tuple[float, float]) -> tuple[float, float]:
    """Returns a slope and a shift of the log odds. A prior keeps a handful of cases from moving them far."""
    log_odds, right = torch.tensor(cases, dtype=torch.float64).view(-1, 2).T
    inputs = torch.stack([log_odds, torch.ones_like(log_odds)], 1)
    prior, firmness = torch.tensor(start).double(), torch.tensor([20.0, 2.0]).double()
    fitted = prior.clone()
    for _ in range(100):  # Newton's method, in half steps
        chances = (inputs @ fitted).sigmoid()
        gradient = inputs.T @ (chances - right) + firmness * (fitted - prior)
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + firmness.diag()
        fitted -= 0.5 * torch.linalg.solve(curvature, gradient)
    slope, shift = fitted.tolist()
    return round(slope, 4), round(shift, 4)
