from collections import Counter

import numpy as np
import pytest
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from ocpipe.components.classifier.cohort.building import build_cohort
from ocpipe.components.classifier.learners.neural import Network
from ocpipe.components.classifier.model import Trainer
from tests.cohorts import note, study


def most_threads():
    return max(torch.get_num_threads(), *(pool["num_threads"] for pool in threadpool_info()))


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    with threadpool_limits(2):
        yield
    torch.set_num_threads(before)


def test_a_network_trains_and_scores_on_one_thread_and_the_callers_setting_is_kept(two_threads, monkeypatch):
    seen, score = [], Network._score
    monkeypatch.setattr(Network, "_score", lambda *arguments: seen.append(most_threads()) or score(*arguments))
    settings = study(
        "features.v={kind: embedded, on_the_fly: true}", "models.Default={learner: gru, features: v, epochs: 1}"
    )
    cohort = build_cohort([note(str(n), "a b", label=str(n % 2)) for n in range(20)], settings, Counter())
    model, _ = Trainer(cohort, settings, np.arange(20), seed=0).train(settings.models["Default"])
    model.probabilities(model.inputs(cohort.corpus))
    assert seen == [1, 1]
    assert torch.get_num_threads() == 2
