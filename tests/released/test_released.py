import json
import shutil

import pytest

import ocpipe
from ocpipe.pipeline.run.reading import read_run
from tests.cohorts import read_csv, run
from tests.formats import files_in
from tests.traces import files_with


def succeed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def stored_records(released):
    return [json.loads(line) for line in (released / "run/jsonl/notes.jsonl").read_bytes().splitlines()]


def within(stored, now):
    """A later release may add fields, and must keep each one that was stored."""
    if isinstance(stored, dict):
        return {key: within(value, now[key]) for key, value in stored.items()}
    if isinstance(stored, list):
        return [within(*pair) for pair in zip(stored, now, strict=True)]
    return now


@pytest.mark.parametrize("folder", ["run", "run/jsonl", "run/xmi", "run/ctakes"])
def test_every_whole_format_gives_back_the_stored_records(released, folder):
    stored = stored_records(released)
    assert within(stored, list(read_run(folder))) == stored


@pytest.mark.parametrize("folder", ["run", "xmi-run"])
def test_a_run_is_summarized(released, folder):
    succeed("summarize", folder)
    assert [(row["patient_id"], row["notes"]) for row in read_csv(released / folder / "patients.csv")] == [
        ("patient1", "2"),
        ("patient4", "1"),
    ]
    [tumour] = read_csv(released / folder / "tumors.csv")
    assert (tumour["patient_id"], tumour["site"], tumour["laterality"]) == ("patient1", "breast", "left")


def test_a_summary_keeps_its_columns_and_the_values_of_a_plain_report(released):
    shutil.copytree("run", "before")
    succeed("summarize", "run")
    for name in ("tumors.csv", "patients.csv", "evidence.csv"):
        assert read_csv(released / "before" / name)[0].keys() <= read_csv(released / "run" / name)[0].keys()
    [before], [now] = (read_csv(released / folder / "tumors.csv") for folder in ("before", "run"))
    for column in ("histology", "grade", "size_mm", "pT", "pN", "nodes_positive", "nodes_examined", "er", "her2"):
        assert now[column] == before[column]


def test_a_run_of_tables_gives_back_its_records(released):
    assert [(record["note_id"], record["patient_id"]) for record in read_run("table-run")] == [
        ("export-1", "P1"),
        ("export-2", "P2"),
    ]


def test_a_brat_export_is_read_back_with_its_correction(released):
    def findings(record):
        return {(each["begin"], each["text"], each["negated"]) for each in record["mentions"] + record["frames"]}

    succeed("process", "reviewed", "--descriptor=convert.yaml", "--to=jsonl", "--output=corrected")
    pairs = list(zip(stored_records(released), read_run("corrected"), strict=True))
    assert [findings(now) ^ findings(stored) for stored, now in pairs] == [
        set(),
        {(136, "back pain", False), (136, "back pain", True)},
        set(),
    ]
    assert all((now["patient_id"], now["date"]) == (stored["patient_id"], stored["date"]) for stored, now in pairs)


def test_a_built_lexicon_finds_its_names(released):
    pipeline = ocpipe.load("concepts.yaml", {"cui_mapper.lexicon": "terms.lexicon"})
    mentions = ocpipe.to_record(pipeline("Chemo nausea on ZX-101."))["mentions"]
    assert [(mention["code"], mention["name"]) for mention in mentions] == [
        ("LOCAL-7", "chemotherapy-induced nausea"),
        ("cancer-drug:zexitinib", "zexitinib"),
    ]


def test_a_classifier_labels_its_training_notes(released):
    succeed("process", "cohort.csv", "--descriptor=classify.yaml", "--set=classifier.model=classifier", "--to=csv")
    labels = {row["note_id"]: row["value"] for row in read_csv(released / "ocpipe-output/csv/labels.csv")}
    assert labels == {row["note_id"]: row["treatment_change"] for row in read_csv(released / "cohort.csv")}


def test_a_run_is_resumed_and_ends_as_a_new_one_would(released):
    formats = [f"--to={name}" for name in json.loads((released / "run/run.json").read_bytes())["settings"]["formats"]]
    for folder in ("run", "new"):
        succeed("process", "notes", "--metadata=notes.csv", *formats, f"--output={folder}")
    for name in ("xmi", "jsonl", "csv", "html", "brat"):
        assert files_in(released / "run" / name) == files_in(released / "new" / name)


def test_a_resumed_run_keeps_its_patients_and_the_notes_that_have_left_the_input(released):
    shutil.rmtree("notes/patient4")
    assert run("process", "notes", "--descriptor=concepts.yaml", "--output=xmi-run").exit_code == 2
    succeed("process", "notes", "--metadata=notes.csv", "--descriptor=concepts.yaml", "--output=xmi-run")
    assert [record["patient_id"] for record in read_run("xmi-run")] == ["patient4", "patient1", "patient1"]


def test_a_run_of_rows_without_ids_takes_the_next_export_and_remembers_its_failure(released):
    (released / "next").mkdir()
    (released / "next/export.csv").write_text("patient_id,text\nP3,Melanoma.\n")
    printed = succeed("process", "next", "--descriptor=concepts.yaml", "--to=csv", "--output=table-run")
    assert "Not yet mended: 1 failure" in printed
    assert {row["patient_id"] for row in read_csv(released / "table-run/csv/mentions.csv")} == {"P1", "P2", "P3"}
    (released / "export.csv").write_text((released / "export.csv").read_text().replace("never", ""))
    succeed("process", "export.csv", "--descriptor=concepts.yaml", "--to=csv", "--output=table-run")
    assert sorted(record["patient_id"] for record in read_run("table-run")) == ["P1", "P2", "P2", "P3"]
    assert (released / "table-run/errors.jsonl").read_text() == ""


@pytest.mark.parametrize("folder", ["run", "xmi-run"])
def test_a_patient_is_forgotten(released, folder):
    assert files_with(released / folder, "fibroadenoma")
    succeed("forget", folder, "--patient=patient4")
    assert files_with(released / folder, "patient4", "fibroadenoma") == []
    assert [record["patient_id"] for record in read_run(folder)] == ["patient1", "patient1"]
