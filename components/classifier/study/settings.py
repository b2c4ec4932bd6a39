"""The settings of a study: what is predicted from what, by which models, and how they are tested."""

from dataclasses import dataclass, field
from typing import Literal

from ocpipe.components.classifier.study.features import (
    FeatureSettings,
    StructuredSettings,
    TermSettings,
    ValuesSettings,
)
from ocpipe.components.classifier.study.learners import LearnerSettings
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import column_key

Threshold = Literal["likeliest", "youden", "f1"]

LONGEST_LANDMARK = 36_500
WHOLE_RECORDS = (
    "Without one, the models read every note of a patient, including those that report the outcome. To predict it, "
    "add --set study.timeline.cutoff=COLUMN --set study.timeline.landmark_days=365. To detect what the notes "
    "already report, add --set study.task=detection."
)


@dataclass
class Timeline:
    """The names of date columns. Without `start` or `last_contact`, the first or last dated note stands in."""

    cutoff: str | None = None
    start: str | None = None
    last_contact: str | None = None
    landmark_days: int | None = None

    def __post_init__(self) -> None:
        if self.landmark_days is not None and not 0 < self.landmark_days <= LONGEST_LANDMARK:
            raise OcpipeError(f"landmark_days must be from 1 to {LONGEST_LANDMARK}, or null for no landmark.")

    @property
    def cuts(self) -> bool:
        return bool(self.cutoff or self.landmark_days)

    @property
    def columns(self) -> list[str]:
        names = [self.cutoff, self.start, self.last_contact] if self.landmark_days else [self.cutoff]
        return [name for name in names if name]


@dataclass
class Evaluation:
    """Each repeat holds out a `test_share` of the patients anew or, with `test_folds`, cross-validates over all.

    A `test_column` names the test patients instead, and repeats then differ only in the seed of training.
    `validation_folds` also cross-validates inside the first training set.
    """

    test_share: float = 0.3
    test_folds: int | None = None
    test_column: str | None = None
    validation_folds: int | None = None
    repeats: int = 1
    bootstrap: int = 1000

    def __post_init__(self) -> None:
        folds = [count for count in (self.test_folds, self.validation_folds) if count is not None]
        if not 0 < self.test_share < 1 or min(self.repeats, self.bootstrap) < 1 or min(folds, default=2) < 2:
            raise OcpipeError(
                "test_share must be between 0 and 1, folds 2 or more, and repeats and bootstrap 1 or more."
            )
        if self.test_column and self.test_folds:
            raise OcpipeError("test_column and test_folds both choose the test patients. Set one of them to null.")


@dataclass
class Recipe:
    """A model before training: a learner, and the features that it reads by their names in the study."""

    learner: LearnerSettings
    features: dict[str, FeatureSettings]

    @property
    def reads_structured(self) -> bool:
        return any(isinstance(feature, StructuredSettings) for feature in self.features.values())

    @property
    def reads_findings(self) -> bool:
        return any(
            isinstance(feature, ValuesSettings) or (isinstance(feature, TermSettings) and not feature.reads_words)
            for feature in self.features.values()
        )


@dataclass
class Study:
    title: str = "Classifier study"
    unit: Literal["note", "patient"] = "note"
    # Whether the label is something that the notes already tell, or something that happens after them.
    task: Literal["detection", "prediction"] | None = None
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
        if self.train_on == "weak" and not self.weak_label:
            raise OcpipeError("to train on weak labels, name them with 'weak_label'.")
        if self.unit == "patient" and self.weak_label:
            raise OcpipeError("weak labels belong to notes, so they need 'unit: note'.")
        if self.unit == "note" and self.timeline.cuts:
            raise OcpipeError(
                "a timeline chooses among a patient's notes, so it needs 'unit: patient' (--per patient)."
            )
        if self.task is None and self.timeline.cuts:
            self.task = "prediction"
        if self.task == "prediction" and not self.timeline.cuts:
            raise OcpipeError(f"a prediction needs a timeline. {WHOLE_RECORDS}")
        if not 0 <= self.seed < 2**31:
            raise OcpipeError("'seed' must be from 0 to 2,147,483,647.")
        outcomes = {column_key(name or "") for name in (self.label, self.timeline.cutoff, self.timeline.last_contact)}
        if leaks := [name for name in self.structured if column_key(name) in outcomes]:
            raise OcpipeError(f"the column '{leaks[0]}' tells the outcome, so it cannot be structured data.")

    def check_task(self) -> None:
        """Refuses to measure on whole records unless that is meant, since the figures would pass for prediction."""
        if self.reads_whole_records and not self.task:
            raise OcpipeError(f"A study of patients needs a timeline. {WHOLE_RECORDS}")

    @property
    def reads_whole_records(self) -> bool:
        """Whether all of a patient's notes are read, including any that report the outcome."""
        return self.unit == "patient" and not self.timeline.cuts

    @property
    def term_features(self) -> list[TermSettings]:
        features = (feature for recipe in self.models.values() for feature in recipe.features.values())
        return [feature for feature in features if isinstance(feature, TermSettings)]

    @property
    def columns(self) -> list[str]:
        return [*filter(None, [self.label, self.evaluation.test_column]), *self.structured, *self.timeline.columns]
