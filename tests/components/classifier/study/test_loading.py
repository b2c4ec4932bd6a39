import subprocess
import sys

import pytest

from ocpipe import OcpipeError
from ocpipe.components.classifier.study.loading import load_study
from tests.cohorts import study


def test_the_papers_grids():
    assert len(load_study("treatment-change.yaml")[1].models) == 9
    recurrence = load_study("recurrence.yaml")[1]
    assert len(recurrence.models) == 9 * 5 + 5
    assert recurrence.timeline.landmark_days
    network = recurrence.models["K-CNN on words+CUIs+str"].learner
    assert (network.filters, network.kernel, network.units, network.keep, network.batch_size) == (256, 5, 128, 0.8, 32)


def test_without_structured_columns_their_feature_sets_fall_away():
    models = study("structured=[]", name="recurrence.yaml", only=["k-cnn*"]).models
    assert list(models) == ["K-CNN on words", "K-CNN on words+CUIs", "K-CNN on words+semCUIs"]


def test_a_study_extends_another(tmp_path):
    (tmp_path / "words.txt").write_text("a 1 2")
    (tmp_path / "mine.yaml").write_text(
        "extends: treatment-change.yaml\nstudy: {features: {word2vec: {vectors: [words.txt, 50]}}, models: {KNN: ~}}"
    )
    mine = study("models.LR.C=[1e-2, 3]", name=tmp_path / "mine.yaml")
    assert "KNN" not in mine.models
    assert mine.models["GRU"].features["word2vec"].vectors == [tmp_path / "words.txt", 50]
    assert mine.models["LR"].learner.settings == {"C": [0.01, 3], "max_iter": 1000}


def test_all_errors_come_together_with_their_lines(tmp_path):
    (tmp_path / "s.yaml").write_text(
        """pipeline: []
study:
  unit: patients
  evaluation: {repeat: 3}
  features:
    a: {kind: bag}
    b: {kind: bag, min_df: many}
  models:
    one: {learner: svm, features: a}
    two: {learner: svc, features: a+c, kernal: rbf}
    three: {learner: gru, features: a}
"""
    )
    with pytest.raises(OcpipeError) as raised:
        study(name=tmp_path / "s.yaml")
    for line, words in [
        (3, "'patient'"),
        (4, "'repeats'"),
        (7, "a number"),
        (9, "'svc'"),
        (10, "'kernel'"),
        (10, "no feature 'c'"),
        (11, "embedded"),
    ]:
        assert any(f"s.yaml:{line}:" in error and words in error for error in str(raised.value).splitlines())


@pytest.mark.parametrize("column", ["Label", "recurrence_date"])
def test_the_outcome_cannot_be_a_feature(column):
    with pytest.raises(OcpipeError, match="tells the outcome"):
        study(name="recurrence.yaml", structured=[column])


def test_a_models_bare_name_stands_for_its_feature_sets():
    assert len(study(name="recurrence.yaml", only=["sgd l1"]).models) == 5


def test_models_of_ones_own_may_use_the_default_features(tmp_path):
    (tmp_path / "s.yaml").write_text("pipeline: []\nstudy: {models: {NB: {learner: multinomial_nb, features: words}}}")
    assert list(study(name=tmp_path / "s.yaml").models) == ["NB"]


def test_only_the_chosen_models_need_structured_columns():
    assert study(name="recurrence.yaml", only=["SGD L1 on BoW"]).structured == []


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("structured=[age]", "no model reads the structured columns"),
        ("features.tfidf.terms=concepts", "only words can be read from a window"),
        ("features.tfidf.min_df=5.0", "shares up to 1.0"),
        ("models.RF.warm_start=true", "no such setting"),
    ],
)
def test_a_setting_that_would_be_ignored_or_do_harm_is_refused(setting, message):
    with pytest.raises(OcpipeError, match=message):
        study(setting, name="treatment-change.yaml")


def test_reading_a_study_imports_nothing_heavy():
    code = f"import sys, {load_study.__module__} as m; m.load_study('recurrence.yaml'); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "sklearn", "torch"}.intersection(imported)
