"""What every learner is given, and what it gives back."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.features.inputs import Inputs


@dataclass
class Task:
    """What a learner is to fit. Classes and patients are numbered from 0."""

    labels: Integers
    patients: Integers
    class_count: int
    seed: int = 0
    device: str = "cpu"

    def take(self, rows: Integers) -> Self:
        return replace(self, labels=self.labels[rows], patients=self.patients[rows])


@dataclass
class Training:
    """What a learner reports of its training."""

    # Scores of training rows from models that had not seen their patients, for calibration and thresholds.
    held_rows: Integers
    held_scores: Floats
    chosen: dict[str, Any] = field(default_factory=dict)
    epochs: list[dict[str, float]] = field(default_factory=list)
    # A row for each class or one for all, and a column for each of the inputs' matrix.
    weights: Floats | None = None


class Learner(Protocol):
    def fit(self, inputs: Inputs, task: Task) -> Training: ...

    def scores(self, inputs: Inputs) -> Floats:
        """Returns a row for each example and a column for each class, on a scale like that of log odds."""
