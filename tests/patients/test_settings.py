"""How a summary is set up, and what it does with runs and patients that are not as it would like."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

import ocpipe
from ocpipe.patients import patient as steps
from ocpipe.pipeline.errors import OcpipeError
from tests.patients.test_summary import read, store, write_summary

NOTE = "PROBLEM LIST:\nColon cancer.\n\nASSESSMENT:\nLeft breast cancer, diagnosed in 2018."


@pytest.fixture
def descriptor(tmp_path):
    def write(settings):
        (tmp_path / "mine.yaml").write_text(f"summary:\n  {settings}\n")
        return tmp_path / "mine.yaml"

    return write


def sites(patient):
    return sorted(tumour.value("site") for tumour in patient.tumours)


def test_sections_and_note_types_are_left_out(annotate, descriptor):
    records = annotate(NOTE, "She has lung cancer.")
    records[1]["note_type"] = "Patient Instructions"
    assert sites(ocpipe.summarize(records)[0]) == ["breast", "colon", "lung"]
    mine = descriptor("leave_out_sections: [Problem List]\n  leave_out_note_types: [patient_instructions]")
    assert sites(ocpipe.summarize(records, mine)[0]) == ["breast"]


def test_a_registry_date_wins_and_the_notes_date_is_kept(annotate, descriptor, tmp_path):
    (tmp_path / "registry.csv").write_text("Patient ID;Site;Date of diagnosis\np;Breast;03/04/2018\np;lung;2001\n")
    summary = ocpipe.summarize(annotate(NOTE), descriptor("diagnosis_dates: registry.csv\n  date_order: dmy"))
    dates = {row["site"]: (row["first_date"], row["first_date_basis"]) for row in summary.table("tumors")}
    assert dates == {"breast": ("2018-04-03", "registry"), "colon": (None, None)}
    evidence = [row for row in summary.table("evidence") if row["column"] == "first_date"]
    assert [(row["role"], row["value"]) for row in evidence] == [("given", "2018-04-03"), ("overruled", "2018")]


@pytest.mark.parametrize(
    ("settings", "table", "message"),
    [
        ("leave_out_section: [plan]", "", r"mine\.yaml:2: .*Did you mean 'leave_out_sections'"),
        ("diagnosis_dates: absent.csv", "", "there is no file"),
        ("diagnosis_dates: dates.csv", "patient_id,diagnosis_date\np,03/04/2018\n", "ambiguous.*Set date_order"),
        ("diagnosis_dates: dates.csv", "patient_id,diagnosis_date\np,spring\n", "line 2: .*no real date"),
        ("diagnosis_dates: dates.csv", "patient_id,age\np,60\n", "no column 'diagnosis_date'"),
    ],
)
def test_bad_settings_are_named(descriptor, tmp_path, settings, table, message):
    (tmp_path / "dates.csv").write_text(table)
    with pytest.raises(OcpipeError, match=message):
        ocpipe.summarize([], descriptor(settings))


def test_a_descriptor_without_the_summarys_annotators_is_refused():
    with pytest.raises(OcpipeError, match=r"extends: summary\.yaml"):
        ocpipe.summarize([], "concepts.yaml")


def test_a_plug_ins_value_gets_a_column(annotate, tmp_path):
    [record] = annotate("Left breast cancer, grade 2.")
    grade = next(value for value in record["values"] if value["kind"] == "grade")
    record["values"].append(grade | {"kind": "oncotype", "value": 18})
    write_summary([record, *annotate("Colon cancer.", patient_id="q")], tmp_path)
    assert [row["oncotype"] for row in read(tmp_path / "tumors.csv")] == ["18", ""]


@pytest.mark.parametrize("run", ["concepts.yaml", "convert.yaml"])
def test_the_annotators_that_a_run_lacks_are_run(annotate, run):
    note = {"note_id": "p-0", "patient_id": "p", "text": "Colon cancer, pT3 N1. She started FOLFOX in May 2020."}
    completed, whole = ocpipe.summarize(ocpipe.load(run).records([note])), ocpipe.summarize(annotate(note["text"]))
    assert completed.table("therapies")[0]["start_date"] == "2020-05"
    assert all(completed.table(name) == whole.table(name) for name in ("tumors", "patients", "evidence"))


def test_a_run_that_read_dates_day_first_is_completed_so(ocpipe_command, tmp_path):
    note = {"patient_id": "p", "text": "Colon cancer was diagnosed on 03/04/2019."}
    store(ocpipe.load("concepts.yaml").records([note]), tmp_path / "jsonl")
    settings = {"formats": ["jsonl"], "pipeline": [{"annotator": "values", "parameters": {"day_first": True}}]}
    (tmp_path / "run.json").write_text(json.dumps({"status": "finished", "settings": settings}))
    assert "Notes that lacked annotators" in ocpipe_command("summarize", tmp_path).stderr
    assert read(tmp_path / "tumors.csv")[0]["first_date"] == "2019-04-03"


def test_a_placeholder_is_no_date(annotate):
    [record] = annotate("Colon cancer.")
    [patient] = ocpipe.summarize([record | {"date": "9999-12-31"}])
    assert (sites(patient), patient.value("last_note_date")) == (["colon"], None)


def test_one_patient_fails_alone_and_keeps_a_row(annotate, monkeypatch, tmp_path):
    def trace_course(patient):
        if patient.patient_id == "odd":
            raise ValueError(patient.notes[0].record["text"])

    monkeypatch.setattr(steps, "trace_course", trace_course)
    records = annotate("Lung cancer.", patient_id="odd") + annotate("Colon cancer.")
    assert write_summary(records, tmp_path)["patients_failed"] == 1
    odd, other = read(tmp_path / "patients.csv")
    assert (odd["notes_missing"], odd["tumors"], other["tumors"], other["error"]) == ("1", "", "1", "")
    assert odd["error"].startswith("ValueError")
    assert "Lung" not in odd["error"]


def test_a_summary_is_its_owners_alone(annotate, tmp_path):
    write_summary(annotate("Colon cancer."), tmp_path)
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}


def test_a_killed_summary_leaves_nothing(tmp_path):
    program = (
        "import pathlib, sys; from ocpipe.patients.folder import draft_in\n"
        "with draft_in(pathlib.Path(sys.argv[1])) as draft:\n"
        "    (draft / 'notes').write_text('secret'); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], start_new_session=True, **pipes) as process:
        process.stdout.readline()
        assert list(tmp_path.iterdir())
        os.killpg(process.pid, signal.SIGKILL)
    deadline = time.monotonic() + 60
    while list(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(tmp_path.iterdir())


def test_python_callers_are_told_what_to_give():
    with pytest.raises(OcpipeError, match="records of many notes"):
        ocpipe.summarize(["Colon cancer."])
    with pytest.raises(OcpipeError, match="Did you mean 'tumors'"):
        ocpipe.summarize([]).table("tumours")
