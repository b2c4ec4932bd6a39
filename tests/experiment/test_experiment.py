import pytest

from ocpipe.components.classifier.features.bag import Bag
from ocpipe.components.classifier.stored import records
from ocpipe.experiment import trials
from ocpipe.experiment.measures import MEASURES
from tests.cohorts import NOTES, read_csv, run, write_csv


def experiment(name, output, *settings, notes=NOTES):
    options = [s if s.startswith("--") else f"--set=study.{s}" for s in ("evaluation.bootstrap=50", *settings)]
    result = run("experiment", name, notes, "--output", output, *options)
    assert result.exit_code == 0, result.output
    return read_csv(output / "results.csv"), (output / "report.html").read_text(encoding="utf-8")


def test_the_treatment_change_study_scores_weak_and_true_labels_apart(tmp_path):
    quick = [f"models.{name}.epochs=2" for name in ("LSTM_onFly", "LSTM_Pre", "LSTM_Bi", "GRU")]
    quick += ["evaluation={repeats: 1, validation_folds: null}", "models.RF.n_estimators=5"]
    rows, page = experiment("treatment-change.yaml", tmp_path, *quick)
    assert len(rows) == (9 + 1) * 2
    weak, true = (
        next(row for row in rows if (row["model"], row["labels"]) == ("LR", kind)) for kind in ("weak", "true")
    )
    predictions = [row for row in read_csv(tmp_path / "predictions.csv") if row["model"] == "LR"]
    for kind, result in (("weak", weak), ("true", true)):
        right = [row["predicted"] == row[f"{kind}_label"] for row in predictions if row[f"{kind}_label"]]
        assert float(result["accuracy"]) == round(sum(right) / len(right), 4) > 0.8
    assert int(weak["examples"]) > int(true["examples"])
    assert all(float(true[f"{name}_low"]) <= float(true[name]) <= float(true[f"{name}_high"]) for name in MEASURES)
    # For each kind of label: six comparisons, three curves and the scatter. For each network: two training curves.
    assert page.count("<img") == 2 * (6 + 3 + 1) + 4 * 2
    assert read_csv(tmp_path / "errors.csv")[0]["id"] in page
    assert "next week" not in page


def test_the_recurrence_study_runs_every_model(tmp_path):
    quick = ["models.K-CNN.epochs=2", "models.Random forest.n_estimators=3", "models.K-CNN.filters=8"]
    quick += [f"features.{name}.vectors=[8]" for name in ("words", "CUIs", "semCUIs")]
    rows, page = experiment("recurrence.yaml", tmp_path, *quick)
    assert len(rows) == 9 * 5 + 5 + 1
    assert "the event precedes the landmark" in page
    assert "no date" in page
    assert "This is prediction, from the notes before day 365" in page
    assert "The other 44 models" in page
    # Only notes from after an event speak of the liver's metastases, and those are never read.
    assert "metastases" not in {row["feature"] for row in read_csv(tmp_path / "features.csv")}


def test_a_stopped_study_goes_on_and_computes_nothing_twice(tmp_path, monkeypatch):
    settings = ["--model=LR", "--model=KNN", "evaluation={repeats: 2, validation_folds: 2}"]
    tried, fitted, try_model, fit = [], [], trials._run_trial, Bag.__init__

    def counted(*arguments):
        tried.append(None)
        if len(tried) == 4:
            raise KeyboardInterrupt
        return try_model(*arguments)

    def counted_fit(bag, settings, training, seed):
        fitted.append(settings.svd)
        fit(bag, settings, training, seed)

    monkeypatch.setattr(trials, "_run_trial", counted)
    monkeypatch.setattr(Bag, "__init__", counted_fit)
    options = [s if s.startswith("--") else f"--set=study.{s}" for s in settings]
    assert run("experiment", "treatment-change.yaml", NOTES, "-o", tmp_path / "a", *options).exit_code == 130
    with monkeypatch.context() as patch:
        patch.setattr(records, "annotate", None)
        rows, _ = experiment("treatment-change.yaml", tmp_path / "a", *settings)
        assert len(tried) == 4 * 3 + 1
        assert fitted.count(100) == 4
        experiment("treatment-change.yaml", tmp_path / "a", *settings, "models.KNN.n_neighbors=1", "--model=LR")
        assert len(tried) == 4 * 4 + 1
    assert {(row["part"], row["splits"]) for row in rows} == {("test", "2"), ("validation", "2")}
    assert all(row["auc_sd"] for row in rows)


def test_many_classes_and_markup_in_labels(tmp_path):
    names = ["<script>a</script>", "=1+1", "$x^$"]
    rows = [
        {"note_id": f"<b>{n}", "text": f"word{n % 3 if n % 7 else 0} seen", "label": names[n % 3]} for n in range(60)
    ]
    results, page = experiment(
        "convert.yaml", tmp_path / "out", "--label=label", notes=write_csv(tmp_path / "n.csv", rows)
    )
    assert float(results[0]["auc"]) > 0.8
    assert "<script>a" not in page
    assert "&lt;script&gt;a" in page
    assert "'=1+1" in {row["true_label"] for row in read_csv(tmp_path / "out/predictions.csv")}


@pytest.mark.parametrize(
    ("setting", "message"),
    [("models.NB.features=svd", "Negative values"), ("features.tfidf.min_df=9999", "found nothing")],
)
def test_a_model_that_cannot_be_trained_is_named(tmp_path, setting, message):
    result = run("experiment", "treatment-change.yaml", NOTES, "-o", tmp_path, "--model=NB", f"--set=study.{setting}")
    assert result.exit_code == 2
    assert "'NB'" in result.output
    assert message in result.output


def test_a_study_that_cannot_start_leaves_nothing(tmp_path):
    result = run("experiment", "recurrence.yaml", NOTES, "-o", tmp_path / "out", "--label=relapse")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["experiment", "convert.yaml", NOTES, "--label=distant_recurrence", "--per=patient"],
        ["experiment", "recurrence.yaml", NOTES, "--set=study.timeline=null"],
        ["train", "classifier", NOTES, "-d", "recurrence.yaml", "--set=study.timeline=null"],
    ],
)
def test_whole_records_are_not_passed_off_as_prediction(tmp_path, arguments):
    result = run(*arguments, "--output", tmp_path / "out")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "needs a timeline" in result.output
    assert "--set study.task=detection" in result.output


def test_detection_is_named_wherever_its_figures_go_and_the_folder_is_private(tmp_path):
    settings = ["--set=study.timeline=null", "--set=study.task=detection", "--model=Bernoulli NB on BoW"]
    printed = run("experiment", "recurrence.yaml", NOTES, "-o", output := tmp_path / "out", *settings).output
    assert "This is detection, not prediction" in printed
    assert "This is detection, not prediction" in (output / "report.html").read_text(encoding="utf-8")
    assert {row["task"] for row in read_csv(output / "results.csv")} == {"detection"}
    assert output.stat().st_mode & 0o077 == 0


def test_a_changed_cell_or_text_is_not_answered_from_the_cache(tmp_path):
    def auc(text, age):
        rows = [{"note_id": n, "text": text(n), "age": age(n), "label": n % 2} for n in range(40)]
        model = "models.Default={learner: logistic_regression, features: words+structured}"
        notes = write_csv(tmp_path / "notes.csv", rows)
        results, _ = experiment(
            "convert.yaml", tmp_path / "out", "--label=label", "--structured=age", model, notes=notes
        )
        return next(float(row["auc"]) for row in results if row["model"] == "Default")

    assert auc(lambda n: "seen", lambda n: 50) == 0.5
    assert auc(lambda n: "seen", lambda n: 50 + n % 2) == 1
    assert auc(lambda n: f"seen{n % 2}", lambda n: 50) == 1
