import gzip
import json
import random
from collections import Counter

import pytest

from ocpipe import read_notes
from tests.hospital import (
    DIAGNOSIS,
    bundle,
    cda,
    diagnostic_report,
    document_reference,
    encoded,
    ndjson,
    observation,
    outcome,
    read,
)

DOCUMENT = document_reference()


def attached(*attachments):
    return document_reference(content=[{"attachment": attachment} for attachment in attachments])


def referring(*names):
    return [{"reference": f"Observation/{name}"} for name in names]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(DOCUMENT),
        json.dumps(DOCUMENT, indent=2).encode("utf-16"),
        json.dumps([DOCUMENT], indent=2).encode("utf-8-sig"),
        json.dumps(document_reference(DIAGNOSIS + "\n" * 20_000), sort_keys=True),
        json.dumps(json.loads(bundle(DOCUMENT)), sort_keys=True),
        bundle(json.loads(bundle(DOCUMENT))),
        ndjson({"resourceType": "Patient"}, json.loads(bundle(DOCUMENT))),
        gzip.compress(ndjson({"resourceType": "Patient"}, DOCUMENT).encode()),
    ],
    ids=range(8),
)
def test_a_document_reads_the_same_however_it_is_saved(tmp_path, content):
    (note,) = read(tmp_path, content)
    assert (note.note_id, note.patient_id, note.date) == ("DocumentReference/d1", "P1", "2024-03-01")
    assert (note.note_type, note.text) == ("Surgical pathology", DIAGNOSIS)


@pytest.mark.parametrize(
    ("data", "media_type", "text"),
    [
        ("2 × 3".encode("cp1252"), "text/plain; charset=windows-1252", "2 × 3"),
        ("2 × 3 cm mass".encode("utf-16"), "text/plain", "2 × 3 cm mass"),
        ("<b>One</b><del>Two</del>", "text/html", "One"),
        (r"{\rtf1 One}", "application/msword", "One"),
        (cda("One"), "text/xml", "Final diagnosis:\nOne"),
    ],
    ids=range(5),
)
def test_an_attachment_is_read_as_what_it_is(tmp_path, data, media_type, text):
    assert outcome(tmp_path, ndjson(document_reference(data, media_type))) == text


def test_forms_of_one_document_are_read_once_and_its_parts_all(tmp_path):
    parts = [{"contentType": "text/html", "data": encoded(text)} for text in ("One", "Two")]
    others = [{"contentType": "text/plain", "data": encoded("One Two")}, {"contentType": "text/rtf", "url": "a"}]
    assert outcome(tmp_path, ndjson(attached(*others, *parts))) == "One\n\nTwo"


def test_a_url_may_name_a_binary_of_the_input(tmp_path):
    binary = {"resourceType": "Binary", "id": "b", "contentType": "text/plain", "data": encoded(DIAGNOSIS)}
    assert outcome(tmp_path, bundle(attached({"url": "https://example.invalid/fhir/Binary/b"}), binary)) == DIAGNOSIS


RESULTS = [
    observation("panel", "TUMOR", hasMember=referring("size", "panel", "wrong")),
    observation("size", "Tumor Size (Note A)", valueQuantity={"comparator": "<", "value": 2.5, "code": "cm"}),
    observation("wrong", "Metastasis", valueBoolean=True, status="entered-in-error"),
    observation("er", "Receptors", component=[{"code": {"text": "ER"}, "valueCodeableConcept": {"text": "Positive"}}]),
]
REPORT = diagnostic_report(result=referring("panel", "er"), conclusion="Carcinoma.")
PRINTED = "TUMOR\nTumor Size: <2.5 cm\n\nReceptors\nER: Positive\n\nConclusion:\nCarcinoma."


def test_results_are_found_in_the_bundle_the_resource_or_the_folder(tmp_path):
    assert outcome(tmp_path, bundle(REPORT, *RESULTS)) == PRINTED
    assert outcome(tmp_path, ndjson(REPORT | {"contained": RESULTS}).replace("Observation/", "#")) == PRINTED
    (tmp_path / "Observation.ndjson").write_text(ndjson(*RESULTS))
    assert outcome(tmp_path, ndjson(REPORT)) == PRINTED


def test_a_report_that_lacks_a_result_fails_unless_it_is_attached_whole(tmp_path):
    assert "results are not in the input" in outcome(tmp_path, bundle(REPORT, RESULTS[0], *RESULTS[2:]))
    whole = REPORT | {"presentedForm": [{"contentType": "text/plain", "data": encoded(DIAGNOSIS)}]}
    assert outcome(tmp_path, bundle(whole)).startswith(DIAGNOSIS)


def test_results_are_never_taken_from_another_bundle_or_patient(tmp_path):
    assert "not in the input" in outcome(tmp_path, ndjson(json.loads(bundle(*RESULTS)), json.loads(bundle(REPORT))))
    assert "another patient" in outcome(tmp_path, bundle(REPORT, RESULTS[3] | {"subject": {"reference": "Patient/2"}}))


@pytest.mark.parametrize(
    ("subject", "patient_id"),
    [
        ({"reference": "https://example.invalid/fhir/Patient/7/_history/2"}, "7"),
        ({"reference": "urn:uuid:1234"}, "7"),
        ({"reference": "#p"}, "M7"),
        ({"reference": "Patient?identifier=urn:mrn|M7"}, "M7"),
        ({"identifier": {"value": "M7"}}, "M7"),
        ({"reference": "Group/7"}, None),
    ],
)
def test_the_patient_is_found(tmp_path, subject, patient_id):
    contained = [{"resourceType": "Patient", "id": "p", "identifier": [{"value": "M7"}]}]
    entries = [
        {"resource": document_reference(subject=subject, contained=contained)},
        {"fullUrl": "urn:uuid:1234", "resource": {"resourceType": "Patient", "id": "7"}},
    ]
    (note,) = read(tmp_path, json.dumps({"resourceType": "Bundle", "entry": entries}))
    assert note.patient_id == patient_id


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (ndjson(attached({"url": "https://example.invalid/Secret"})), "only a URL"),
        (ndjson(diagnostic_report(conclusion="Secret", presentedForm=[{"url": "Binary/1"}])), "only a URL"),
        (ndjson(attached({"data": "Secret!"})), "base64"),
        (ndjson(attached({})), "no text"),
        (ndjson(document_reference("<a>Secret</a>", "application/xml")), "does not read"),
        (ndjson(document_reference(bytes(range(32)) * 9)), "does not read"),
        (ndjson(diagnostic_report(result=referring("absent"))), "not in the input"),
        (ndjson(document_reference(content="Secret")), "types"),
        (ndjson(document_reference(date="2024-13-01")), "date"),
        ('{"resourceType": "Secret\n', "not whole JSON"),
        ("[" * 5000 + "\n", "not whole JSON"),
        ('["Secret"]\n', "no resourceType"),
    ],
    ids=range(12),
)
def test_a_bad_resource_fails_alone(tmp_path, line, cause):
    first, failed, last = read(tmp_path, ndjson(DOCUMENT) + line + ndjson(DOCUMENT), "a.ndjson")
    assert first.text == last.text == DIAGNOSIS
    assert "line 2" in failed.problem and cause in failed.problem and "Secret" not in failed.problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bundle(DOCUMENT)[:-40], "cut short"),
        ('{"resourceType": "Bundle", "a":' + "[" * 1_000_000, "nested deeper"),
        ('{"resourceType": "Binary", "data": "' + "A" * 60_000_000, "limit of 50 MB"),
    ],
    ids=range(3),
)
def test_damaged_and_oversized_json_is_refused(tmp_path, content, cause):
    assert cause in outcome(tmp_path, content, "a.json")


def test_a_value_of_the_wrong_type_anywhere_gives_a_note_or_a_message(tmp_path):
    rng = random.Random(1)
    relation = {"relatesTo": [{"code": "replaces", "target": {"reference": "urn:uuid:1"}}]}

    def spoiled(value):
        if rng.random() < 0.03:
            return rng.choice([None, 7, "x", [], {}, [[]], [7], True])
        if isinstance(value, dict):
            return {key: spoiled(item) for key, item in value.items()}
        return [spoiled(item) for item in value] if isinstance(value, list) else value

    problems = Counter()
    for _ in range(300):
        for note in read(tmp_path, bundle(*map(spoiled, [DOCUMENT | relation, REPORT, *RESULTS]))):
            assert all(isinstance(field, str | None) for field in (note.note_id, note.patient_id, note.note_type))
            problems[note.problem is None] += 1
    assert min(problems[True], problems[False]) > 50


def test_a_table_with_the_column_resource_type_stays_a_table(tmp_path):
    (tmp_path / "a.jsonl").write_text(ndjson({"resourceType": "DocumentReference", "id": "1", "text": "Mass"}))
    assert [note.text for note in read_notes(tmp_path)] == ["Mass"]


@pytest.mark.parametrize("name", ["pathology-diagnostic-report", "us-pathology-exchange-bundle-example"])
def test_the_guides_examples_give_only_the_selected_answers(shared, tmp_path, name):
    (note,) = read(tmp_path, (shared / f"interop/hospital/{name}.json").read_bytes())
    assert (note.patient_id, note.date) == ("JoelAlexPatient", "2021-01-01")
    assert "Specimen Laterality: Left\n" in note.text and "(cm): 3 cm\n" in note.text
    assert "Right" not in note.text and "oncocytic" not in note.text
