import json
import random
from collections import Counter
from itertools import chain, repeat

import pytest
import torch
from click.testing import CliRunner

import ocpipe
from ocpipe.cli import main
from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.description import CHECKPOINT, WEIGHTS
from ocpipe.components.frames.model import load_model
from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.components.frames.training import job, loop
from ocpipe.components.frames.training.examples import to_examples
from ocpipe.components.frames.training.held_out import Agreement, split_by_patient
from ocpipe.components.frames.training.job import TrainingJob
from ocpipe.components.frames.training.recipe import Recipe
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.record import to_record
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.review.descriptors import annotators_before

CONF = "[entities]\nAmount\n[events]\nTUMOR_DESCRIPTION\tLOCATION*:Amount\nDRUG\tDOSE?:Amount\n"


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    torch.set_num_threads(1)


def frame(text, name, trigger, role, words):
    def span(part):
        return {"begin": text.index(part), "end": text.index(part) + len(part)}

    return {"frame": name, **span(trigger), "elements": [{"role": role, **span(words)}]}


def write_labels(path, drugs=False, patients=20, notes=60):
    chance, rows = random.Random(0), []
    for number in range(notes):
        site, dose = chance.choice(["liver", "colon", "breast"]), f"{chance.randrange(5, 99)} mg"
        drug = chance.choice(["tamoxifen", "letrozole", "cisplatin"])
        text = f"There is a mass in the {site}." + drugs * f" She takes {drug} {dose} daily."
        frames = [frame(text, "TUMOR_DESCRIPTION", "mass", "LOCATION", site)]
        frames += [frame(text, "DRUG", drug, "DOSE", dose)] if drugs else []
        rows.append({"note_id": f"n{number}", "patient_id": f"p{number % patients}", "text": text, "frames": frames})
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def train(labels, output, *options):
    arguments = ["train", "frames", labels, "--output", output, *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def frames_of(model, text):
    descriptor = model.with_suffix(".yaml")
    descriptor.write_text(f"pipeline:\n- sentences\n- lexical_units: {{model: {model.name}}}\n- frame_elements\n")
    frames = to_record(ocpipe.load(descriptor)(text))["frames"]
    return [(f["frame"], f["text"], [(e["role"], e["text"]) for e in f["elements"]]) for f in frames]


def test_a_new_frame_needs_only_an_annotation_conf(tmp_path):
    labels = write_labels(tmp_path / "labels.jsonl", drugs=True)
    refused = train(labels, tmp_path / "model")
    assert refused.exit_code == 2
    assert "schema lacks: DOSE, DRUG" in refused.output
    (tmp_path / "annotation.conf").write_text(CONF)
    output = train(labels, tmp_path / "model", "--schema", tmp_path / "annotation.conf").output
    assert "New to the model, with their labels: DRUG (60)." in output
    assert "will no longer find them: CANCER_DIAGNOSIS, " in output
    assert frames_of(tmp_path / "model", "There is a mass in the lung. She takes letrozole 100 mg daily.") == [
        ("TUMOR_DESCRIPTION", "mass", [("LOCATION", "lung")]),
        ("DRUG", "letrozole", [("DOSE", "100 mg")]),
    ]


def test_a_few_labels_add_a_frame_and_the_others_stay(tmp_path):
    schema = load_schema().to_data()
    schema["frames"]["DRUG"] = {"roles": ["DOSE"]}
    (tmp_path / "schema.yaml").write_text(json.dumps(schema))
    labels = write_labels(tmp_path / "labels.jsonl", drugs=True, notes=10)
    assert ", 0 now" in train(labels, tmp_path / "model", "--schema", tmp_path / "schema.yaml").output
    assert frames_of(tmp_path / "model", "No invasive carcinoma. She takes letrozole 100 mg daily.") == [
        ("CANCER_DIAGNOSIS", "carcinoma", [("POLARITY", "No"), ("HISTOLOGY", "invasive")]),
        ("DRUG", "letrozole", [("DOSE", "100 mg")]),
    ]


def test_a_stopped_run_ends_as_an_unbroken_one_does(tmp_path, monkeypatch):
    labels = write_labels(tmp_path / "labels.jsonl")
    for name, seed in (("unbroken", 0), ("other", 1)):
        assert train(labels, tmp_path / name, "--epochs", 3, "--seed", seed).exit_code == 0

    def stop(self, epoch):
        if epoch.number == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(TrainingJob, "_report", stop)
        assert train(labels, tmp_path / "resumed", "--epochs", 3).exit_code == 130
    assert "other labels or settings" in train(labels, tmp_path / "resumed", "--epochs", 4).output
    assert train(labels, tmp_path / "resumed", "--epochs", 3).exit_code == 0
    unbroken, resumed, other = ((tmp_path / name / WEIGHTS).read_bytes() for name in ("unbroken", "resumed", "other"))
    assert unbroken == resumed != other
    assert not (tmp_path / "resumed" / CHECKPOINT).exists()
    assert "already holds a model" in train(labels, tmp_path / "resumed").output


@pytest.mark.parametrize(("later", "kept"), [(50, 1), (65, 11)])
def test_training_stops_early_and_keeps_the_last_epoch_that_is_not_clearly_worse(tmp_path, monkeypatch, later, kept):
    merits = chain([50, 70], repeat(later))
    monkeypatch.setattr(loop, "score", lambda *_: Agreement(0, next(merits), 0))
    monkeypatch.setattr(job, "_HELD_OUT", 0.5)
    output = train(write_labels(tmp_path / "labels.jsonl"), tmp_path / "model").output
    assert "Epoch 11" in output
    assert "Epoch 12" not in output
    assert f"Kept epoch {kept}." in output


def test_corrections_are_learned_though_no_held_out_note_has_them(tmp_path):
    labels = write_labels(tmp_path / "labels.jsonl")
    with labels.open("a") as file:
        for site in ("thigh", "scalp", "kidney", "neck", "lung"):
            text = f"We discussed XSN of the {site}."
            procedure = frame(text, "CANCER_THERAPEUTIC_PROCEDURE", "XSN", "LOCATION", site)
            print(json.dumps({"note_id": site, "patient_id": site, "text": text, "frames": [procedure]}), file=file)
    text = "There is a mass in the skin."
    held_out = {"text": text, "frames": [frame(text, "TUMOR_DESCRIPTION", "mass", "LOCATION", "skin")]}
    (tmp_path / "held.jsonl").write_text(json.dumps(held_out))
    output = train(labels, tmp_path / "model", "--validation", tmp_path / "held.jsonl").output
    assert "10 before, 0 now" in output
    assert "So few frames were held out" in output
    assert frames_of(tmp_path / "model", "We discussed XSN of the liver. No invasive carcinoma.") == [
        ("CANCER_THERAPEUTIC_PROCEDURE", "XSN", [("LOCATION", "liver")]),
        ("CANCER_DIAGNOSIS", "carcinoma", [("POLARITY", "No"), ("HISTOLOGY", "invasive")]),
    ]


def test_a_model_is_not_scored_on_the_patients_that_it_was_trained_on(tmp_path):
    first, second = write_labels(tmp_path / "first.jsonl"), tmp_path / "second.jsonl"
    second.write_text(first.read_text().replace('"n', '"m').replace("mote_id", "note_id"))

    def evaluate(model):
        return CliRunner().invoke(main, ["evaluate", "frames", str(second), "--model", str(tmp_path / model)]).output

    train(first, tmp_path / "one", "--epochs", 1)
    assert "Passages: 60." in evaluate("one")
    train(second, tmp_path / "two", "--epochs", 1)
    train(first, tmp_path / "three", "--epochs", 1, "--from", tmp_path / "two")
    assert "trained on all of these patients" in evaluate("three")
    with second.open("a") as file:
        for note_id, patient_id in (("later", "p0"), ("new", "p99")):
            print(json.dumps({"note_id": note_id, "patient_id": patient_id, "text": "Well.", "frames": []}), file=file)
    assert "Passages: 1." in evaluate("three")


@pytest.mark.parametrize("preset", ["paper", "shared"])
def test_a_new_model_learns_from_nothing(tmp_path, monkeypatch, preset):
    monkeypatch.setattr(job, "PAPER_ARCHITECTURE", Architecture(True, 16, hidden=16, element_hidden=16))
    monkeypatch.setattr(job, "PAPER_RECIPE", Recipe(rate=0.03, batch_tokens=100, decay=0.99, noise=0))
    (tmp_path / "glove.txt").write_text("mass 1 0\nliver 0 1\n")
    (tmp_path / "notes.txt").write_text("There is a mass in the liver. There is a cyst in the colon. " * 40)
    options = ["--vectors", tmp_path / "glove.txt", "--unlabelled", tmp_path / "notes.txt", "--schema", "paper"]
    assert train(write_labels(tmp_path / "l.jsonl"), tmp_path / "model", "--preset", preset, *options).exit_code == 0
    assert load_model(tmp_path / "model").network.vectors.shape[1] == 102
    found = frames_of(tmp_path / "model", "There is a mass in the colon. There is a nodule in the colon.")
    assert found == [("TUMOR_DESCRIPTION", "mass", [("LOCATION", "colon")])]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--device", "cuda:99"], "cannot use the device"),
        (["--from", "nowhere"], "is no frame model"),
        (["--from", "cancer", "--preset", "paper"], "does not go with"),
        (["--vectors", "LABELS"], "add --preset"),
        (["--validation", "LABELS"], "share 20 patients"),
    ],
)
def test_mistaken_options_are_refused(tmp_path, options, message):
    labels = write_labels(tmp_path / "labels.jsonl")
    result = train(labels, tmp_path / "model", *(labels if option == "LABELS" else option for option in options))
    assert result.exit_code == 2
    assert message in result.output
    assert not (tmp_path / "model").exists()


def test_one_patient_is_too_few(tmp_path):
    assert "two patients" in train(write_labels(tmp_path / "labels.jsonl", patients=1), tmp_path / "model").output


def test_no_patient_is_on_both_sides():
    passages = [Passage(f"n{n}", f"p{n % 10}", "mass", 0, (Frame("T", 0, 4),)) for n in range(50)]
    training, held_out = split_by_patient(passages, 0.2)
    assert (len(training), len(held_out)) == (40, 10)
    assert not {passage.patient for passage in training} & {passage.patient for passage in held_out}


def test_a_long_passage_is_cut_between_sentences_but_not_through_a_frame():
    text = "She feels well today. " * 30 + "Left breast. No mass."
    elements = (Element("LOCATION", 1660, 1671), Element("AGENT", 1673, 1675))
    passage, left_out = Passage("n", None, text, 1000, (Frame("TUMOR_DESCRIPTION", 1676, 1680, elements),)), Counter()
    *others, last = to_examples([passage], load_model(), annotators_before(load_descriptor("frames.yaml")), left_out)
    assert len(others) == 30
    assert last.line.words == ["Left", "breast", ".", "No", "mass", "."]
    assert (last.triggers[0].span, last.triggers[0].elements) == (range(4, 5), [("LOCATION", range(2))])
    assert left_out == {"AGENT of TUMOR_DESCRIPTION, which is not in the schema": 1}
