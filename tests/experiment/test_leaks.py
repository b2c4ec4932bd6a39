from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from ocpipe.components.classifier.cohort.building import build_cohort
from ocpipe.components.classifier.model import Trainer
from ocpipe.experiment.results import summarise
from ocpipe.experiment.splits import make_splits
from ocpipe.experiment.trials import BASELINE, run_trials
from tests.cohorts import note, study

LINEAR = "models={Default: null, LR: {learner: logistic_regression, features: words, C: 100}}"


def personal_notes(seed):
    """Each patient's four notes share words that nobody else's have, and a label that was drawn by lot."""
    random = np.random.default_rng(seed)
    return [
        note(f"{p}-{n}", f"seen name{p} town{p} w{random.integers(9)}", f"p{p}", label=str(label), age=str(p))
        for p, label in enumerate(random.permutation(160) % 2)
        for n in range(4)
    ]


def aucs(notes, settings, folder):
    cohort = build_cohort(notes, settings, Counter())
    results = summarise(cohort, settings, run_trials(cohort, settings, folder))
    return {result.model: result.estimates["auc"] for result in results["test", "true"]}


def test_labels_shuffled_among_patients_give_chance(tmp_path):
    settings = study("models.LR={learner: logistic_regression, features: words}", "evaluation.test_folds=3")
    for auc in aucs(personal_notes(0), settings, tmp_path).values():
        assert auc.low <= 0.5 <= auc.high
        assert 0.4 < auc.mean < 0.6
    # The same notes are easy once a patient may fall on both sides, so this test can fail.
    unlinked = [replace(each, patient_id=each.note_id) for each in personal_notes(0)]
    assert aucs(unlinked, study(LINEAR), tmp_path)["LR"].mean > 0.9


@pytest.mark.parametrize(
    "model",
    [
        "{learner: svc, features: reduced+structured, C: [1, 9]}",
        "{learner: kcnn, features: vectors+structured, epochs: 2}",
        "{}",
    ],
)
def test_nothing_is_fitted_on_test_patients(model):
    features = "features={reduced: {kind: bag, svd: 5}, vectors: {kind: embedded, vectors: [4, 6]}}"
    settings = study(features, f"models.Default={model}", structured=["age"], threshold="youden")
    cohort, altered = (build_cohort(personal_notes(1)[:160], settings, Counter()) for _ in range(2))
    [split] = make_splits(cohort, settings)
    for row in split.test:
        altered.examples[row].notes[0].text = "seen other words entirely"
        altered.examples[row].notes[0].cells = {"age": "9999"}
        altered.targets[row] = 1 - altered.targets[row]
    models = [
        Trainer(each, settings, split.train, seed=0).train(settings.models["Default"])[0] for each in (cohort, altered)
    ]
    assert np.array_equal(*(trained.probabilities(trained.inputs(cohort.corpus)) for trained in models))
    assert models[0].decision.threshold == models[1].decision.threshold


def test_the_landmark_ends_the_leak_through_length(tmp_path):
    random, start, notes = np.random.default_rng(0), date(2020, 1, 1), []
    for patient in range(120):
        event = str(start + timedelta(int(random.integers(400, 700)))) if patient % 2 else ""
        for n, day in enumerate([0, *random.integers(1, 2000, 19).tolist()]):
            facts = {"label": str(patient % 2), "event": event}
            notes.append(note(f"{patient}-{n}", "doing well", f"p{patient}", str(start + timedelta(day)), **facts))
    common = (LINEAR, "timeline.cutoff=event", "evaluation.test_folds=3")
    assert aucs(notes, study(*common, unit="patient"), tmp_path)[BASELINE].low > 0.9
    assert aucs(notes, study(*common, "timeline.landmark_days=365", unit="patient"), tmp_path)[BASELINE].low < 0.5
