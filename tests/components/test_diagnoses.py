"""The annotators `specimens`, `diagnoses` and `amendments`, on model-written notes."""

import random

import pytest

import ocpipe
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.lexicon.meanings import BUILT_IN
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem import own


@pytest.fixture(scope="module")
def pipeline():
    return ocpipe.load("frames.yaml")


@pytest.fixture(scope="module")
def read(pipeline):
    return lambda text, **identity: to_record(pipeline(Document(text, **identity)))


def organ(finding):
    site = BUILT_IN.of_code(finding["site"]).site
    return site.organ.name if site else None


def facts(record):
    return [diagnosis for diagnosis in record["diagnoses"] if diagnosis["modality"] == "fact"]


@pytest.mark.parametrize(
    ("text", "note_type", "kind"),
    [
        ("FINAL DIAGNOSIS:\nLeft breast, biopsy: Fibroadenoma.", None, "pathology"),
        ("Benign.", "SURGICAL_PATHOLOGY", "pathology"),
        ("No nodule.", "CT chest", "radiology"),
        ("TECHNIQUE: Axial images.\nFINDINGS: No nodule.\nIMPRESSION: Normal.", None, "radiology"),
        ("She underwent a biopsy. Histology of the specimen revealed carcinoma, and she did well.", None, "clinic"),
        ("Died at home.", "Hospice note", "clinic"),
    ],
)
def test_note_kind(read, text, note_type, kind):
    assert read(text, note_type=note_type)["note_kind"] == kind


def test_parts_have_their_organ_side_and_sampling(read):
    record = read(
        "FINAL DIAGNOSIS: 1. Sentinel lymph node, left axilla, excision: Negative (0/1).\n"
        "2. Breast, right, core biopsy: Invasive ductal carcinoma, grade 2.\n"
        "3. Omentum: Benign.\nCOMMENT: ER is positive."
    )
    assert [(part["label"], organ(part), part["side"], part["sampling"]) for part in record["parts"]] == [
        ("1", "lymph node", "left", "resection"),
        ("2", "breast", "right", "needle"),
        ("3", "peritoneum", None, None),
    ]
    parts = {value["kind"]: value["part"] for value in record["values"]}
    assert (parts["nodes_examined"], parts["grade"], parts["er"]) == ("1", "2", None)


@pytest.mark.parametrize(
    ("text", "site", "basis", "side"),
    [
        ("He has R renal cell carcinoma.", "site:kidney", "named", "right"),
        ("He has squamous cell carcinoma of the trachea.", "site:trachea", "named", None),
        ("She has adenocarcinoma of the sigmoid colon.", "site:sigmoid-colon", "named", None),
        ("FINAL DIAGNOSIS:\nLung, left, biopsy: Adenocarcinoma.", "site:lung", "found", "left"),
        ("A nodule in the right lung was resected. It proved to be LCNEC.", "site:lung", "inferred", "right"),
        (
            "Liver, right lobe, biopsy: metastatic carcinoma, consistent with breast primary.",
            "site:breast",
            "named",
            None,
        ),
    ],
)
def test_site_and_side(read, text, site, basis, side):
    [diagnosis] = facts(read(text))
    assert (diagnosis["site"], diagnosis["site_basis"], diagnosis["side"]) == (site, basis, side)


@pytest.mark.parametrize(
    ("finding", "histology"),
    [
        ("Kidney, nephrectomy: Renal cell carcinoma, clear cell type.", "clear cell renal cell carcinoma"),
        ("Breast, lumpectomy: Invasive carcinoma.\nHistologic type: Lobular", "invasive lobular carcinoma"),
        ("Breast, lumpectomy: Invasive ductal carcinoma with lobular carcinoma features.", "invasive ductal carcinoma"),
        ("Stomach, biopsy: Cancer.", None),
    ],
)
def test_a_histology_is_a_known_concept_or_none(read, finding, histology):
    [diagnosis] = facts(read(f"FINAL DIAGNOSIS:\n{finding}"))
    known = BUILT_IN.of_code(diagnosis["histology"]).histology
    assert (known.name if known else None) == histology


def test_values_go_with_their_diagnosis(read):
    record = read("She has left IDC, ER positive, and right ILC, ER negative.")
    values = record["values"]
    stains = [[values[n]["value"] for n in each["values"] if values[n]["kind"] == "er"] for each in facts(record)]
    assert stains == [["positive"], ["negative"]]


def test_a_size_at_diagnosis_is_likelier_the_primarys_than_a_later_one(read):
    record = read(
        "CT showed a 4.1 cm mass in the left kidney, and he underwent nephrectomy for renal cell carcinoma. "
        "Two years later a scan found a new mass of 6 cm in the liver."
    )
    first, later = (value["of_primary"] for value in record["values"] if value["kind"] == "size_mm")
    assert first > 0.5 > later


def test_an_amendment_has_the_old_and_the_new_side(read):
    record = read("FINAL DIAGNOSIS:\nA. Left breast, biopsy: DCIS.\nADDENDUM: Part A is corrected from left to RIGHT.")
    [side] = [amendment for amendment in record["amendments"] if amendment["kind"] == "side"]
    assert (side["text"], side["value"], side["was"], side["parts"]) == ("RIGHT", "right", "left", ["A"])


def test_a_site_adds_words(tmp_path):
    (tmp_path / "ours.yaml").write_text("pathology_types: anapath\nresection: exerese\n")
    (tmp_path / "d.yaml").write_text("pipeline: [sentences, cui_mapper, specimens: {words: [ours.yaml]}]")
    record = to_record(ocpipe.load(tmp_path / "d.yaml")(Document("Left kidney, exerese: Cyst.", note_type="ANAPATH")))
    assert [(organ(part), part["sampling"]) for part in record["parts"]] == [("kidney", "resection")]
    (tmp_path / "ours.yaml").write_text("resektion: exerese\n")
    with pytest.raises(OcpipeError, match="resection"):
        ocpipe.load(tmp_path / "d.yaml")


@pytest.mark.parametrize(
    ("kinds", "deleted", "count"),
    [
        ("events frames mentions", None, 1),
        ("events frames mentions", own.EVENT, 0),
        ("frames mentions", own.FRAME, 0),
        ("mentions", own.FRAME, 1),
    ],
)
def test_a_reviewer_deletes_a_diagnosis_by_what_they_were_shown(pipeline, kinds, deleted, count):
    document = pipeline("She has invasive ductal carcinoma of the left breast.")
    document.add(own.REVIEWED, 0, len(document.text), basis=own.EDITED, kinds=kinds)
    for finding in document.select(deleted) if deleted else ():
        document.cas.remove(finding)
    assert len(facts(to_record(pipeline(document)))) == count


def test_spans_lie_in_the_text_whatever_it_holds(pipeline):
    pieces = [
        *("FINAL DIAGNOSIS:", "ADDENDUM:", "A.", "Part 2:", "left", "R", "breast", "lymph node", "biopsy:", ","),
        *("carcinoma", "metastatic", "corrected from left to right", "2 cm", "\n", "\r\n", "🙂", "İ", "[ ]", "&amp;"),
    ]
    chance = random.Random(0)
    texts = [" ".join(chance.choices(pieces, k=chance.randint(1, 25))) for _ in range(150)]
    records = [to_record(document) for document in pipeline.pipe(texts)]
    for record in records:
        for part in record["parts"]:
            assert 0 <= part["begin"] <= part["heading_end"] <= part["end"] <= len(record["text"])
        for diagnosis in record["diagnoses"]:
            assert all(each["text"].strip() for each in (diagnosis, *diagnosis["elements"]))
    assert all(any(record[name] for record in records) for name in ("parts", "diagnoses", "amendments"))
    assert all(patient.value("error") is None for patient in ocpipe.summarize(records))


def test_a_size_that_a_reviewer_struck_out_stays_out(pipeline):
    document = pipeline("DIAGNOSIS:\nLeft breast, biopsy: invasive ductal carcinoma, grade 2, 1.8 cm.")
    document.add(own.REVIEWED, 0, len(document.text), basis=own.EDITED)

    def cells():
        [tumour] = ocpipe.summarize([to_record(pipeline(document))])[0].tumours
        return str(tumour.value("grade")), tumour.value("size_mm")

    assert cells() == ("2", 18)
    for frame in document.select(own.FRAME):
        frame.frameElements = document.array(each for each in frame.frameElements.elements if each.role != "SIZE")
    assert cells() == ("2", None)


def test_the_word_all_is_no_leukaemia(read):
    assert [diagnosis["text"] for diagnosis in facts(read("She has ALL. Her children are all well."))] == ["ALL"]
