"""Training, storing and applying a classifier through the command line."""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

import pytest
import skops.io
from sklearn.metrics import roc_auc_score

import ocpipe
from ocpipe.components.classifier.study.learners import ESTIMATOR_SETTINGS
from ocpipe.testing import check_annotator
from ocpipe.typesystem.own import VALUE
from tests.cohorts import NOTES, read_csv, run, write_csv

CHANGED, UNCHANGED = "Given an ESR1 mutation, she was switched to elacestrant.", "She continues the same treatment."


def train(model, *arguments, notes=NOTES):
    result = run("train", "classifier", notes, "--output", model, *arguments)
    assert result.exit_code == 0, result.output
    return model


def labels(model, *texts, **settings):
    pipeline = ocpipe.load(
        "classify.yaml", {f"classifier.{k}": str(v) for k, v in ({"model": model} | settings).items()}
    )
    return [ocpipe.to_record(document)["labels"][0] for document in pipeline.pipe(texts)]


@pytest.fixture(scope="module")
def default_model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("default") / "model", "--label", "treatment_change")


def test_the_default_labels_notes_whatever_the_batch(default_model):
    found = labels(default_model, CHANGED, UNCHANGED, "Seen.", CHANGED)
    assert [(label["name"], label["value"]) for label in found[:2]] == [
        ("treatment_change", "1"),
        ("treatment_change", "0"),
    ]
    assert 0.5 < found[0]["score"] <= 1
    pipeline = ocpipe.load("classify.yaml", {"classifier.model": str(default_model)})
    assert found[0] == found[3] == ocpipe.to_record(pipeline(CHANGED))["labels"][0]
    empty, filled = pipeline.pipe([" ", CHANGED])
    assert [ocpipe.to_record(document)["labels"] for document in (empty, filled)] == [[], found[:1]]
    assert "get no label" in empty.notices[-1]


def test_the_model_tells_what_it_leans_on(default_model):
    strongest = {row["feature"] for row in read_csv(default_model / "features.csv") if row["class"] == "1"}
    assert strongest & {"switched", "added", "enrolled"}


def test_a_model_is_replaced_only_when_asked(default_model, tmp_path):
    model = shutil.copytree(default_model, tmp_path / "model")
    options = ["--label", "alcohol", "-d", "convert.yaml", "--set=study.models.Default.learner=bernoulli_nb"]
    assert "--overwrite" in run("train", "classifier", NOTES, "--output", model, *options).output
    assert labels(model, CHANGED)[0]["name"] == "treatment_change"
    assert labels(train(model, *options, "--overwrite"), CHANGED)[0]["name"] == "alcohol"


def test_it_keeps_the_annotators_contract(default_model):
    check_annotator("classify.yaml", "classifier", {"classifier.model": str(default_model)})


def foreign_document():
    document = ocpipe.Document(CHANGED, patient_id="p1")
    document.add(VALUE, 0, 5, kind="size_mm", number=41.0)
    return document


def test_other_annotations_do_not_sway_it(default_model):
    assert labels(default_model, foreign_document()) == labels(default_model, CHANGED)


def test_a_network_of_patients_keeps_its_vectors_and_refuses_foreign_findings(tmp_path):
    (vectors := tmp_path / "glove.txt").write_text("necrosis 1 2\ninvasion 3 1\nbenign 0 5\n")
    settings = [f"features.words.vectors=[{vectors}]", "timeline=null", "task=detection", "models.K-CNN.epochs=1"]
    options = ["-d", "recurrence.yaml", "--model", "K-CNN on words+CUIs", *(f"--set=study.{s}" for s in settings)]
    model = train(tmp_path / "model", *options)
    vectors.unlink()
    pipeline = ocpipe.load("classify.yaml", {"classifier.model": str(model)})
    record = ocpipe.to_record(pipeline(pipeline("Invasive carcinoma with necrosis.")))
    # A note without a patient is not joined to the patient who has its number.
    owners = [{"note_id": "7"}, {"note_id": "8", "patient_id": "7"}, {"note_id": "9", "text": ""}]
    pipeline.annotators[0].conclude([record | {"columns": {}} | owner for owner in owners], tmp_path)
    rows = read_csv(tmp_path / "patient_labels.csv")
    assert [(row["patient_id"], row["notes_read"], row["value"] in ("0", "1"), row["remark"]) for row in rows] == [
        ("7", "1", True, ""),
        ("9", "1", False, "the notes are empty"),
        ("7", "1", True, ""),
    ]
    with pytest.raises(ocpipe.OcpipeError, match="annotations change"):
        pipeline(foreign_document())


@pytest.mark.parametrize("name", ["KNN", "SVC", "LSTM_onFly"])
def test_a_model_of_a_study_is_stored_and_applied(tmp_path, name):
    quick = [f"--set=study.models.{name}.{s}" for s in ("epochs=5", "learning_rate=0.02") if name.startswith("LSTM")]
    model = train(tmp_path / "model", "-d", "treatment-change.yaml", "--model", name, *quick)
    rows = [row for row in read_csv(NOTES) if row["treatment_change"]]
    found = labels(model, *(row["text"] for row in rows))
    right = sum(label["value"] == row["treatment_change"] for label, row in zip(found, rows, strict=True))
    assert right > 0.72 * len(rows)


@pytest.mark.parametrize("learner", [*ESTIMATOR_SETTINGS, "sgd, loss: log_loss", "sgd, loss: modified_huber"])
def test_every_learner_is_stored_and_applied(tmp_path, learner):
    setting = f"--set=study.models.Default={{learner: {learner}, features: words+length, folds: 2}}"
    options = ["-d", "convert.yaml", "--label=treatment_change", setting, "--set=study.features.length.kind=length"]
    assert labels(train(tmp_path / "model", *options), CHANGED)[0]["value"] in ("0", "1")


def test_many_classes_with_structured_data_from_a_second_table(tmp_path):
    rows = [{"note_id": f"n{n}", "text": "Seen today."} for n in range(60)]
    facts = [{"note_id": f"n{n}", "age": 20 + n, "group": ["young", "middle", "old"][n // 20]} for n in range(60)]
    table = write_csv(tmp_path / "facts.csv", facts)
    options = ["-d", "convert.yaml", "--table", table, "--label", "group", "--structured", "age"]
    model = train(tmp_path / "model", *options, notes=write_csv(tmp_path / "notes.csv", rows))
    documents = [ocpipe.Document("Seen today.", f"n{n}") for n in (5, 30, 55)]
    assert [label["value"] for label in labels(model, *documents, table=table)] == ["young", "middle", "old"]
    pipeline = ocpipe.load("classify.yaml", {"classifier.model": str(model), "classifier.table": str(table)})
    assert pipeline(ocpipe.Document("Seen today.", "n99")).notices == ["Notes without a row in the second table"]
    with pytest.raises(ocpipe.OcpipeError, match="no column 'age'"):
        labels(model, "Seen today.")


def test_patients_are_labelled_wherever_their_notes_are(tmp_path):
    model = train(tmp_path / "model", "-d", "recurrence.yaml", "--model", "Logistic regression on BoW+CUI+str")
    rows = read_csv(NOTES)
    # The fourth note of a patient comes after the landmark, so its text cannot matter.
    late = [row | {"text": "Bone metastases."} if row["note_id"] == "p01-4" else row for row in rows]
    tables = []
    for name, notes in (
        ("plain", rows),
        ("scattered", sorted(late, key=lambda row: row["note_id"][::-1], reverse=True)),
    ):
        path, output = write_csv(tmp_path / f"{name}.csv", notes), tmp_path / name
        options = [f"--set=classifier.model={model}", "-o", output, "--to=jsonl", "--batch-size=7"]
        result = run("process", "-d", "classify.yaml", path, *options)
        assert (result.exit_code, "patient_labels.csv" in result.output) == (0, True), result.output
        tables.append(read_csv(output / "patient_labels.csv"))
    assert tables[0] == tables[1]
    assert len(tables[0]) == 80
    assert (tables[0][0]["notes_read"], tables[0][0]["notes_left_out"]) == ("3", "1")
    truth = {row["patient_id"]: row["distant_recurrence"] for row in rows}
    scored = [(truth[row["patient_id"]], float(row["probability_1"])) for row in tables[0] if row["value"]]
    assert roc_auc_score(*zip(*scored, strict=True)) > 0.8
    assert {row["remark"] for row in tables[0] if not row["value"]} == {"the event precedes the landmark"}


def test_a_changed_pipeline_is_refused_and_a_moved_one_is_found(tmp_path):
    before, after = tmp_path / "before", tmp_path / "after"
    before.mkdir()
    (before / "words.txt").write_text("mutation\ntreatment")
    (before / "study.yaml").write_text(
        "extends: treatment-change.yaml\npipeline: [keyword_window: {keywords: words.txt}]"
    )
    model = tmp_path / "model"
    printed = run("train", "classifier", NOTES, "-o", model, "-d", before / "study.yaml", "--model", "NB").output
    assert f"It needs {before / 'words.txt'}. To move it, copy these into its folder." in printed
    expected = labels(model, CHANGED)
    shutil.copytree(before, after)
    (before / "words.txt").write_text("other")
    with pytest.raises(ocpipe.OcpipeError, match=r"content of keyword_window.keywords .* has changed"):
        labels(model, CHANGED)
    assert labels(model, CHANGED, pipeline=after / "study.yaml") == expected
    shutil.rmtree(before)
    model = model.rename(tmp_path / "elsewhere")
    with pytest.raises(ocpipe.OcpipeError, match=r"no longer there: \S*words.txt. Copy them into"):
        labels(model, CHANGED)
    shutil.copy(after / "words.txt", model)
    assert labels(model, CHANGED) == expected


def test_the_printed_command_applies_a_model_with_a_plug_in(tmp_path):
    (tmp_path / "own.yaml").write_text("extends: treatment-change.yaml\npipeline: [ocpipe.components.tokens:Tokens]")
    arguments = ["-o", tmp_path / "a model", "-d", tmp_path / "own.yaml", "--model", "NB"]
    printed = run("train", "classifier", NOTES, *arguments).output
    (tmp_path / "note.txt").write_text(CHANGED)
    command = shlex.split(printed.partition("Use it with: ocpipe")[2].replace("NOTES", str(tmp_path / "note.txt")))
    assert "Found 1 label" in run(*command, "--output", tmp_path / "out", "--workers", 1).output


def test_training_on_annotated_notes_says_that_plain_ones_will_be_refused(tmp_path):
    run("process", NOTES, "-d", "concepts.yaml", "-o", tmp_path / "run", "--workers", 1)
    model = ["-d", "recurrence.yaml", "--model", "Multinomial NB on BoW+CUI", "--workers", 1]
    printed = run(
        "train", "classifier", tmp_path / "run/xmi", "--table", NOTES, "-o", tmp_path / "model", *model
    ).output
    assert "will refuse plain ones" in printed


def test_a_model_outlives_a_release_and_says_so(default_model, tmp_path):
    model = shutil.copytree(default_model, tmp_path / "model")
    steps = json.loads((model / "classifier.json").read_text())["pipeline"]
    steps[-1] |= {"code_and_data_hash": "of an earlier release", "parameters": {}}
    edit(model, pipeline=steps, ocpipe="0.0.1")
    document = ocpipe.load("classify.yaml", {"classifier.model": str(model)})(CHANGED)
    assert ocpipe.to_record(document)["labels"] == labels(default_model, CHANGED)
    assert f"another release of {steps[-1]['annotator']}" in document.notices[0]


def test_a_network_of_release_0_1_0_gives_the_same_answers(tmp_path):
    """That release trained it on `NOTES`, cutting each patient at 30 words, and gave these probabilities."""
    notes = write_csv(tmp_path / "notes.csv", read_csv(NOTES)[:7])
    model = f"--set=classifier.model={Path(__file__).with_name('kcnn-0.1.0')}"
    assert run("process", notes, "-d", "classify.yaml", model, "-o", tmp_path / "out", "--to=jsonl").exit_code == 0
    given = [float(row["probability_1"]) for row in read_csv(tmp_path / "out/patient_labels.csv")]
    assert given == pytest.approx([0.24524, 0.184463], abs=1e-5)


def test_a_models_folder_is_private(default_model):
    assert default_model.stat().st_mode & 0o077 == 0


def edit(model, **changes):
    path = model / "classifier.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def plant_a_function(model):
    (model / "weights.skops").write_bytes(content := skops.io.dumps(shutil.which))
    edit(model, weights_sha256=hashlib.sha256(content).hexdigest())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: edit(model, format_version=99), "format version 99"),
        (lambda model: edit(model, scikit_learn="0.19"), "scikit-learn 0.19"),
        (lambda model: edit(model, pipeline=[{"reference": "this:Class"}]), "not allowed to import"),
        (lambda model: edit(model, annotated_input=True), "came with annotations"),
        (lambda model: (model / "classifier.json").write_text("{"), "cut short"),
        (lambda model: (model / "classifier.json").unlink(), "not a classifier"),
        (lambda model: (model / "weights.skops").write_bytes(b"PK"), "cut short"),
        (plant_a_function, "no classifier needs"),
    ],
)
def test_a_damaged_model(default_model, tmp_path, damage, message):
    damage(model := shutil.copytree(default_model, tmp_path / "model"))
    with pytest.raises(ocpipe.OcpipeError, match=message):
        labels(model, CHANGED)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--label"),
        (["--label", "treatment"], "Did you mean 'treatment_change'"),
        (["-d", "treatment-change.yaml"], "Choose one with --model"),
        (["--label", "treatment_change", "--per", "patient", "-d", "convert.yaml"], "differ in the column"),
        (["--label", "smoking", "--output", NOTES.parent], "holds other things"),
    ],
)
def test_training_that_cannot_start(tmp_path, arguments, message):
    result = run("train", "classifier", NOTES, "--output", tmp_path / "model", *arguments)
    assert (result.exit_code, message in result.output) == (2, True)
    assert not (tmp_path / "model").exists()
