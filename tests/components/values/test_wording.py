import pytest

import ocpipe
from ocpipe import OcpipeError
from ocpipe.components.values import Values
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem import own
from ocpipe.typesystem.value_kinds import ValueKind, kind_of, written


@pytest.fixture
def read(tmp_path):
    def values(wording, text):
        path = tmp_path / "wording.yaml"
        path.write_text(wording, encoding="utf-8")
        annotator, document = Values(wording=(path,)), Document(text)
        annotator.prepare()
        annotator.process([document])
        return to_record(document)["values"]

    return values


def test_a_field_needs_only_its_name_and_unit(read):
    [depth] = read("values:\n  Depth of invasion (mm):\n", "Depth of invasion: 0.4 cm. Depth of invasion: 3")
    assert (depth["value"], written(depth), depth["text"]) == (4, "4 mm", "Depth of invasion: 0.4 cm")
    assert kind_of(depth) == ValueKind("depth_of_invasion_mm", "Depth of invasion", "mm", (), "depth_of_invasion_mm")


@pytest.mark.parametrize(
    "text",
    [
        "Depth of Invasion (DOI) (Millimeters): 7",
        "DEPTH OF INVASION | 7 mm",
        "The DOI is approximately 7 mm.",
        "Site    Depth of invasion (mm)\nTongue    7",
        "Carcinoma with 7 mm depth of invasion.",
    ],
)
def test_a_field_is_read_in_any_layout(read, text):
    values = read("values:\n  Depth of invasion (mm):\n    names: DOI\n    column: doi\n", text)
    assert [value["value"] for value in values if value["kind"] == "doi"] == [7]


def test_fields_of_each_type(read):
    wording = """
values:
  Tumour budding:
    names: tumor budding
    organs: [colon, rectum]
    answers: {low: Bd1, intermediate: Bd2, high: Bd3}
  Ulceration: {type: finding}
  Oncotype score: {type: number, names: recurrence score, most: 100}
  CA 19-9 (U/mL):
  Größe (µm):
"""
    text = (
        "Tumor budding score: Bd3. Low tumour budding. Tumour budding: low/high. No ulceration. Ulceration: present.\n"
        "Recurrence score of 18. Recurrence score 2019. CA19-9 was 1,204 U/ml. CA 19-9 in 3 weeks. Größe: 30 µm"
    )
    values = read(wording, text)
    assert [written(value) for value in values if value["kind"] != "date"] == [
        *("high", "low", "absent", "present", "18", "1204 U/mL", "30 µm")
    ]
    assert kind_of(values[0]).organs == ("colon", "rectum")


def test_a_site_adds_to_the_built_in_wording(read):
    wording = """
values:
  er: {names: ESR protein}
  margins: {names: Resektionsrand, answers: {negative: tumorfrei}}
  variant: {names: DPYD}
  date: {answers: {collected: Entnahme}}
words:
  positive: positiv
  graded: xerostomia
"""
    text = "ESR-protein: positiv\nResektionsrand: tumorfrei\nDPYD wild type\nEntnahme: 2020-01-21\nXerostomia, grade 2"
    assert [(value["kind"], value["value"]) for value in read(wording, text)] == [
        *(("er", "positive"), ("margins", "negative"), ("variant", "DPYD negative"), ("date", "2020-01-21"))
    ]


@pytest.mark.parametrize(
    ("wording", "message"),
    [
        ("values:\n  Budding:\n", r"yaml:2: 'Budding' needs a unit"),
        ("values:\n  Size (mm):\n", "'size_mm' is built in"),
        ("values:\n  tnm_t: {names: x}\n", "no wording to add to"),
        ("values:\n  er:\n    name: x\n", r"yaml:3: there is no key 'name'"),
        ("values:\n  margins: {answers: {clear: x}}\n", "no key 'clear'"),
        ("words:\n  positiv: x\n", "no key 'positiv'"),
        ("values:\n  Depth (mm): {most: many}\n", "must be a number"),
        ("values:\n  Depth (mm): {names: '*'}\n", "a letter or a digit"),
        ("values:\n  Depth (mm): {names: глубина}\n", "Latin alphabet"),
        ("values:\n  Depth (mm): {column: =x}\n", "`column` of letters"),
        ("values:\n  Depth (mm): {organs: tung}\n", "no organ 'tung'"),
        ("values: [Depth]\n", "expected lines"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, wording, message):
    with pytest.raises(OcpipeError, match=message):
        read(wording, "")


def test_a_plug_ins_kind_travels_with_its_value():
    kind = ValueKind("weight_g", "Weight", "g", ("prostate",), "weight_g")
    document = Document("Weight 52 g")
    document.add(own.VALUE, 7, 11, **kind.features(52))
    assert kind_of(ocpipe.to_record(document)["values"][0]) == kind
