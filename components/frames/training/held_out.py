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
    return [line.triggers for line in tag_lines(model, [example.line for example in examples])]


def _items(lines: list[list[Trigger]]) -> tuple[set[object], set[object]]:
    triggers = [((number, t.frame, t.span), t.elements) for number, line in enumerate(lines) for t in line]
    return {key for key, _ in triggers}, {(key, element) for key, elements in triggers for element in elements}


def _f1(gold: set[object], said: set[object]) -> float:
    return 200 * len(gold & said) / max(len(gold) + len(said), 1)


def calibrate(model: FrameModel, examples: Sequence[Example]) -> None:
    """Platt scaling of the triggers' log odds. A prior keeps a handful of cases from moving it far."""
    cases = [
        (found.log_odds, any((found.frame, found.span) == (gold.frame, gold.span) for gold in example.triggers))
        for example, triggers in zip(examples, _said(model, examples), strict=True)
        for found in triggers
    ]
    log_odds, right = torch.tensor(cases, dtype=torch.float64).view(-1, 2).T
    inputs = torch.stack([log_odds, torch.ones_like(log_odds)], 1)
    prior, firmness = torch.tensor(model.calibration).double(), torch.tensor([20.0, 2.0]).double()
    fitted = prior.clone()
    for _ in range(100):  # Newton's method, in half steps
        chances = (inputs @ fitted).sigmoid()
        gradient = inputs.T @ (chances - right) + firmness * (fitted - prior)
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + firmness.diag()
        fitted -= 0.5 * torch.linalg.solve(curvature, gradient)
    slope, shift = fitted.tolist()
    model.calibration = (round(slope, 4), round(shift, 4))
