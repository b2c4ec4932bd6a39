import csv
import json
import re

import pytest
import torch
from click.testing import CliRunner

import ocpipe
from ocpipe.cli import main
from ocpipe.components.frames.description import read_description
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES

SITES = ("liver", "lung", "brain", "spine", "pelvis", "skin")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def span(text, words):
    return {"begin": text.index(words), "end": text.index(words) + len(words)}


def write_labels(with_frames=False, modality="suspected"):
    with open("labels.jsonl", "w") as file:  # noqa: PTH123
        for number, site in enumerate(4 * SITES):
            text = f"The carcinoma shows RQ in the {site}."
            events = [
                {"type": "cancer", "modality": "fact", **span(text, "carcinoma")},
                {
                    "type": "recurrence",
                    "modality": modality,
                    **span(text, "RQ"),
                    "elements": [{"role": "SITE", **span(text, site)}],
                },
            ]
            frames = {"frames": [{"frame": "CANCER_DIAGNOSIS", **span(text, "carcinoma")}]} if with_frames else {}
            print(
                json.dumps({"note_id": number, "patient_id": number, "text": text, "events": events, **frames}),
                file=file,
            )


@pytest.mark.parametrize(("with_frames", "annotator"), [(False, "events"), (True, "lexical_units")])
def test_a_sites_own_word_is_learned_and_the_rest_stays(tmp_path, with_frames, annotator):
    write_labels(with_frames)
    assert f"--set {annotator}.model=ours" in run("train", "frames", "labels.jsonl", "-o", "ours").output
    assert set(read_description(tmp_path / "ours").tasks) == ({FRAMES, EVENTS} if with_frames else {EVENTS})
    (tmp_path / "ours.yaml").write_text(f"extends: frames.yaml\npipeline: [{annotator}: {{model: ours}}]")
    record = ocpipe.to_record(ocpipe.load("ours.yaml")("The carcinoma shows RQ in the neck. She declined tamoxifen."))
    assert [(event["text"], event["type"], event["modality"]) for event in record["events"]] == [
        ("carcinoma", "cancer", "fact"),
        ("RQ", "recurrence", "suspected"),
        ("tamoxifen", "drug", "denied"),
    ]
    assert (record["frames"][0]["frame"], record["frames"][0]["text"]) == ("CANCER_DIAGNOSIS", "carcinoma")


def test_one_kind_can_be_learned_alone(tmp_path):
    write_labels(with_frames=True)
    run("train", "frames", "labels.jsonl", "-o", "ours", "--only", "frames", "--epochs", "1")
    assert set(read_description(tmp_path / "ours").tasks) == {FRAMES}


def test_a_new_model_learns_events_from_nothing(tmp_path):
    write_labels()
    output = run("train", "frames", "labels.jsonl", "-o", "ours", "--preset", "shared", "--epochs", "60").output
    assert "held-out F1 100.0 for triggers and 100.0 for elements" in output
    refused = run("process", "labels.jsonl", "--set", "lexical_units.model=ours")
    assert "finds events alone" in refused.output


def test_events_are_scored_with_their_modality(tmp_path):
    write_labels(with_frames=True, modality="denied")
    (tmp_path / "labels.jsonl").rename("other.jsonl")
    write_labels(with_frames=True)
    run("evaluate", "frames", "labels.jsonl", "--compare", "other.jsonl", "--scores", "s.csv", "--errors", "e.csv")
    with (tmp_path / "s.csv").open() as scores, (tmp_path / "e.csv").open() as errors:
        f1 = {(r["setting"], r["of"]): float(r["f1"]) for r in csv.DictReader(scores) if not (r["frame"] or r["role"])}
        mistakes = {(r["kind"], r["gold_label"], r["said_label"]) for r in csv.DictReader(errors)}
    assert f1["End to end", "triggers"] == f1["Events, end to end", "triggers"] == 100
    assert f1["Events, end to end", "with modality"] == 50
    assert mistakes == {("wrong modality", "suspected", "denied")}


def test_the_shipped_model_is_scored_on_events():
    write_labels()
    output = run("evaluate", "frames", "labels.jsonl").output
    assert "Events, from gold triggers" in output
    assert re.search(r"\nwith modality cancer +100.0 +100.0", output)


def test_an_unknown_modality_is_refused():
    write_labels(modality="maybe")
    assert "line 1: an event's 'modality' must be one of fact, " in run("evaluate", "frames", "labels.jsonl").output


def test_chosen_sentences_hold_events_and_their_review_is_trained_on(tmp_path):
    drugs = ("letrozole", "cisplatin", "imatinib", "docetaxel")
    (tmp_path / "notes.csv").write_text("text\n" + "".join(f"She sleeps well. She takes {drug}.\n" for drug in drugs))
    assert run("select", "notes.csv", "--count", "4", "-o", "round").exit_code == 0
    for page in (tmp_path / "round/brat").glob("*.ann"):
        assert "\tdrug " in page.read_text()
        page.write_text(page.read_text() + "T99\tReviewed_note 0 3\tShe\n")
    assert "Training on 3 events of 3 patients" in run("train", "frames", "round", "-o", "ours", "--epochs", "1").output
