import errno
import os
import sqlite3
import stat
from types import SimpleNamespace

import pytest

from ocpipe.patients import summary
from ocpipe.pipeline import inputs
from ocpipe.pipeline.run.reading import missing_notes
from tests.cohorts import read_csv

HEADER = "note_id,patient_id,date,text\n"


def test_a_failure_stays_until_its_note_is_mended_and_shows_in_the_summary(nights):
    def table(rows, status=0):
        nights.write({"export.csv": HEADER + rows})
        return nights.process("export.csv", status=status, descriptor="concepts.yaml")

    table("1,P1,,Melanoma of the back\n2,P1,soon,Liver metastasis\n", status=1)
    assert "Not yet mended: 1 failure" in table("3,P2,,Sarcoma of the thigh\n")
    assert nights.errors("note_id", "patient_id") == [("2", "P1")]
    nights.command("summarize", "out", "--no-pages")
    rows = read_csv(nights.out / "patients.csv")
    assert [(row["patient_id"], row["notes_missing"]) for row in rows] == [("P1", "1"), ("P2", "0")]
    table("2,P1,2021-03-14,Liver metastasis\n")
    assert nights.errors() == []


def test_a_row_without_a_readable_id_is_mended_by_its_own_export_and_not_by_the_next(nights):
    monday = f'{HEADER}1,P1,,"Melanoma"\n2,P1,,No fever, no pain\n'
    for _ in range(2):
        nights.table(monday, status=1)
    nights.table(f"{HEADER}3,P2,,Sarcoma\n4,P2,,Glioma\n")
    assert nights.errors("origin") == [("export.csv, line 3",)]
    nights.table(monday.replace("No fever, no pain", '"No fever, no pain"'))
    assert nights.errors() == []


def test_a_file_that_fails_is_remembered_after_it_has_left_the_input(nights):
    nights.write({"in/P1/a.txt": b"Caf\xe9", "in/P2/b.txt": "Sarcoma"})
    nights.process("in", "--patient-from-folder", status=1)
    (nights.folder / "in/P1/a.txt").unlink()
    nights.process("in", "--patient-from-folder")
    assert missing_notes(nights.out) == {"P1": 1}
    nights.write({"in/P1/a.txt": "Café"})
    nights.process("in", "--patient-from-folder")
    assert not missing_notes(nights.out)


def test_a_failure_can_be_given_up(nights):
    nights.table(f"{HEADER}1,P1,,Melanoma\n2,P1,soon,Sarcoma\n", status=1)
    assert "no failure of a note '1'" in nights.command("forget", "out", "--failure=1", status=2)
    nights.command("forget", "out", "--failure=2")
    assert (nights.errors(), nights.notes("note_id")) == ([], [("1",)])


def test_an_unreadable_copy_does_not_remove_the_note(nights):
    nights.table(f"{HEADER}1,P1,,Café\n")
    nights.table(f"{HEADER}1,P1,,Café\n2,P1,,Sarcoma\n".encode("cp1252"), status=1)
    assert (nights.notes("text"), nights.errors("note_id")) == ([("Café",), ("Sarcoma",)], [("1",)])
    nights.process("export.csv", "--encoding=windows-1252")
    assert nights.errors() == []


def test_a_deleted_xmi_file_is_a_missing_note_and_an_edited_one_is_read(nights):
    nights.table(f"{HEADER}1,P1,,Melanoma\n2,P2,,Sarcoma\n")
    (nights.out / "xmi/1.xmi").unlink()
    (nights.out / "xmi/2.xmi").write_text((nights.out / "xmi/2.xmi").read_text().replace("Sarcoma", "Myeloma"))
    assert (nights.notes("text"), missing_notes(nights.out)) == ([("Myeloma",)], {"P1": 1})


@pytest.mark.parametrize("size", [0, 100, 5000, 30_000])
def test_a_truncated_ledger_is_named_and_overwrite_starts_afresh(nights, size):
    nights.table(f"{HEADER}1,P1,,Melanoma\n")
    os.truncate(nights.out / ".ocpipe/ledger.sqlite", size)
    assert "--overwrite" in nights.table(f"{HEADER}2,P2,,Sarcoma\n", status=2)
    assert "damaged" in nights.command("summarize", "out", status=2)
    nights.process("export.csv", "--overwrite")
    assert [path.name for path in nights.out.glob("xmi/*.xmi")] == ["2.xmi"]


def full_database():
    database = sqlite3.connect(":memory:")
    try:
        database.executescript("PRAGMA max_page_count = 1; CREATE TABLE a (b)")
    except sqlite3.Error as error:
        return error
    finally:
        database.close()


@pytest.mark.parametrize(
    "error",
    [full_database(), OSError(errno.EDQUOT, os.strerror(errno.EDQUOT)), Exception("I/O: No space left on device (28)")],
)
def test_a_full_disk_is_a_message_in_any_command(nights, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(summary, "summarize_run", fail)
    assert "the disk is full" in nights.command("summarize", "out", status=2)


@pytest.mark.parametrize("exists", [False, True])
def test_what_a_command_writes_is_its_owners_alone(nights, exists):
    umask = os.umask(0o022)
    try:
        nights.write({"notes/P1/a.txt": "Melanoma of the back"})
        if exists:
            nights.out.mkdir()
        nights.process("notes", "--to=html", "--to=csv", descriptor="concepts.yaml")
        nights.command("summarize", "out")
    finally:
        assert os.umask(umask) == 0o022
    assert stat.S_IMODE(nights.out.stat().st_mode) == (0o755 if exists else 0o700)
    assert [path for path in nights.out.rglob("*") if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize(("status", "content"), [("finished", b""), ("running", bytes(500))])
def test_files_that_a_power_cut_has_lost_are_written_again(nights, status, content):
    nights.table(f"{HEADER}1,P1,,Melanoma\n2,P2,,Sarcoma\n")
    report = (nights.out / "run.json").read_text()
    nights.write({"out/xmi/1.xmi": content, "out/run.json": report.replace("finished", status)})
    nights.process("export.csv")
    assert (nights.counts(), nights.notes("text")) == ((1, 1, 0), [("Melanoma",), ("Sarcoma",)])


def test_a_document_of_another_kind_is_a_missing_note(nights):
    nights.write({"in/P1/a.doc": b"\xd0\xcf\x11\xe0", "in/P1/b.txt": "Sarcoma"})
    nights.process("in", "--patient-from-folder", status=1)
    assert missing_notes(nights.out) == {"P1": 1}
    (nights.folder / "in/P1/a.doc").unlink()
    nights.write({"in/P1/a.txt": "Melanoma"})
    nights.process("in", "--patient-from-folder")
    assert not missing_notes(nights.out)


def test_a_folder_that_could_not_be_entered_is_mended_by_reading_it(nights, monkeypatch):
    def listdir(folder):
        if folder.name == "P1":
            raise PermissionError(errno.EACCES, "Permission denied")
        return [path.name for path in folder.glob("*")]

    nights.write({"in/P1/a.txt": "Melanoma", "in/P2/b.txt": "Sarcoma"})
    with monkeypatch.context() as patch:
        patch.setattr(inputs, "os", SimpleNamespace(**vars(os) | {"listdir": listdir}))
        nights.process("in", "--patient-from-folder", status=1)
    assert missing_notes(nights.out) == {"P1": 1}
    nights.process("in", "--patient-from-folder")
    assert not missing_notes(nights.out)
