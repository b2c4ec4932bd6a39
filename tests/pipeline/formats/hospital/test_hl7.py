import gzip
import random
from collections import Counter

import pytest

from ocpipe import OcpipeError
from tests.hospital import DIAGNOSIS, encoded, mdm, message, obr, obx, oru, outcome, pdf, read, segment

REPORT = oru(obx("4.5 × 2 cm~No necrosis"))
TEXT = "Final diagnosis:\n4.5 × 2 cm\nNo necrosis"


def test_a_result_has_its_patient_date_and_type(tmp_path):
    (note,) = read(tmp_path, REPORT.replace("P1^^^H^MR", "999^^^SSA^SS~7^^^LAB^PI~P1^^^H&1.2&ISO^MR"))
    assert (note.note_id, note.patient_id, note.date) == ("LAB_S1_11529-5", "P1", "2024-03-01")
    assert (note.note_type, note.text) == ("Surgical pathology", TEXT)


def test_a_document_has_its_patient_date_and_type(tmp_path):
    (note,) = read(
        tmp_path, mdm("T02", "^^D1", obx("One", question="1"), obx("", question="1"), obx("Two", question="1"))
    )
    assert (note.note_id, note.patient_id, note.date) == ("LAB_D1", "P1", "2024-03-01")
    assert (note.note_type, note.text) == ("Progress note", "One\n\nTwo")


@pytest.mark.parametrize(
    "content",
    [
        REPORT.replace("\r", "\n"),
        REPORT.replace("\r", "\r\n\r\n"),
        REPORT.replace("~No", "\nNo"),
        REPORT.replace("No necrosis", "No nec\rADD|rosis"),
        REPORT.rstrip(),
        REPORT.replace("\r", "\n  "),
        f"\x0b{REPORT}\x1c\r",
        f"FHS|^~\\&|\rBHS|^~\\&|\r{REPORT}BTS|1\rFTS|1\r",
        REPORT.translate(str.maketrans("|^~\\&", "#$*@!")),
        REPORT.replace("^~\\&", "^~\\&#"),
        REPORT.replace("×", "\\XC3\\\\X97\\"),
        REPORT.replace("×", "\\XD7\\"),
        REPORT.encode("utf-8-sig"),
        REPORT.encode("utf-16"),
        oru(obx("4.5 × 2 cm~No necrosis"), f18="8859/1").encode("cp1252"),
        gzip.compress(REPORT.encode()),
    ],
    ids=range(16),
)
def test_a_message_reads_the_same_however_it_is_saved(tmp_path, content):
    assert outcome(tmp_path, content) == TEXT


@pytest.mark.parametrize(
    ("results", "text"),
    [
        ([obx(r"a\F\b\S\c\T\d\R\e\E\f \H\g\N\\.br\h\X0D\\X0A\i", "FT", "")], "a|b^c&d~e\\f g\nh\ni"),
        ([obx(r"H&E, 2^3, ER\PR positive", question="")], r"H&E, 2^3, ER\PR positive"),
        ([obx("<^10", "SN", "9^Ki-67", f6="%")], "Ki-67: <10 %"),
        ([obx("3", "NM", "9^Nodes", f6="{nodes}")], "Nodes: 3"),
        ([obx("1^Upper~2^Lower", "CWE", "9^Site (Note A)")], "Site: Upper\nSite: Lower"),
        ([obx("1^Exact number (specify)", "CWE", "9^Nodes"), obx("2", "ST", "9^Nodes")], "Nodes: 2"),
        ([obx("1^At least", "CWE", "9^Size"), obx("2", "NM", "9^Size", f6="mm")], "Size: At least 2 mm"),
        ([obx("Mass", question="&IMP"), segment("NTE", f3="Called in")], "Impression: Mass\nCalled in"),
        ([obx("Carcinoma", status="W"), segment("NTE", f3="Wrong"), obx("Adenoma", question="")], "Adenoma"),
        ([obx(r"{\E\rtf1 No mass\E\par {\E\strike Cancer}}", "FT", "")], "No mass"),
        ([obx(f"^text^html^Base64^{encoded('<b>One</b><br>Two')}", "ED")], "One\nTwo"),
        ([obx(f"^text^plain^Hex^{b'One'.hex()}", "ED")], "One"),
        ([obx("^text^plain^A^One × two", "ED")], "One × two"),
    ],
    ids=range(13),
)
def test_results_are_written_as_a_printed_report(tmp_path, results, text):
    assert outcome(tmp_path, oru(*results)) == text


def test_files_that_were_joined_without_a_line_end_are_two_messages(tmp_path):
    notes = read(tmp_path, REPORT.rstrip() + mdm("T02", "D1", obx("Other"), patient="P2"))
    assert [(note.note_id, note.patient_id) for note in notes] == [("LAB_S1_11529-5", "P1"), ("LAB_D1", "P2")]


def test_a_pdf_may_come_in_pieces(tmp_path):
    data = encoded(pdf(DIAGNOSIS))
    pieces = [obx(f"^application^pdf^Base64^{data[at : at + 501]}", "ED") for at in range(0, len(data), 501)]
    assert outcome(tmp_path, oru(*pieces)) == DIAGNOSIS


def test_each_patient_and_accession_of_a_message_is_a_note(tmp_path):
    segments = [obr("S1"), obx("a"), obr("S2"), obx("b"), segment("PID", f3="P2"), obr("S3"), obx("c")]
    notes = read(tmp_path, message("ORU^R01", *segments))
    assert [(note.patient_id, note.text[-1]) for note in notes] == [("P1", "a"), ("P1", "b"), ("P2", "c")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (oru(), "no text"),
        (oru(obx("https://example.invalid/Secret", "RP")), "only a URL"),
        (oru(obx("^application^pdf^Base64^Secret!", "ED")), "base64"),
        (oru(obx("^image^jpeg^Base64^/9j/4AAQ", "ED")), "OCR"),
        (oru(obx("Secret|more")), "field separator"),
        (oru(obx("Secret")).replace("20240301", "03/01/2024"), "date"),
        (oru(obx("Secret" + "~" * 1_100_000)), "limit"),
        (oru("> " + obx("Secret")), "start of its line"),
        ("MSH|^~\\&|Secret\r", "MSH-9"),
        ("MSH|^^^^|Secret\r", "MSH"),
    ],
    ids=range(10),
)
def test_a_bad_message_fails_alone(tmp_path, bad, cause):
    first, failed, last = read(tmp_path, REPORT + bad + REPORT)
    assert first.text == last.text == TEXT
    assert "message 2" in failed.problem and cause in failed.problem and "Secret" not in failed.problem


@pytest.mark.parametrize(
    "content", [REPORT[:-15], f"BHS|^~\\&|\r{REPORT}", f"BHS|^~\\&|\r{REPORT}BTS|2\r", "", "Hello"]
)
def test_a_file_that_was_cut_short_fails(tmp_path, content):
    assert outcome(tmp_path, content, "a.hl7").startswith("FAILED")


def test_messages_without_a_report_are_counted(tmp_path):
    notices = Counter()
    assert read(tmp_path, message("ADT^A08") + mdm("T03", "D1") + oru(status="I"), notices=notices) == []
    assert notices.total() == 3


def test_any_text_survives_its_escapes(tmp_path):
    rng = random.Random(1)
    escapes = str.maketrans({"|": "\\F\\", "^": "\\S\\", "&": "\\T\\", "~": "\\R\\", "\\": "\\E\\", "\n": "\\.br\\"})
    texts = ["a" + "".join(rng.choices([*"|^&~\\FEX0é ", "\nb", ".br"], k=12)) + "z" for _ in range(200)]
    notes = read(tmp_path, "".join(oru(obx(text.translate(escapes), question="")) for text in texts))
    assert [note.text for note in notes] == texts


def test_damage_anywhere_gives_notes_or_a_message(tmp_path):
    rng, whole = (
        random.Random(1),
        oru(obx("a"), obx("1^b", "CWE"), obx("^^^Base64^YQ==", "ED")) + mdm("T10", "D", obx("c")),
    )
    read_whole = 0
    for _ in range(500):
        characters = list(whole)
        for _ in range(4):
            characters[rng.randrange(len(characters))] = rng.choice(["", *"|^~\\&\r\0é"])
        try:
            read_whole += all(note.problem is None for note in read(tmp_path, "".join(characters), "a.hl7"))
        except OcpipeError as error:
            assert "a.hl7" in str(error)
    assert 50 < read_whole < 500


def test_the_naaccr_example(shared, tmp_path):
    (note,) = read(tmp_path, (shared / "interop/hospital/naaccr-thyroid.hl7").read_bytes())
    assert (note.patient_id, note.date) == ("651984659", "2024-08-08")
    assert "\nNumber of Lymph Nodes Examined: 8\n" in note.text and "(cm): 1.2 cm\n" in note.text
    assert "\\" not in note.text and "CAPECP" not in note.text
