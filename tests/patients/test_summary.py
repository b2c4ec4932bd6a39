"""The command and its files."""

import csv
import json
import tempfile
from pathlib import Path

import pytest

from ocpipe.patients.summary import Request, summarize_run
from ocpipe.pipeline.errors import OcpipeError
from tests.conftest import ROOT


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def store(records, run):
    run.mkdir(parents=True, exist_ok=True)
    (run / "notes.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return run


def write_summary(records, folder, workers=1, **asked):
    with tempfile.TemporaryDirectory() as run:
        return summarize_run(store(records, Path(run)), folder, Request(**asked), workers)


def test_the_default_run_is_summarized_as_its_jsonl_is(ocpipe_command, tmp_path):
    sample = ROOT / "corpora" / "sample"
    formats = ("--to", "xmi", "--to", "jsonl", "--workers", 1)
    ocpipe_command("process", sample, "--metadata", sample.with_suffix(".csv"), "-o", tmp_path / "run", *formats)
    done = ocpipe_command("summarize", tmp_path / "run")
    ocpipe_command("summarize", tmp_path / "run" / "xmi", "--output", tmp_path / "other", "--no-pages")
    assert (done.returncode, done.stderr) == (0, "")
    assert str(tmp_path / "run" / "summary" / "index.html") in done.stdout
    for name in ("tumors.csv", "patients.csv", "evidence.csv"):
        assert read(tmp_path / "run" / name) == read(tmp_path / "other" / name)
    tumours = [(row["patient_id"], row["site"], row["pT"]) for row in read(tmp_path / "run" / "tumors.csv")]
    assert sorted(tumours) == [
        ("patient1", "breast", "pT2"),
        ("patient2", "colon", "pT3"),
        ("patient2", "prostate", "pT2c"),
        ("patient3", "lung", ""),
    ]
    assert [row["distant_metastasis"] for row in read(tmp_path / "run" / "patients.csv")] == ["1", "0", "1", "0"]


def test_the_user_is_told_of_notes_that_failed_or_have_no_patient(annotate, ocpipe_command, tmp_path):
    records = annotate("Left breast cancer.", "Right breast cancer.", patient_id=None)
    store(records, tmp_path)
    (tmp_path / "errors.jsonl").write_text('{"note_id": "lost"}\n')
    done = ocpipe_command("summarize", tmp_path)
    assert "Notes that failed in the run" in done.stderr
    assert "Each note is taken as its own patient" in done.stderr
    assert [row["patient_id"] for row in read(tmp_path / "tumors.csv")] == ["None-0", "None-1"]


def test_the_order_of_the_records_does_not_matter(annotate, tmp_path):
    one = annotate(("2020-01-01", "Left breast cancer, ER positive."), ("2021-01-01", "Liver metastases."))
    other = annotate("Colon cancer.", patient_id="q")
    write_summary([*one, *other], tmp_path / "a")
    write_summary([one[1], *other, one[0]], tmp_path / "b")
    assert (tmp_path / "a" / "evidence.csv").read_bytes() == (tmp_path / "b" / "evidence.csv").read_bytes()
    assert [row["notes"] for row in read(tmp_path / "b" / "patients.csv")] == ["2", "1"]


def test_workers_write_what_one_process_does(annotate, tmp_path):
    notes = annotate("Left breast cancer, ER positive.", "Colon cancer.", "Liver metastases.")
    records = [notes[number % 3] | {"note_id": str(number), "patient_id": str(number % 50)} for number in range(1000)]
    for workers in (1, 2):
        assert write_summary(records, tmp_path / str(workers), workers=workers)["patients"] == 50
    for name in ("tumors.csv", "patients.csv", "evidence.csv", "summary/index.html", "summary/49.html"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


def test_a_new_summary_replaces_the_old_one_only_when_it_is_whole(annotate, tmp_path):
    write_summary(annotate("Colon cancer.", patient_id="old"), tmp_path)
    with pytest.raises(OcpipeError, match="not a record"):
        write_summary([*annotate("Lung cancer.", patient_id="new"), {}], tmp_path)
    assert [row["site"] for row in read(tmp_path / "tumors.csv")] == ["colon"]
    write_summary(annotate("Lung cancer.", patient_id="new"), tmp_path)
    left = {path.name for path in tmp_path.rglob("*") if path.suffix not in (".csv", ".jsonl", ".js", ".css")}
    assert left == {".summary.json", "index.html", "new.html", "summary"}


@pytest.mark.parametrize("name", ["patients.csv", "summary/index.html", "summary/mine.txt"])
def test_a_file_of_the_users_own_is_not_replaced(annotate, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("patient_id,age\n")
    with pytest.raises(OcpipeError, match="not from an earlier summary"):
        write_summary(annotate("Lung cancer."), tmp_path)
    assert (tmp_path / name).read_text() == "patient_id,age\n"


def test_a_table_that_a_reviewer_corrected_is_not_replaced(annotate, tmp_path):
    write_summary(annotate("Lung cancer."), tmp_path)
    corrected = (tmp_path / "tumors.csv").read_text().replace("lung", "pleura")
    (tmp_path / "tumors.csv").write_text(corrected)
    with pytest.raises(OcpipeError, match=r"tumors\.csv was changed"):
        write_summary(annotate("Lung cancer."), tmp_path)
    assert (tmp_path / "tumors.csv").read_text() == corrected


def test_ids_and_sentences_stay_text_in_paths_and_spreadsheets(annotate, tmp_path):
    ids = ("../up", "index", "A", "a", "=1+1")
    write_summary([annotate("=Lung cancer.", patient_id=name)[0] for name in ids], tmp_path / "out")
    assert [path.parent.name for path in tmp_path.rglob("*.html")] == ["summary"] * (len(ids) + 1)
    assert {row["sentence"] for row in read(tmp_path / "out" / "evidence.csv")} == {"'=Lung cancer."}
