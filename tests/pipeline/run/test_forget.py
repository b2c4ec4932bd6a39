import shutil

import pytest

from ocpipe.patients.writers import writer_names
from ocpipe.pipeline.formats import format_names
from tests.cohorts import read_csv
from tests.formats import files_in
from tests.traces import files_with

HEADER = "note_id,patient_id,date,text\n"
KEPT = '1,P1,2021-03-14,"Left breast, biopsy: invasive ductal carcinoma. On letrozole."\n'
GONE = (
    '2,ZQ77,2021-03-15,"Xanthippe has melanoma of the back, with liver metastases. Started nivolumab."\n'
    "3,ZQ77,soon,Xanthippe is well.\n"
)
TRACES = ("ZQ77", "Xanthippe", "nivolumab")
EVERY_FORMAT = [f"--to={name}" for name in format_names()]


def patients(folder):
    return [row["patient_id"] for row in read_csv(folder / "patients.csv")]


def outputs(folder):
    return {name: content for name, content in files_in(folder).items() if not name.startswith((".ocpipe", "run.json"))}


def test_no_byte_of_a_patient_remains_and_the_rest_is_as_if_they_had_never_been(nights):
    def summarize(*arguments):
        nights.command("summarize", *arguments, *(f"--to={name}" for name in writer_names()))

    nights.write({"ZQ77/export.csv": HEADER + GONE + KEPT, "kept.csv": HEADER + KEPT})
    nights.process("ZQ77/export.csv", *EVERY_FORMAT, descriptor="frames.yaml", status=1)
    summarize("out")
    summarize("out", "--output=elsewhere")
    nights.write({"out/.summary-killed/notes.sqlite": "Xanthippe"})
    assert {".ocpipe/ledger.sqlite", "parquet/mentions.parquet"} < set(files_with(nights.out, "Xanthippe"))

    assert "Removed 1 note and 1 failure" in nights.command("forget", "out", "--patient=ZQ77")
    assert files_with(nights.folder / "elsewhere", *TRACES) == []
    assert patients(nights.folder / "elsewhere") == ["P1"]
    nights.command("process", "kept.csv", *EVERY_FORMAT, "--output=never")
    summarize("never")
    assert outputs(nights.out) == outputs(nights.folder / "never")
    assert files_with(nights.out, *TRACES) == []


@pytest.mark.parametrize(
    "again",
    [
        HEADER + KEPT + GONE,
        HEADER + KEPT + "9,zq77,,Xanthippe again\n",
        HEADER + KEPT + GONE.splitlines(keepends=True)[0].replace("ZQ77", ""),
    ],
)
@pytest.mark.parametrize("overwrite", [[], ["--overwrite"]])
def test_a_later_export_does_not_bring_them_back(nights, again, overwrite):
    nights.table(HEADER + KEPT + GONE, status=1)
    nights.command("forget", "out", "--patient=ZQ77")
    assert "whom this run has forgotten" in nights.table(again, *overwrite)
    assert files_with(nights.out, *TRACES) == []


def test_xmi_does_not_bring_them_back_either_until_that_is_asked_for(nights):
    nights.table(HEADER + KEPT + GONE.replace("2,ZQ77", "ZQ77-2,ZQ77"), status=1)
    shutil.copytree(nights.out / "xmi", nights.folder / "copy")
    (nights.folder / "copy/1.xmi").unlink()
    nights.command("forget", "out", "--patient=ZQ77")
    assert "has forgotten (1)" in nights.process("copy")
    assert files_with(nights.out, *TRACES) == []
    nights.command("forget", "out", "--patient=ZQ77", "--undo")
    nights.process("copy")
    assert nights.notes("patient_id") == [("P1",), ("ZQ77",)]


def test_an_unknown_patient_is_refused_and_a_forgotten_one_is_not(nights):
    nights.table(f"{HEADER}1,0042,,Melanoma\n2,P2,,Sarcoma\n")
    assert "Did you mean '0042'?" in nights.command("forget", "out", "--patient=42", "--patient=P2", status=2)
    assert len(nights.notes("note_id")) == 2
    for _ in range(2):
        nights.command("forget", "out", "--patient=0042", "--patient=P2")
    assert nights.notes("note_id") == []
    assert "not the folder of a run" in nights.command("forget", ".", "--patient=P2", status=2)


def test_a_patient_whose_id_looks_alike_stays(nights):
    table = f"{HEADER}1,0042,,Melanoma\n2,42,,Sarcoma\n"
    nights.table(table)
    assert "The patient '42' stays" in nights.command("forget", "out", "--patient=0042")
    nights.table(table + "3,42,,Glioma\n")
    assert nights.notes("note_id") == [("2",), ("3",)]


def test_one_note_can_be_removed(nights):
    nights.table(f"{HEADER}1,P1,,Melanoma\n2,P1,,Sarcoma\n")
    nights.command("forget", "out", "--note=2")
    assert (nights.notes("note_id"), files_with(nights.out, "Sarcoma")) == ([("1",)], [])


def test_corrections_go_with_their_patient_and_the_others_stay(nights):
    nights.write({"export.csv": HEADER + KEPT + GONE})
    nights.process("export.csv", "--to=brat", descriptor="concepts.yaml", status=1)
    nights.command("summarize", "out")
    table = nights.out / "patients.csv"
    table.write_bytes(table.read_bytes().replace(b"P1,1,", b"P1,checked,"))
    nights.write({"out/brat/2.ann": "T1\tMine 0 9\tXanthippe\n"})
    nights.command("forget", "out", "--patient=ZQ77")
    assert files_with(nights.out, *TRACES) == []
    assert [(row["patient_id"], row["notes"]) for row in read_csv(table)] == [("P1", "checked")]
    assert (nights.out / "summary/P1.html").exists()


def test_a_correction_that_outlasted_overwrite_goes_too(nights):
    nights.table(HEADER + KEPT + GONE, "--to=brat", status=1)
    nights.write({"out/brat/2.ann": "T1\tMine 0 9\tXanthippe\n"})
    nights.table(HEADER + KEPT, "--to=brat", "--overwrite")
    nights.command("forget", "out", "--patient=ZQ77")
    assert files_with(nights.out, *TRACES) == []


def test_a_users_own_file_that_names_the_patient_is_kept_and_named(nights):
    nights.table(HEADER + KEPT + GONE, status=1)
    nights.write({"out/cohort.txt": "P1\nZQ77\n", "out/other.txt": "ZQ771"})
    printed = nights.command("forget", "out", "--patient=ZQ77", status=1)
    assert ("cohort.txt" in printed, "other.txt" in printed) == (True, False)
    assert (nights.out / "cohort.txt").exists()


def test_overwrite_leaves_nothing_of_the_earlier_notes(nights):
    nights.write({"export.csv": HEADER + KEPT + GONE})
    nights.process("export.csv", "--to=csv", descriptor="concepts.yaml", status=1)
    nights.command("summarize", "out")
    nights.write({"out/.summary-killed/notes.sqlite": "Xanthippe"})
    nights.table(HEADER + KEPT, "--overwrite")
    assert files_with(nights.out, *TRACES) == []
