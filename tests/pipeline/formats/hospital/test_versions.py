"""Which reports count, once their corrections, addenda and cancellations are in."""

import json
from itertools import permutations

import pytest

import ocpipe
from ocpipe.pipeline.run.reading import read_run
from tests.cohorts import run
from tests.hospital import (
    bundle,
    cda,
    diagnostic_report,
    document_reference,
    mdm,
    message,
    ndjson,
    obr,
    observation,
    obx,
    oru,
    report_in_every_format,
)

LATER = "20240306080000"
KEPT = oru(obx("Kept"), accession="S0")
RESULT, DOCUMENT = oru(obx("First")), mdm("T02", "D1", obx("First"))
RESOURCE = ndjson(document_reference("First"))
REPLACES = {"id": "d2", "relatesTo": [{"code": "replaces", "target": {"reference": "DocumentReference/d1"}}]}
ADDENDUM = "35265-8^Path report.addendum^LN"


def related(kind):
    parent = '<parentDocument><id root="1.2" extension="1"/></parentDocument>'
    return f'<relatedDocument typeCode="{kind}">{parent}</relatedDocument>'


def in_set(number):
    return f'<setId root="1.9"/><versionNumber value="{number}"/>'


CASES = {
    "corrected": (RESULT, oru(obx("Second"), status="C", sent=LATER), ["Second"]),
    "corrected at once": (RESULT, oru(obx("Second"), status="C"), ["Second"]),
    "corrected in another zone": (
        oru(obx("First"), sent="202403051200+0100"),
        oru(obx("Second"), sent="202403050900-0500"),
        ["Second"],
    ),
    "original sent again": (
        message("ORU^R01", obr(f22="20240302"), obx("First"), sent="20250101"),
        message("ORU^R01", obr(status="C", f22="20240303"), obx("Second")),
        ["Second"],
    ),
    "late preliminary": (RESULT, oru(obx("Second"), status="P", sent=LATER), ["First"]),
    "cancelled": (RESULT, oru(status="X", sent=LATER), []),
    "wrong patient": (RESULT, oru(obx("First", status="W"), status="C", sent=LATER), []),
    "addendum": (RESULT, oru(obx("Second", question=ADDENDUM), sent=LATER), ["First", "Second"]),
    "addendum as a correction": (RESULT, oru(obx("ADDENDUM: Second", question=""), status="C"), ["First", "Second"]),
    "addendum with its report": (RESULT, oru(obx("Again"), obx("Second", question=ADDENDUM), sent=LATER), ["Second"]),
    "two addenda": (
        message("ORU^R01", obr(test=ADDENDUM), obx("First", question="")),
        message("ORU^R01", obr(test=ADDENDUM), obx("Second", question=""), sent=LATER),
        ["First", "Second"],
    ),
    "another test": (RESULT, message("ORU^R01", obr(test="7^Flow"), obx("Second"), sent=LATER), ["First", "Second"]),
    "another laboratory": (RESULT, oru(obx("Second"), sent=LATER).replace("LAB", "OTHER"), ["First", "Second"]),
    "document edited": (DOCUMENT, mdm("T08", "D1", obx("Second")), ["Second"]),
    "document replaced": (DOCUMENT, mdm("T10", "D2", obx("Second"), parent="D1"), ["Second"]),
    "document cancelled": (DOCUMENT, mdm("T11", "D1"), []),
    "document obsolete": (DOCUMENT, mdm("T03", "D1", availability="OB"), []),
    "document's addendum": (DOCUMENT, mdm("T06", "D2", obx("Second"), parent="D1"), ["First", "Second"]),
    "addendum under its number": (DOCUMENT, mdm("T06", "D1", obx("Second"), sent=LATER), ["First", "Second"]),
    "resource replaced": (RESOURCE, ndjson(document_reference("Second", **REPLACES)), ["Second"]),
    "replaced in error": (RESOURCE, ndjson(document_reference(status="entered-in-error", **REPLACES)), ["First"]),
    "superseded": (RESOURCE, ndjson(document_reference(status="superseded")), []),
    "entered in error": (RESOURCE, bundle(document_reference(docStatus="entered-in-error")), []),
    "deleted": (
        RESOURCE,
        json.dumps(
            {"resourceType": "Bundle", "entry": [{"request": {"method": "DELETE", "url": "DocumentReference/d1"}}]}
        ),
        [],
    ),
    "report amended": (
        ndjson(diagnostic_report(conclusion="First")),
        ndjson(diagnostic_report(conclusion="Second", status="amended")),
        ["Second"],
    ),
    "CDA replaced": (cda("First"), cda("Second", "2", related("RPLC")), ["Second"]),
    "CDA appended": (cda("First"), cda("Second", "2", related("APND")), ["First", "Second"]),
    "CDA's tenth version": (cda("First", "1", in_set(9)), cda("Second", "2", in_set(10)), ["Second"]),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("names", ["ab", "ba"], ids=["in order", "reversed"])
def test_what_counts_does_not_depend_on_the_order(tmp_path, case, names):
    *contents, counted = CASES[case]
    for name, content in zip(f"{names}c", [*contents, KEPT], strict=True):
        (tmp_path / f"{name}.txt").write_text(content)
    assert sorted(note.text.split()[-1] for note in ocpipe.read_notes(tmp_path)) == sorted([*counted, "Kept"])


LAST = "20240307080000"
ADDED = oru(obx("Added", question=ADDENDUM), sent=LATER)
ADDED_DOCUMENT = mdm("T06", "D2", obx("Added"), parent="D1", sent=LATER)
APPENDS = {"id": "d2", "relatesTo": [{"code": "appends", "target": {"reference": "DocumentReference/d1"}}]}
IDENTIFIER = {"system": "urn:lab", "value": "7"}
WITH_ADDENDA = {
    "cancelled": (RESULT, ADDED, oru(status="X", sent=LAST), []),
    "corrected": (RESULT, ADDED, oru(obx("Second"), status="C", sent=LAST), ["Second"]),
    "corrected before": (RESULT, ADDED, oru(obx("Second"), status="C"), ["Added", "Second"]),
    "sent again": (RESULT, ADDED, oru(obx("First"), sent=LAST), ["Added", "First"]),
    "added again": (
        ADDED,
        oru(obx("Second"), status="C", sent=LAST),
        ADDED.replace(LATER, "2025"),
        ["Added", "Second"],
    ),
    "document cancelled": (DOCUMENT, ADDED_DOCUMENT, mdm("T11", "D1", sent=LAST), []),
    "document edited": (DOCUMENT, ADDED_DOCUMENT, mdm("T08", "D1", obx("Second"), sent=LAST), ["Added", "Second"]),
    "document replaced": (DOCUMENT, ADDED_DOCUMENT, mdm("T10", "D3", obx("Second"), parent="D1"), ["Second"]),
    "CDA replaced": (cda("First"), cda("Added", "2", related("APND")), cda("Second", "3", related("RPLC")), ["Second"]),
    "entered in error": (
        RESOURCE,
        ndjson(document_reference("Added", **APPENDS)),
        ndjson(document_reference(status="entered-in-error")),
        [],
    ),
    "replaced by its identifier": (
        ndjson(document_reference("First", masterIdentifier=IDENTIFIER)),
        ndjson(document_reference("Other", id="d3")),
        ndjson(
            document_reference(
                "Second", id="d2", relatesTo=[{"code": "replaces", "target": {"identifier": IDENTIFIER}}]
            )
        ),
        ["Other", "Second"],
    ),
}


@pytest.mark.parametrize("case", WITH_ADDENDA)
def test_an_addendum_falls_with_its_report_in_any_order(tmp_path, case):
    *contents, counted = WITH_ADDENDA[case]
    for order in permutations(contents):
        for name, content in zip("abcd", [*order, KEPT], strict=True):
            (tmp_path / name).mkdir(exist_ok=True)
            (tmp_path / name / "feed.txt").write_text(content)
        assert sorted(note.text.split()[-1] for note in ocpipe.read_notes(tmp_path)) == sorted([*counted, "Kept"])


def process_night(folder, *contents):
    """Runs one command on the files, and returns its exit status and the last word of each note in the run."""
    paths = [folder / f"{number}.txt" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_text(content)
    status = run("process", *paths, "-d", "convert.yaml", "--workers=1", "-o", folder / "out").exit_code
    return status, sorted(record["text"].split()[-1] for record in read_run(folder / "out"))


def test_an_addendum_falls_with_its_report_across_nights(tmp_path):
    assert process_night(tmp_path, RESULT, ADDED, mdm("T11", "D1")) == (0, ["Added", "First"])
    assert process_night(tmp_path, oru(status="X", sent=LAST), ADDED_DOCUMENT, ADDED, KEPT) == (0, ["Kept"])


def test_a_copy_without_its_results_leaves_the_whole_report(tmp_path):
    report = diagnostic_report(result=[{"reference": "Observation/o"}])
    assert process_night(tmp_path, bundle(report, observation("o", "ER", valueString="Positive"))) == (0, ["Positive"])
    assert process_night(tmp_path, bundle(report), KEPT) == (1, ["Kept", "Positive"])


def test_a_later_night_corrects_an_earlier_and_a_scan_fails_alone(workplace):
    def night(status=0, **texts):
        for path in (workplace.folder / "notes").iterdir():
            path.unlink()
        workplace.write(**texts)
        workplace.run("--to", "jsonl", "--workers", "1", status=status)
        return sorted(record["text"].split()[-1] for record in read_run(workplace.folder / "out"))

    assert night(a=RESULT, b=RESOURCE, c=DOCUMENT) == ["First"] * 3
    assert night(a=CASES["corrected"][1], b=CASES["resource replaced"][1], c=mdm("T11", "D1")) == ["Second"] * 2
    assert night(1, a=RESULT, b=RESOURCE, c=DOCUMENT, d="%PDF-1.7") == ["Second"] * 2
    assert ["damaged" in error["cause"] for error in workplace.errors()] == [True]


def test_the_same_report_gives_the_same_tumour_in_every_format(tmp_path):
    pipeline, rows = ocpipe.load("frames.yaml"), {}
    for name, content in report_in_every_format().items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        (note,) = ocpipe.read_notes(tmp_path / name)
        note.patient_id, note.date = note.patient_id or "P1", note.date or "2024-03-01"
        (document,) = pipeline.pipe([note.open()])
        (tumour,) = ocpipe.summarize([ocpipe.to_record(document)])[0].tumours
        rows[name] = {column: str(cell.value) for column, cell in tumour.cells.items()}
    expected = {"site": "breast", "laterality": "left", "histology": "invasive ductal carcinoma", "grade": "2"}
    expected |= {"size_mm": "23", "nodes_positive": "3", "nodes_examined": "12", "er": "positive", "pr": "negative"}
    assert rows["text.txt"].items() >= expected.items()
    assert rows == dict.fromkeys(rows, rows["text.txt"])
