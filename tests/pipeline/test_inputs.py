import random
from collections import Counter
from pathlib import Path

import pytest

from ocpipe import OcpipeError, ReadOptions, read_notes

TEXT = "Tumour 1.2 × 0.8 cm – “firm”.\r\nNo mass.\x0c\x00"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_as_it_was_written(tmp_path, encoding):
    (tmp_path / "a.TXT").write_bytes(TEXT.encode(encoding))
    assert [note.text for note in read_notes([tmp_path])] == [TEXT]


def test_a_folder_tree_with_what_people_leave_in_it(tmp_path):
    (tmp_path / "p1/2021").mkdir(parents=True)
    (tmp_path / "p1/2021/a.b.txt").write_text("A mass.")
    (tmp_path / "p1/empty.txt").touch()
    (tmp_path / "p1/loop").symlink_to(tmp_path)
    (tmp_path / "p1/self").symlink_to("self")
    (tmp_path / "p1/._a.txt").write_bytes(b"\0\5")
    (tmp_path / "p1/scan.png").write_bytes(b"\x89PNG")
    (tmp_path / "p1/x.txt").write_bytes(random.Random(0).randbytes(2000))
    (tmp_path / "p1/y.txt").write_bytes(b"\xd0\xcf\x11\xe0")
    (tmp_path / "out/.ocpipe").mkdir(parents=True)
    (tmp_path / "out/earlier.txt").write_text("Output.")
    notices = Counter()
    notes = list(read_notes([tmp_path], ReadOptions(patient_from_folder=True), notices))
    assert [(note.note_id, note.patient_id) for note in notes[:2]] == [("p1/2021/a.b", "p1"), ("p1/empty", "p1")]
    assert ["not text" in notes[2].problem, "Word" in notes[3].problem, len(notes)] == [True, True, 4]
    assert sorted(notices.values()) == [1, 1, 1]  # the link, the picture and the earlier run


def test_a_wrong_encoding_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(OcpipeError, match="not in utf-8"):
        read_notes([tmp_path], ReadOptions(encoding="utf-8"))


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(10**11)
    with pytest.raises(OcpipeError, match="limit"):
        read_notes([tmp_path])


def test_what_is_no_note_is_left_out_and_told(tmp_path):
    for name in ("a.txt", "README.txt", "Thumbs.db", "a.txt~", "x.PNG", "y.png", "note.4711"):
        (tmp_path / name).write_text("A mass.")
    notices = Counter()
    assert [note.note_id for note in read_notes(str(tmp_path), notices=notices)] == ["a"]
    assert notices == {
        "Left out: a README or licence file": 1,
        "Left out: a file of no known kind, such as *.png, one without extension": 3,
    }
    (tmp_path / "a.txt").unlink()
    with pytest.raises(OcpipeError, match=r"(?s)holds no notes.*\*\.png"):
        read_notes(tmp_path)


def test_a_stray_table_of_patients_gets_advice(tmp_path):
    (tmp_path / "a.txt").write_text("A mass.")
    (tmp_path / "patients.csv").write_text("note_id,patient_id\na,p1\n")
    assert "give it as --metadata" in list(read_notes(tmp_path))[1].problem
    options = ReadOptions(metadata=str(tmp_path / "patients.csv"))
    assert [note.patient_id for note in read_notes(tmp_path, options)] == ["p1"]


@pytest.mark.parametrize("xmi", ["a.xmi", "a.txt.xmi"])
def test_xmi_wins_over_the_text_that_it_was_made_from(tmp_path, xmi):
    for name in ("a.txt", xmi, "b.txt"):
        (tmp_path / name).write_text("A mass.")
    assert [Path(note.origin).name for note in read_notes(tmp_path)] == [xmi, "b.txt"]


REPORT = "4.5 × 2.0 × 1.1 cm. ER–. She doesn’t have liver metastases."


@pytest.mark.parametrize(
    "damaged",
    [
        REPORT.encode() + b" 5 \xb5m",
        (REPORT + "”").encode()[:-1],
        *(REPORT.encode(encoding) for encoding in ("cp1252", "cp1250")),
        REPORT.replace("×", "x").encode("mac-roman"),
        REPORT.replace("’", "¿").encode(),
        *(REPORT.encode().decode(wrong).encode() for wrong in ("cp1252", "latin-1", "mac-roman", "cp437")),
        *(REPORT.encode("cp1252").decode(wrong, "replace").encode() for wrong in ("latin-1", "utf-8", "cp850")),
    ],
)
def test_text_that_an_encoding_has_damaged_fails_alone_and_unquoted(tmp_path, damaged):
    (tmp_path / "a.txt").write_bytes(damaged)
    (tmp_path / "b.csv").write_bytes(b'id,text\nb,"%s"\nc,"%s"\n' % (damaged, REPORT.encode()))
    *failed, clean = read_notes(tmp_path)
    assert (clean.text, clean.problem) == (REPORT, None)
    assert [(note.note_id, "--encoding" in note.problem, "liver" in note.problem) for note in failed] == [
        ("a", True, False),
        ("b", True, False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Sézary, São João, Œdème, ¿Dolor?, Tumor¿pT2, AÑO, 5 µm, β2, ≥3 ± 1°",
        "Plan:\n\ufffd CT\n  \ufffd MRI",
        "Melanoma\nLeft",
    ],
)
def test_sound_text_is_not_taken_for_damaged(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert [(note.text, note.problem) for note in read_notes(tmp_path)] == [(text, None)]


def test_a_byte_order_mark_wins_over_the_given_encoding(tmp_path):
    for encoding in ("cp1252", "utf-16", "utf-8-sig"):
        (tmp_path / f"{encoding}.txt").write_bytes(TEXT.encode(encoding))
    assert [note.text for note in read_notes(tmp_path, ReadOptions(encoding="cp1252"))] == [TEXT] * 3


def test_a_folder_names_a_patient_only_where_nothing_else_can_be_meant(tmp_path):
    files = {
        "flat.txt": "A mass",
        "p1/a.txt": "A mass",
        "p2/own.csv": "id,text\nb,A mass\n",
        "2021/ids.csv": "id,patient_id,text\nc,p3,A mass\nd,,A mass\n",
        "2022/unnamed.csv": "id,MRN,text\ne,p4,A mass\n",
        "2022/spelt.csv": "id,Medical Record Number,text\nf,p5,A mass\n",
        "2022/study.csv": "id,SubjectNo,text\ng,p6,A mass\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    notes = read_notes(tmp_path, ReadOptions(patient_from_folder=True))
    assert {note.note_id: (note.patient_id, bool(note.problem)) for note in notes} == {
        "p1/a": ("p1", False),
        "b": ("p2", False),
        "c": ("p3", False),
        **dict.fromkeys(("flat", "d", "e", "f", "g"), (None, True)),
    }
    with pytest.raises(OcpipeError, match="a folder for each patient"):
        read_notes(tmp_path / "p1", ReadOptions(patient_from_folder=True))


def test_the_given_order_of_dates_reaches_the_document(tmp_path):
    (tmp_path / "a.txt").write_text("Diagnosed on 03/04/2019.")
    notes = [next(read_notes(tmp_path, ReadOptions(date_order=order))) for order in ("dmy", "mdy", None)]
    assert [note.open().day_first for note in notes] == [True, False, None]
    assert notes[0].fingerprint() != notes[2].fingerprint()
