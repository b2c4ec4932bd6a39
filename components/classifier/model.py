"""A trained classifier: its features, its learner and its decision, all fitted on the same training patients."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.classes import UNLABELLED
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.features import FEATURES, Feature
from ocpipe.components.classifier.features.inputs import Inputs, Sequences, Table
from ocpipe.components.classifier.learners import make_learner
from ocpipe.components.classifier.learners.contract import Learner, Task, Training
from ocpipe.components.classifier.learners.decision import Decision
from ocpipe.components.classifier.study.settings import Recipe, Study
from ocpipe.components.classifier.threads import one_thread
from ocpipe.pipeline.errors import OcpipeError

LEAST_PATIENTS = 2
STRONGEST = 30
ANY_CLASS = "any class"


@dataclass
class Model:
    features: list[Feature]
    learner: Learner
    decision: Decision

    @one_thread()
    def inputs(self, corpus: Corpus) -> Inputs:
        return Inputs.of([feature.transform(corpus) for feature in self.features])

    @one_thread()
    def probabilities(self, inputs: Inputs) -> Floats:
        return self.decision.probabilities(self.learner.scores(inputs))


class _Computed(NamedTuple):
    feature: Feature
    output: Table | Sequences
    cpu_seconds: float


class Trainer:
    """Trains models on some rows of a cohort. Each feature is fitted and computed once for all of them."""

    def __init__(self, cohort: Cohort, study: Study, rows: Integers, seed: int, device: str = "cpu") -> None:
        self.cohort, self.threshold = cohort, study.threshold
        self.rows = rows[cohort.targets[rows] != UNLABELLED]
        self.task = Task(cohort.targets[self.rows], cohort.patients[self.rows], len(cohort.classes), seed, device)
        self._computed: dict[str, _Computed] = {}
        patients = cohort.patients_by_class(self.rows, cohort.train_on)
        if sorted(patients.values())[-2] < LEAST_PATIENTS:
            sizes = ", ".join(f"{count} of '{name}'" for name, count in patients.items())
            raise OcpipeError(f"Too few patients to train on: {sizes}. Two classes need {LEAST_PATIENTS} or more each.")

    @one_thread()
    def inputs(self, recipe: Recipe) -> Inputs:
        """Returns the inputs for every example of the cohort, from features fitted on the training rows alone."""
        for name, settings in recipe.features.items():
            if name not in self._computed:
                started, corpus = time.process_time(), self.cohort.corpus
                feature = FEATURES[type(settings)](settings, corpus.take(self.rows), self.task.seed)
                self._computed[name] = _Computed(feature, feature.transform(corpus), time.process_time() - started)
        inputs = Inputs.of([self._computed[name].output for name in recipe.features])
        if not inputs.sequences and not any(table.names for table in inputs.tables):
            raise OcpipeError(
                f"The features {', '.join(recipe.features)} found nothing within their limits in the training notes."
            )
        return inputs

    def train(self, recipe: Recipe) -> tuple[Model, Training]:
        learner = make_learner(recipe.learner)
        with one_thread():  # after the learner is made, since that may load torch
            training = learner.fit(self.inputs(recipe).take(self.rows), self.task)
            decision = Decision.fit(training.held_scores, self.task.labels[training.held_rows], self.threshold)
        return Model([self._computed[name].feature for name in recipe.features], learner, decision), training

    def feature_cpu_seconds(self, recipe: Recipe) -> float:
        return sum(self._computed[name].cpu_seconds for name in recipe.features)

    def strongest(self, recipe: Recipe, training: Training) -> dict[str, dict[str, float]]:
        """Returns the features with the largest weights for each class, or nothing if the learner has no weights."""
        inputs, weights = self.inputs(recipe), training.weights
        # A forest's importances have no sign, so they cannot be traced back through the blends of SVD.
        if weights is None or (len(weights) == 1 and any(table.components is not None for table in inputs.tables)):
            return {}
        names, named_weights = inputs.by_name(weights)
        strongest = {}
        for label, row in zip(self.cohort.classes if len(weights) > 1 else [ANY_CLASS], named_weights, strict=True):
            best = {names[column]: float(row[column]) for column in np.argsort(-row)[:STRONGEST] if row[column] > 0}
            strongest[label] = {self._concept_titles.get(name, name): weight for name, weight in best.items()}
        return strongest

    @cached_property
    def _concept_titles(self) -> dict[str, str]:
        concepts = (concept for note in self.cohort.notes for concept in note.findings.concepts)
        names = {concept.code: concept.name for concept in concepts if concept.name}
        return {code: f"{code} ({name})" for code, name in names.items()}
