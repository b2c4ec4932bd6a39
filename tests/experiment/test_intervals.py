import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.intervals import Population, simulate
from ocpipe.components.classifier.learners.folds import folds, hold_out
from ocpipe.experiment.intervals import Bootstrap, variance_inflation
from ocpipe.experiment.measures import Predictions


def predictions(truth, scores):
    return Predictions(np.arange(len(truth)), truth, np.column_stack([-scores, scores]), (scores > 0.5).astype(int))


def bootstrap(truth, scores):
    return Bootstrap.of([predictions(truth, scores)], np.arange(len(truth)), 500, seed=0)


def test_intervals_cover_on_noise_where_plain_percentiles_do_not():
    runs = [simulate(Population(120, 0.3), "Five folds, twice", seed, models=1) for seed in range(150)]
    assert np.mean([run.missed for run in runs], axis=0).max() < 0.08
    assert np.mean([run.percentiles_missed for run in runs]) > 0.12
    assert np.mean([run.auc_width for run in runs]) < 0.35


def test_only_patients_who_both_train_and_are_tested_inflate_the_variance():
    labels, patients = np.arange(1000) % 2, np.arange(1000)

    def inflation(splits):
        return variance_inflation([Predictions(test, None, None, None, train) for train, test in splits], patients)

    assert inflation([hold_out(labels, patients, 0.3, 0)] * 3) == 1
    assert inflation([hold_out(labels, patients, 0.3, seed) for seed in range(5)]) == pytest.approx(1.46, abs=0.03)
    assert inflation(folds(labels, patients, 5, 0)) == 2


def test_a_few_patients_without_an_error_get_the_exact_interval():
    truth = (np.arange(30) < 8).astype(int)
    estimates = bootstrap(truth, truth.astype(float)).estimates()
    for name, size in (("recall", 8), ("specificity", 22), ("accuracy", 30)):
        assert estimates[name][:3] == pytest.approx((1, *binomtest(size, size).proportion_ci()))
    assert all(estimate.low < 0.9 for estimate in estimates.values())


@pytest.mark.parametrize("noise", [0, 0.5])
def test_neither_copied_notes_nor_repeats_narrow_an_interval(noise):
    truth = np.arange(100) % 2
    scores = truth + np.random.default_rng(0).normal(0, noise, 100)
    alone = bootstrap(truth, scores).estimates()["accuracy"]
    patients = np.repeat(np.arange(100), 5)
    copied = Bootstrap.of([predictions(truth[patients], scores[patients])] * 3, patients, 500, seed=0)
    assert copied.estimates()["accuracy"][:3] == pytest.approx(alone[:3], abs=0.01)


def test_pairing_finds_a_lead_that_the_separate_intervals_hide():
    random, truth = np.random.default_rng(0), np.arange(400) % 2
    scores = truth + random.normal(size=400)
    better, worse = bootstrap(truth, scores), bootstrap(truth, scores - 0.1 * truth)
    assert better.estimates()["auc"].low < worse.estimates()["auc"].mean
    lead = better.lead_over(worse)["auc"]
    assert 0 < better.lead_over(worse, comparisons=190)["auc"].low < lead.low < lead.mean < lead.high
    same = better.lead_over(better)["auc"]
    assert same.low <= same.mean == 0 <= same.high
