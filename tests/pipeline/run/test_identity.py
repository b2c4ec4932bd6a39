"""No note is lost, merged with another, or given to another patient, over any number of commands."""

import random

import pytest

from ocpipe import read_notes
from ocpipe.pipeline import inputs
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.run import runner
from ocpipe.pipeline.run.identity import facts_of, ids_restart

HEADER = "note_id,patient_id,date,text\n"


@pytest.mark.parametrize("header", ["patient_id,text", "ward,text"])
def test_a_rows_position_is_no_identity(nights, header):
    nights.table(f"{header}\nP1,Melanoma\nP2,Lymphoma\n")
    nights.table(f"{header}\nP3,Sarcoma\nP1,Melanoma\nP4,Glioma\n")
    assert nights.counts() == (2, 1, 0)
    notes = dict(nights.notes("text", "note_id"))
    assert (len(notes), notes["Melanoma"], notes["Lymphoma"]) == (4, "export-1", "export-2")
    nights.process("export.csv")
    assert nights.counts() == (0, 3, 0)
    assert dict(nights.notes("text", "note_id")) == notes


def test_overlapping_exports_without_ids_give_each_note_once(nights):
    chance = random.Random(3)
    rows = [(f"P{patient}", f"2021-03-{day}", text) for patient in (1, 2) for day in (14, 15) for text in "AB"]
    seen = set()
    for _ in range(4):
        tonight = chance.sample(rows, 4)
        seen.update(tonight)
        nights.table("patient_id,date,text\n" + "".join(",".join(row) + "\n" for row in tonight))
        assert nights.notes("patient_id", "date", "text") == sorted(seen)


def test_naming_the_patients_column_later_does_not_double_the_rows(nights):
    nights.table("MRN,text\nP1,Melanoma\n")
    nights.process("export.csv", "--column=patient_id=MRN")
    assert nights.notes("note_id", "patient_id") == [("export-1", "P1")]
    assert "now have none" in nights.process("export.csv", status=2)


def test_a_file_does_not_replace_another_folders_file_of_the_same_name(nights):
    nights.write({"all/a/pathology.txt": "Melanoma", "all/b/pathology.txt": "Sarcoma"})
    nights.process("all/a")
    assert "another file has the same id" in nights.process("all/b", status=1)
    nights.process("all/a")
    assert (nights.notes("text"), nights.errors("origin")) == ([("Melanoma",)], [("all/b/pathology.txt",)])
    nights.process("all/b", "--replace")
    assert (nights.notes("text"), nights.errors()) == ([("Sarcoma",)], [])


def test_a_folder_that_has_moved_is_still_done(nights):
    nights.write({"old/a.txt": "Melanoma"})
    nights.process("old")
    (nights.folder / "old").rename(nights.folder / "new")
    assert "done by an earlier run (1)" in nights.process("new")
    nights.write({"new/a.txt": "No melanoma"})
    nights.process("new")
    assert nights.notes("text") == [("No melanoma",)]


def test_a_note_changes_its_patient_only_when_asked(nights):
    nights.table(f"{HEADER}1,P1,,Melanoma\n")
    assert "Another patient has a note with this id" in nights.table(f"{HEADER}1,P2,,Sarcoma\n2,P2,,Glioma\n", status=1)
    assert nights.notes("patient_id", "text") == [("P1", "Melanoma"), ("P2", "Glioma")]
    assert nights.errors("note_id", "patient_id") == [("1", "P2")]
    nights.process("export.csv", "--replace")
    assert (nights.notes("patient_id", "text"), nights.errors()) == ([("P2", "Glioma"), ("P2", "Sarcoma")], [])


def test_a_patient_that_xmi_brings_is_checked_too(nights):
    for patient in ("P1", "P2"):
        nights.write({"one.csv": f"{HEADER}1,{patient},,Melanoma\n"})
        nights.command("process", "one.csv", "-d", "convert.yaml", "-o", "first", "--overwrite")
        nights.process("first/xmi", status=int(patient == "P2"))
    assert (nights.notes("patient_id"), nights.errors("patient_id")) == ([("P1",)], [("P2",)])


@pytest.mark.parametrize("table", ["note_id,patient_id\na,P1\n", "note_id,date\na,2021-03-14\n"])
def test_a_rerun_without_the_metadata_is_refused(nights, table):
    nights.write({"notes/a.txt": "Melanoma", "meta.csv": table})
    nights.process("notes", "--metadata=meta.csv")
    before = nights.notes("patient_id", "date")
    nights.write({"notes/b.txt": "Sarcoma"})
    assert "Give the --metadata" in nights.process("notes", status=2)
    assert nights.notes("patient_id", "date") == before


def test_one_note_that_loses_its_patient_fails_alone(nights):
    nights.table(f"{HEADER}1,P1,,Melanoma\n")
    nights.table(f"{HEADER}1,NULL,,Melanoma\n2,P2,,Sarcoma\n", status=1)
    assert nights.notes("patient_id") == [("P1",), ("P2",)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("batch_size", [1, 64])
def test_the_later_of_two_versions_counts(nights, order, batch_size):
    rows = ["1,P1,2021-03-14,Melanoma\n", "1,P1,2021-03-20,Benign nevus\n"][::order]
    for _ in range(2):
        nights.table(HEADER + "".join(rows), f"--batch-size={batch_size}")
        assert nights.notes("text") == [("Benign nevus",)]
    assert nights.counts() == (0, 2, 0)


def test_an_old_export_does_not_undo_an_amendment_but_a_date_can_be_corrected(nights):
    nights.table(f"{HEADER}7741,P1,2021-03-20,Benign nevus\n")
    assert "an earlier version" in nights.table(f"{HEADER}7741,P1,2021-03-14,Melanoma\n")
    nights.table(f"{HEADER}7741,P1,2021-03-02,Benign nevus\n")
    assert nights.notes("date", "text") == [("2021-03-02", "Benign nevus")]


def test_ids_that_restart_each_night_replace_nothing(nights):
    monday = f"{HEADER}1,P1,2021-03-14,Melanoma\n2,,,Glioma\n"
    nights.write({"monday.csv": monday, "tuesday.csv": f"{HEADER}1,P1,2021-03-15,Nevus\n2,,,Sarcoma\n"})
    assert "start again with each export" in nights.process("monday.csv", "tuesday.csv", status=1)
    nights.table(f"{HEADER}1,P1,2021-03-16,Lymphoma\n", status=1)
    nights.table(monday)
    assert (nights.notes("text"), len(nights.errors())) == ([("Glioma",), ("Melanoma",)], 3)
    nights.table("patient_id,date,text\nP1,2021-03-15,Nevus\n,,Sarcoma\nP1,2021-03-16,Lymphoma\n")
    assert (len(nights.notes("text")), nights.errors()) == (5, [])


@pytest.mark.parametrize(
    ("new", "restarts"),
    [
        ({"1": "P1"}, True),
        ({"N-500": None, "N-501": None, "N-502": None}, True),
        ({"70": "P1", "95": "P2"}, True),
        ({"70": "P1", "95": "P1"}, False),
        ({"1": "P1", "2": "unchanged"}, False),
    ],
)
def test_restarted_ids_are_told_from_amended_notes(new, restarts):
    known = facts_of(Note("", "Melanoma", "P1"))
    facts = {
        key: known if patient == "unchanged" else facts_of(Note("", "Nevus", patient)) for key, patient in new.items()
    }
    assert ids_restart({note_id: (each, known) for note_id, each in facts.items()}) == restarts


def test_two_versions_that_no_date_orders_both_fail(nights):
    original = f"{HEADER}1,P1,2021-03-14,Melanoma\n"
    nights.table(original)
    for _ in range(2):
        assert "no date tells" in nights.table(f"{original}2,P1,,Other\n1,P1,2021-03-14,Benign nevus\n", status=1)
        assert (nights.notes("text"), nights.errors("note_id")) == ([("Other",)], [("1",)])
        assert nights.counts()[2] == 2
        assert sum(nights.counts()) == 3
    assert not (nights.out / "xmi/1.xmi").exists()


def test_ids_that_differ_only_in_zeros_stay_apart_and_are_counted(nights):
    nights.table(f"{HEADER}1,0042,,Melanoma\n")
    assert "such as 0042 and 42 (2)" in nights.table(f"{HEADER}2,42,,Sarcoma\n3,7,,Glioma\n")
    assert nights.notes("patient_id") == [("0042",), ("42",), ("7",)]


def versions():
    return {
        "original": Note("1", "Melanoma", "P1", version="1"),
        "corrected": Note("1", "Benign nevus", "P1", version="2"),
        "unreadable": Note("1", patient_id="P1", version="3", problem="It is cut short."),
        "withdrawn": Note("1", version="4", withdrawn=True),
    }


@pytest.mark.parametrize(
    ("commands", "texts", "failures"),
    [
        (["original corrected", "original corrected"], ["Benign nevus"], 0),
        (["corrected", "original"], ["Benign nevus"], 0),
        (["original", "withdrawn", "corrected"], [], 0),
        (["withdrawn original"], [], 0),
        (["original unreadable", "corrected"], [], 1),
        (["unreadable withdrawn"], [], 0),
    ],
)
def test_the_last_stated_version_counts_in_any_order(nights, monkeypatch, commands, texts, failures):
    def feed(names):
        def read(*_):
            return iter([Note("other", "Sarcoma", "P2"), *map(versions().get, names.split())])

        monkeypatch.setattr(runner, "read_all_versions", read)
        monkeypatch.setattr(inputs, "read_all_versions", read)

    for names in commands:
        feed(names)
        nights.process("feed", status=int("unreadable" in names))
    assert [text for (text,) in nights.notes("text") if text != "Sarcoma"] == texts
    assert len(nights.errors()) == failures
    feed(" ".join(commands))
    assert [note.text for note in read_notes("feed") if note.note_id == "1" and not note.problem] == texts
