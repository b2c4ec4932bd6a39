"""mCODE, held against two independent FHIR libraries and against mCODE's own data dictionary."""

import importlib
import json
import re

import pytest
from fhirclient.models.fhirelementfactory import FHIRElementFactory

from ocpipe.patients.chart import ChartNote, Evidence
from ocpipe.patients.model import Cell, Patient, Therapy, TimelineEntry, Tumour, When
from ocpipe.patients.writers.fhir_writer import FhirWriter
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.pipeline.partial_date import PartialDate

NOTE = ChartNote({"note_id": "n/1", "date": "2020-03-04", "note_type": "Pathology", "values": [], "text": "Secret"})
EVIDENCE = [Evidence(NOTE, 0, 6)]
CELLS = {
    "site": "breast",
    "laterality": "left",
    "histology": "invasive ductal carcinoma",
    "histology_code": "C4194",
    "site_code": "C12971",
    "first_date": PartialDate(2020, 3),
    "first_date_basis": "stated",
    "grade": "2",
    "pT": "ypT2",
    "pN": "pN1",
    "pM": "pM0",
    "cT": "cT2",
    "cN": "cN0",
    "cM": "cM0",
    "stage": "IIB",
    "clinical_stage": "IIA",
    "size_mm": 23,
    "er": "positive",
    "pr": "negative",
    "her2": "negative",
    "ki67": "<10%",
    "psa": 4.5,
    "msi": "stable",
    "nodes_positive": 0,
    "margins": "negative",
    "own_score": 1.5,
}


def when(*date, is_bound=False):
    return When(PartialDate(*date), EVIDENCE[0], is_bound)


def patient_with(*tumours, **cells):
    rows = [Tumour({column: Cell(value, EVIDENCE) for column, value in row.items()}) for row in tumours]
    cells = {column: Cell(value) for column, value in cells.items()}
    return Patient(cells, patient_id="Müller 7/1", notes=[NOTE], tumours=rows)


def full_patient():
    sparse = {"first_date": PartialDate(2010), "first_date_basis": "no later than", "size_mm": "microscopic"}
    patient = patient_with(CELLS, sparse, {}, death=1, death_date=PartialDate(2024, 5), notes_missing=2)
    tumour = patient.tumours[0]
    tumour.cells["variants"] = Cell.listing([Cell("PIK3CA H1047R", EVIDENCE), Cell("TP53", EVIDENCE)])
    tumour.cells["er"].conflicts.append(Cell("negative"))
    patient.timeline = [
        TimelineEntry("surgery", "left mastectomy", when(2020, 4, 1), EVIDENCE, tumour, [when(2020, 4, 2)]),
        TimelineEntry("radiation", None, when(2021, is_bound=True), EVIDENCE, tumour),
        TimelineEntry("disease_free", None, when(2021, is_bound=True), EVIDENCE),
        TimelineEntry("metastasis", "liver", when(2022, 6), EVIDENCE, tumour),
        TimelineEntry("metastasis", None, None, []),
        TimelineEntry("response", "partial", when(2022, 9), EVIDENCE, tumour),
    ]
    patient.therapies = [
        Therapy(
            {"docetaxel": EVIDENCE, "carboplatin": []}, EVIDENCE, "TC", tumour, 1, when(2022), when(2023), "toxicity"
        ),
        Therapy({}, EVIDENCE, "chemotherapy", start=when(2020, is_bound=True)),
    ]
    return patient


def written(patient, crosswalk=None):
    writer = FhirWriter(crosswalk or Crosswalk())
    return [json.loads(line) for lines in writer.render(patient, "p").lines.values() for line in lines.splitlines()]


def profile_of(resource):
    return resource.get("meta", {}).get("profile", [""])[0]


def having(resources, profile):
    return [resource for resource in resources if profile_of(resource).endswith(f"/mcode-{profile}")]


def values_in(value):
    yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from values_in(child)


def check_as_fhir(resources):
    for resource in resources:
        name = resource["resourceType"]
        FHIRElementFactory.instantiate(name, resource).as_json()  # R4: unknown, missing and mistyped elements
        getattr(importlib.import_module(f"fhir.resources.R4B.{name.lower()}"), name).model_validate(resource)
    everything = list(values_in(resources))
    assert not [value for value in everything if value in (None, "", [], {})]
    ids = [f"{resource['resourceType']}/{resource['id']}" for resource in resources]
    assert len(set(ids)) == len(ids)
    assert {value["reference"] for value in everything if isinstance(value, dict) and "reference" in value} <= set(ids)


def test_every_resource_is_valid_and_holds_no_text_of_a_note():
    resources = written(full_patient())
    check_as_fhir(resources)
    assert "Secret" not in json.dumps(resources)


def test_the_check_finds_a_missing_element():
    resources = written(full_patient())
    del having(resources, "tumor-size")[0]["status"]
    with pytest.raises(Exception, match="status"):
        check_as_fhir(resources)


def found_at(resource, path):
    """Returns what a path of the dictionary, such as "Observation.component:size.value[x]", finds."""
    found = [resource]
    for step in path.split(".")[1:]:
        name = re.compile(step.partition(":")[0].replace("[x]", "[A-Z].*"))
        found = [value for each in found for key, value in each.items() if name.fullmatch(key)]
        found = [item for value in found for item in (value if isinstance(value, list) else [value])]
    return found


def test_claimed_profiles_have_their_required_elements_and_codes(shared):
    dictionary = json.loads((shared / "interop/mcode/mCODEDataDictionary-STU4.json").read_text())
    resources = written(full_patient())
    claimed = set(filter(None, map(profile_of, resources)))
    assert len(claimed) == 13 and claimed <= {profile["url"] for profile in dictionary["profiles"]}
    for element in dictionary["profileElements"]:
        path, rule = element["FHIR Element (R4)"], element["Required?"]
        if rule.startswith("Required if known") or "tumorOtherDimension" in path:
            continue
        for resource in (each for each in resources if profile_of(each) == element["Source Profile URI"]):
            if "conditional" not in rule or found_at(resource, path.rpartition(".")[0]):
                assert found_at(resource, path), path
            if fixed := re.search(r"Fixed to (.*)#(.*)\]", rule):
                assert {"system": fixed[1], "code": fixed[2]} in found_at(resource, f"{path}.coding"), path
    codes = set(re.findall(r"\b(?:\d+-\d|C\d+)\b", json.dumps(dictionary)))
    questions = (found_at(each, "Observation.code.coding.code") for each in resources if "derivedFrom" in each)
    assert {code for question in questions for code in question} <= codes
    extensions = {url for each in resources for url in found_at(each, ".extension.url") if "/mcode/" in url}
    assert extensions and extensions <= {extension["url"] for extension in dictionary["extensions"]}


def test_values_keep_their_bounds_conflicts_and_notes():
    resources = written(full_patient())
    markers = {each["code"]["text"]: each for each in having(resources, "tumor-marker-test")}
    assert markers["Ki-67"]["valueQuantity"].items() >= {"comparator": "<", "value": 10, "code": "%"}.items()
    assert (
        markers["ER"]["valueCodeableConcept"] == {"text": "positive"} and "negative" in markers["ER"]["note"][0]["text"]
    )
    assert markers["ER"]["derivedFrom"][0]["display"] == "n/1"
    (size,) = having(resources, "tumor-size")
    assert size["component"][0]["valueQuantity"].items() >= {"value": 23, "code": "mm"}.items()
    assert [each["valueInteger"] for each in resources if "valueInteger" in each] == [0]


def test_a_date_that_is_only_a_bound_is_never_given_as_the_date():
    resources = written(full_patient())
    exact, bound, _ = having(resources, "primary-cancer-condition")
    assert (exact["onsetDateTime"], bound["onsetPeriod"]) == ("2020-03", {"end": "2010"})
    assert [each.get("effectiveDateTime") for each in having(resources, "cancer-disease-status")] == [None, "2022-09"]
    assert [each.get("performedString") for each in resources if each["resourceType"] == "Procedure"] == [
        None,
        "no later than 2021",
    ]
    drugs = having(resources, "cancer-related-medication-administration")
    assert [(each["status"], each["effectivePeriod"]) for each in drugs] == [
        ("stopped", {"start": "2022", "end": "2023"})
    ] * 2


def test_ids_stay_when_another_tumour_comes_first_or_a_value_changes():
    before = {each["id"] for each in written(patient_with(CELLS))}
    assert before < {each["id"] for each in written(patient_with({"site": "colon"}, CELLS | {"size_mm": 30}))}


def test_restricted_codes_come_only_from_a_crosswalk():
    assert not re.search("snomed|rxnorm|icd", json.dumps(written(full_patient())))
    maps = {
        "snomed": {"c4194": ("111",), "surgery:mastectomy": ("222",)},
        "rxnorm": {"cancer-drug:docetaxel": ("333",)},
    }
    everything = values_in(written(full_patient(), Crosswalk(maps)))
    codings = [
        each for each in everything if isinstance(each, dict) and re.search("snomed|rxnorm", each.get("system", ""))
    ]
    assert sorted(coding["code"] for coding in codings) == ["111", "222", "333"]


def test_missing_notes_and_a_failed_patient_are_reported():
    for cells, severity in (({"notes_missing": 1}, "warning"), ({"error": "KeyError"}, "error")):
        patient, outcome = written(patient_with(**cells))
        assert outcome["issue"][0]["severity"] == severity and patient["id"] in outcome["issue"][0]["diagnostics"]


def test_the_command_writes_valid_files(tmp_path, ocpipe_command):
    text = "Left breast, mastectomy: invasive ductal carcinoma, 2.3 cm, ER positive. pT2 pN0."
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"note_id": "1", "patient_id": "p", "date": "2020-03-04", "text": text})
    )
    (tmp_path / "map.csv").write_text("ncit_code,snomed\nC4194,111\n")
    for command in ("process a.jsonl -d frames.yaml -o run", "summarize run --to fhir --crosswalk map.csv"):
        result = ocpipe_command(*command.split(), "--workers", "1", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    files = list(tmp_path.glob("run/**/fhir/*.ndjson"))
    resources = [json.loads(line) for path in files for line in path.read_text().splitlines()]
    check_as_fhir(resources)
    (condition,) = having(resources, "primary-cancer-condition")
    assert condition["code"]["text"] == "invasive ductal carcinoma, left breast"
    assert [coding["code"] for coding in condition["code"]["coding"]] == ["C4194", "111"]
    assert having(resources, "tnm-primary-tumor-category")[0]["valueCodeableConcept"]["text"] == "pT2"
