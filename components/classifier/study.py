"""The settings of a study: what is predicted from what, by which models, and how they are tested."""

from dataclasses import dataclass, field
from typing import Literal

from ocpipe.components.classifier.decision import Threshold
from ocpipe.components.classifier.features import Feature
from ocpipe.components.classifier.learners import Learner
from ocpipe.components.classifier.timeline import Timeline
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import column_key


@dataclass
class Evaluation:
    """Each repeat holds out a `test_share` of the patients anew or, with `test_folds`, cross-validates over all.

    `validation_folds` also cross-validates inside the first training set.
    """

    test_share: float = 0.3
    test_folds: int | None = None
    validation_folds: int | None = None
    repeats: int = 1
    bootstrap: int = 1000

    def __post_init__(self) -> None:
        folds = [count for count in (self.test_folds, self.validation_folds) if count is not None]
        if not 0 < self.test_share < 1 or min(self.repeats, self.bootstrap) < 1 or min(folds, default=2) < 2:
            raise OcpipeError(
                "test_share must be between 0 and 1, folds 2 or more, and repeats and bootstrap 1 or more."
            )


@dataclass
class Recipe:
    """A model before training: a learner, and the features that it reads by their names in the study."""

    learner: Learner
    features: dict[str, Feature]


@dataclass
class Study:
    title: str = "Classifier study"
    unit: Literal["note", "patient"] = "note"
    label: str | None = None
    positive: str | None = None
    weak_label: str | None = None
    # Unless it is given: the true labels if at least half of the labelled notes have one, and else the weak.
    train_on: Literal["true", "weak"] | None = None
    structured: list[str] = field(default_factory=list)
    threshold: Threshold = "likeliest"
    seed: int = 0
    timeline: Timeline = field(default_factory=Timeline)
    evaluation: Evaluation = field(default_factory=Evaluation)
    models: dict[str, Recipe] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.label and (self.train_on == "true" or not self.weak_label):
            raise OcpipeError("name the column of labels with --label.")
        if self.train_on == "weak" and not self.weak_label:
            raise OcpipeError("to train on weak labels, name them with 'weak_label'.")
        if self.unit == "patient" and self.weak_label:
            raise OcpipeError("weak labels belong to notes, so they need 'unit: note'.")
        if self.unit == "note" and self.timeline.cuts:
            raise OcpipeError(
                "a timeline chooses among a patient's notes, so it needs 'unit: patient' (--per patient)."
            )
        if not 0 <= self.seed < 2**31:
            raise OcpipeError("'seed' must be from 0 to 2,147,483,647.")
        outcomes = {column_key(name or "") for name in (self.label, self.timeline.cutoff, self.timeline.last_contact)}
        if leaks := [name for name in self.structured if column_key(name) in outcomes]:
            raise OcpipeError(f"the column '{leaks[0]}' tells the outcome, so it cannot be structured data.")

    @property
    def label_kinds(self) -> list[str]:
        return [kind for kind, name in (("true", self.label), ("weak", self.weak_label)) if name]

    @property
    def features(self) -> list[Feature]:
        return [feature for recipe in self.models.values() for feature in recipe.features.values()]

    @property
    def columns(self) -> list[str]:
        return [*filter(None, [self.label]), *self.structured, *self.timeline.columns]
