import numpy as np
import pytest
import torch
from scipy.special import expit
from sklearn.metrics import roc_curve
from torch import nn

from ocpipe import OcpipeError
from ocpipe.components.classifier.features.inputs import Inputs, Sequences, Table
from ocpipe.components.classifier.learners import networks
from ocpipe.components.classifier.learners.contract import Task
from ocpipe.components.classifier.learners.decision import Decision
from ocpipe.components.classifier.learners.folds import folds, hold_out
from ocpipe.components.classifier.learners.grid_search import ESTIMATORS, GridSearch, mean_auc
from ocpipe.components.classifier.learners.networks import PooledConvolution
from ocpipe.components.classifier.learners.neural import Network
from ocpipe.components.classifier.learners.stack import Stack
from ocpipe.components.classifier.study.learners import ESTIMATOR_SETTINGS, GridSettings, NetworkSettings
from ocpipe.pipeline.devices import usable_device


@pytest.mark.parametrize("seed", range(10))
def test_no_patient_is_on_both_sides(seed):
    random = np.random.default_rng(seed)
    patients = random.integers(0, 60, 200)
    labels = np.where(patients < 6, 2, random.integers(0, 2, 200))
    splits = folds(labels, patients, 5, seed)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(200))
    train, held = hold_out(labels, patients, 0.33, seed)
    assert abs(len(set(patients[held])) / len(set(patients)) - 0.33) < 0.04
    assert 2 in labels[held]
    for rest, apart in [*splits, (train, held)]:
        assert not set(patients[rest]) & set(patients[apart])
        assert 2 in labels[rest]


@pytest.mark.parametrize("windows_at_once", [7, 1000])
def test_the_quick_convolution_equals_the_plain_one_with_its_gradients(monkeypatch, windows_at_once):
    monkeypatch.setattr(networks, "WINDOWS_AT_ONCE", windows_at_once)
    torch.manual_seed(0)
    layer = PooledConvolution(nn.Embedding(30, 8), filters=16, kernel=5).double()
    runs = [torch.randint(0, 30, (length,)) for length in (5, 40, 17, 2, 0)]
    padded = [nn.functional.pad(run, (0, max(5 - len(run), 0))) for run in runs]
    plain = torch.stack([layer.convolution(layer.embedding(run).T).max(dim=1).values for run in padded])
    quick = layer(runs)
    assert torch.allclose(quick, plain)
    gradients = [torch.autograd.grad(output.square().sum(), list(layer.parameters())) for output in (quick, plain)]
    assert all(map(torch.allclose, *gradients))


@pytest.mark.parametrize("architecture", ["lstm", "bilstm", "gru", "kcnn"])
def test_networks_learn_word_order_with_the_better_vectors(architecture):
    random = np.random.default_rng(0)
    labels = np.arange(90) % 3
    ids = [np.array([*random.integers(4, 8, random.integers(6)), *np.roll([1, 2, 3], label)]) for label in labels]
    vectors = {
        "blank": np.zeros((8, 3), np.float32),
        "distinct": np.eye(8, dtype=np.float32) * np.sign(np.arange(8, dtype=np.float32)),
    }
    inputs = Inputs(sequences=[Sequences(ids, vectors, trainable=False)])
    network = Network(NetworkSettings(architecture, units=16, batch_size=32, learning_rate=0.03, epochs=20, patience=4))
    training = network.fit(inputs, Task(labels, np.arange(90), 3))
    scores = network.scores(inputs)
    assert training.chosen["vectors"] == "distinct"
    assert (scores.argmax(axis=1) == labels).mean() > 0.9
    assert np.allclose(network.scores(inputs.take([7])), scores[7], atol=1e-4)


def test_training_stops_early_and_keeps_its_best_epoch():
    random = np.random.default_rng(0)
    sequences = Sequences(list(random.integers(1, 200, (60, 9))), {"v": random.normal(size=(200, 9)).astype("f")}, True)
    labels = random.integers(0, 2, 60)
    network, inputs = Network(NetworkSettings("kcnn", learning_rate=0.01, patience=3)), Inputs([], [sequences])
    training = network.fit(inputs, Task(labels, np.arange(60), 2))
    assert np.allclose(network.scores(inputs.take(training.held_rows)), training.held_scores)
    losses = [epoch["validation_loss"] for epoch in training.epochs]
    assert len(losses) == training.chosen["epoch"] + 3
    kept = nn.functional.cross_entropy(torch.tensor(training.held_scores), torch.tensor(labels[training.held_rows]))
    assert kept.item() == pytest.approx(min(losses))


def test_a_device_that_is_not_there():
    with pytest.raises(OcpipeError, match="cannot use the device"):
        usable_device("cuda:99")


def test_grid_search_finds_the_kernel_that_the_data_needs():
    points = np.random.default_rng(0).normal(size=(150, 2))
    task = Task((np.hypot(*points.T) > 1.2).astype(int), np.arange(150), 2)
    search = GridSearch(GridSettings("svc", {"kernel": ["linear", "rbf"]}))
    assert search.fit(Inputs([Table(points, ["x", "y"])]), task).chosen == {"kernel": "rbf"}


def test_the_settings_that_a_study_may_give_are_scikit_learns():
    assert ESTIMATORS.keys() == ESTIMATOR_SETTINGS.keys()
    for name, settings in ESTIMATOR_SETTINGS.items():
        assert set(settings.split()) <= ESTIMATORS[name]().get_params().keys()


def test_the_stack_finds_nothing_in_noise():
    random = np.random.default_rng(0)
    noise, labels = Table(random.integers(0, 3, (80, 3000)).astype(float), []), np.arange(80) % 2
    assert mean_auc(Stack().fit(Inputs([noise]), Task(labels, np.arange(80), 2)).held_scores, labels) < 0.7


def test_scores_are_calibrated_and_the_threshold_has_the_best_j():
    random = np.random.default_rng(0)
    odds = random.normal(-2, 1.5, 5000)
    labels = (random.random(5000) < expit(odds)).astype(int)
    scores = np.column_stack([np.zeros(5000), 40 * odds + 100])
    decision = Decision.fit(scores, labels, "youden")
    probabilities = decision.probabilities(scores)
    assert np.abs(probabilities[:, 1] - expit(odds)).mean() < 0.015
    false_rate, true_rate, _ = roc_curve(labels, odds)
    said = decision.classes(probabilities)
    assert said[labels == 1].mean() - said[labels == 0].mean() == pytest.approx((true_rate - false_rate).max())
