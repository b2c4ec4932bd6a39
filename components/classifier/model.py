"""A trained classifier: its features, its learner and its decision, all fitted on the same training patients."""

import copy
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ocpipe.components.classifier.cohort import UNLABELLED, Cohort
from ocpipe.components.classifier.decision import Decision
from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.features import Feature
from ocpipe.components.classifier.inputs import Floats, Inputs, Integers, Sequences, Table
from ocpipe.components.classifier.learners import Learner, Task, Training
from ocpipe.components.classifier.study import Recipe, Study
from ocpipe.pipeline.errors import OcpipeError

LEAST_PATIENTS = 2


@dataclass
class Model:
    features: list[Feature]
    learner: Learner
    decision: Decision

    def probabilities(self, examples: Sequence[Example]) -> Floats:
        return self.probabilities_of(Inputs.of([feature.transform(examples) for feature in self.features]))

    def probabilities_of(self, inputs: Inputs) -> Floats:
        return self.decision.probabilities(self.learner.scores(inputs))


class Trainer:
    """Trains models on some rows of a cohort. Each feature is fitted and computed once for all of them."""

    def __init__(self, cohort: Cohort, study: Study, rows: Integers, seed: int, device: str = "cpu") -> None:
        self.cohort, self.threshold = cohort, study.threshold
        self.rows = rows[cohort.targets[rows] != UNLABELLED]
        self.task = Task(cohort.targets[self.rows], cohort.patients[self.rows], len(cohort.classes), seed, device)
        self.feature_seconds: dict[str, float] = {}
        self._computed: dict[str, tuple[Feature, Table | Sequences]] = {}
        patients = [
            len(np.unique(self.task.patients[self.task.labels == label])) for label in range(len(cohort.classes))
        ]
        if sorted(patients)[-2] < LEAST_PATIENTS:
            sizes = ", ".join(f"{name}: {count}" for name, count in zip(cohort.classes, patients, strict=True))
            raise OcpipeError(
                f"Too few patients to train on ({sizes}). Two classes need {LEAST_PATIENTS} or more each."
            )

    def inputs(self, recipe: Recipe) -> Inputs:
        """For every example of the cohort, by features that have seen only the training rows."""
        for name in recipe.features.keys() - self._computed.keys():
            started, feature = time.process_time(), copy.deepcopy(recipe.features[name])
            feature.fit([self.cohort.examples[row] for row in self.rows], self.task.seed)
            self._computed[name] = feature, feature.transform(self.cohort.examples)
            self.feature_seconds[name] = time.process_time() - started
        inputs = Inputs.of([self._computed[name][1] for name in recipe.features])
        if not inputs.sequences and not any(table.names for table in inputs.tables):
            raise OcpipeError(
                f"The features {', '.join(recipe.features)} found nothing within their limits in the training notes."
            )
        return inputs

    def train(self, recipe: Recipe) -> tuple[Model, Training]:
        learner = copy.deepcopy(recipe.learner)
        training = learner.fit(self.inputs(recipe).take(self.rows), self.task)
        decision = Decision.fit(training.held_scores, self.task.labels[training.held_rows], self.threshold)
        return Model([self._computed[name][0] for name in recipe.features], learner, decision), training
