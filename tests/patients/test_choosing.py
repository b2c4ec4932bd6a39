"""The value columns and codes of a tumour's row."""

import csv

import pytest

import ocpipe
from ocpipe.pipeline.lexicon.meanings import BUILT_IN

BREAST = "FINAL DIAGNOSIS:\nA. Left breast, mastectomy: Invasive ductal carcinoma.\n"


def ncit(code):
    meaning = BUILT_IN.of_code(code)
    return (meaning.histology or meaning.site).code


@pytest.fixture(scope="module")
def tumour(annotate):
    return lambda *notes: ocpipe.summarize(annotate(*notes))[0].tumours[0]


@pytest.mark.parametrize(
    ("nodes", "positive", "examined"),
    [
        ("B. Sentinel node #1, excision: 0/1.\nC. Sentinel node #2, excision: 0/1.\nD. Nodes, dissection: 0/2.", 0, 4),
        ("B. Lymph nodes, dissection: Level I nodes (0/2). Level II nodes (0/2).", 0, 4),
        ("B. Lymph nodes, dissection: Carcinoma in 3 of 18 nodes (1/11 low, 2/7 high).", 3, 18),
        ("B. Sentinel node, excision: Metastatic carcinoma.\nC. Lymph nodes, dissection: 0/12.", 1, 13),
        (
            "B. Sentinel nodes, excision: 2/6.\nC. Lymph nodes, dissection: 0/2.\n"
            + "Number of lymph nodes examined: 8\nNumber of lymph nodes involved: 2\n" * 2,
            2,
            8,
        ),
        (
            "B. Sentinel nodes, excision: Benign.\nNumber of lymph nodes examined: 3\n"
            "C. Lymph nodes, dissection: Carcinoma.\nNumber of lymph nodes examined: 9\nNumber of nodes involved: 1",
            1,
            12,
        ),
        ("Number of lymph nodes examined: 1\nNumber of lymph nodes involved: 23", None, None),
        ("B. Sentinel nodes, excision: Benign lymph nodes.\nC. Lymph nodes, dissection: 1/12.", 1, None),
        ("B. Sentinel nodes, excision: Metastatic carcinoma.\nC. Lymph nodes, dissection: 0/12.", None, None),
    ],
)
def test_each_node_counts_once_and_an_incomplete_sum_gives_no_value(tumour, nodes, positive, examined):
    row = tumour(BREAST + nodes)
    assert (row.value("nodes_positive"), row.value("nodes_examined")) == (positive, examined)
    assert ("nodes_examined" in {each.column for each in row.not_counted}) == (examined is None)


def test_a_sum_shows_its_parts_and_each_figure_its_own_words(summarize):
    def evidence(text, column):
        return [(row["value"], row["text"]) for row in summarize(text)["evidence.csv"] if row["column"] == column]

    parts = BREAST + "B. Sentinel nodes, excision: 1/2.\nC. Lymph nodes, dissection: 2/11."
    assert evidence(parts, "nodes_positive") == [(1, "1/2"), (2, "2/11")]
    form = BREAST + "Number of lymph nodes examined: 11\nNumber of lymph nodes involved: 2"
    assert evidence(form, "nodes_positive") == [(2, "Number of lymph nodes involved: 2")]


@pytest.mark.parametrize(
    ("text", "column", "value"),
    [
        ("Histologic grade: moderately to poorly differentiated.", "grade", "3"),
        ("Ki-67 <10%.", "ki67", "<10"),
        ("Venous invasion: not identified.\nLymphatic invasion: present.", "lymphovascular_invasion", "present"),
        ("Lymphovascular invasion: indeterminate.", "lymphovascular_invasion", None),
        ("Perineural invasion: absent.", "perineural_invasion", "absent"),
        ("Invasive ductal carcinoma, 8 mm. Noninvasive ductal carcinoma in situ, 45 mm.", "size_mm", 8),
    ],
)
def test_a_column_of_a_report(tumour, text, column, value):
    row = tumour(BREAST + text)
    assert row.value(column) == value
    assert not row.is_in_doubt


def test_the_psa_is_the_first_and_the_depth_the_greatest(tumour):
    levels = tumour(("2019-01-10", "Prostate cancer. PSA 12.4."), ("2020-01-10", "Prostate cancer. PSA <0.1."))
    assert (levels.value("psa"), levels.is_in_doubt) == (12.4, False)
    biopsy = "FINAL DIAGNOSIS:\nSkin, back, shave biopsy: Melanoma. Breslow depth: 2.1 mm."
    excision = "FINAL DIAGNOSIS:\nSkin, back, wide excision: Residual melanoma. Breslow depth: 0.4 mm."
    assert tumour(("2019-01-10", biopsy), ("2019-02-01", excision)).value("breslow_mm") == 2.1


@pytest.mark.parametrize(
    ("diagnosis", "site", "histology"),
    [
        ("Lung, right upper lobe, lobectomy: Adenocarcinoma.", "upper-lobe", "adenocarcinoma"),
        ("Lung, right upper lobe and right lower lobe, resection: Adenocarcinoma.", "lung", "adenocarcinoma"),
        ("Colon, resection: Adenocarcinoma.\nTumor site: sigmoid colon", "sigmoid-colon", "adenocarcinoma"),
        ("Stomach, biopsy: MALT lymphoma.", "stomach", "malt-lymphoma"),
        ("Uterus, hysterectomy: Endometrioid adenocarcinoma.", "endometrium", "endometrioid-adenocarcinoma"),
        ("Kidney, left, nephrectomy: Papillary carcinoma.", "kidney", "papillary-renal-cell-carcinoma"),
        ("Skin, left forearm, excision: Nodular melanoma.", "skin-of-upper-limb", "nodular-melanoma"),
        ("Left breast, biopsy: Invasive carcinoma. Ductal carcinoma in situ.", "breast", "invasive-carcinoma"),
    ],
)
def test_site_and_histology_are_coded_as_far_as_they_are_stated(tumour, diagnosis, site, histology):
    row = tumour(f"FINAL DIAGNOSIS:\n{diagnosis}")
    assert row.value("site_code") == BUILT_IN.of_code(f"site:{site}").site.code
    assert row.value("histology_code") == ncit(f"cancer:{histology}")
    assert row.value("icdo_topography") is None


def test_a_crosswalk_gives_the_code_of_the_nearest_concept_that_it_has(annotate, tmp_path):
    rows = f"ncit_code,icdo3\n{ncit('site:lung')},C00.1\n{ncit('cancer:adenocarcinoma')},8001/3\n"
    (tmp_path / "map.csv").write_text(rows)
    records = annotate("FINAL DIAGNOSIS:\nLung, right upper lobe, lobectomy: Mucinous adenocarcinoma.")
    row = ocpipe.summarize(records, crosswalks=[tmp_path / "map.csv"])[0].tumours[0]
    assert (row.value("icdo_topography"), row.value("icdo_morphology")) == ("C00.1", "8001/3")


def test_a_sites_own_field_has_a_column_and_overwrites_none(tmp_path):
    (tmp_path / "fields.yaml").write_text("values:\n  Depth of invasion (mm):\n  Site: {type: number}\n")
    pipeline = ocpipe.load("frames.yaml", {"values.wording": tmp_path / "fields.yaml"})
    row = ocpipe.summarize(pipeline.records([BREAST + "Depth of invasion (mm): 4\nSite: 2"]))[0].tumours[0]
    assert (row.value("site"), row.value("own_site"), row.value("depth_of_invasion_mm")) == ("breast", 2, 4)


@pytest.fixture(scope="module")
def tcga(shared):
    csv.field_size_limit(1 << 30)
    with (shared / "corpora/tcga/reports.csv").open(encoding="utf-8", newline="") as file:
        return {row["note_id"]: row["text"] for row in csv.DictReader(file) if row["split"] != "test"}


@pytest.mark.parametrize(
    ("report", "rows"),
    [
        ("D8-A1XJ", [{"size_mm": 55, "histology": "mixed ductal and mucinous carcinoma"}]),
        ("D8-A145", [{"histology": "invasive ductal carcinoma"}]),
        ("KU-A66T", [{"nodes_positive": 0, "nodes_examined": 24}]),
        ("J8-A4HY", [{"nodes_positive": 13, "nodes_examined": 40}]),
        ("VQ-A8PP", [{"nodes_positive": 3, "nodes_examined": 19}]),
        ("E2-A14R", [{"nodes_positive": 0, "nodes_examined": 8}]),
        ("EQ-8122", [{"nodes_positive": 2, "nodes_examined": 19}]),
        ("DD-AAC9", [{"stage": None}]),
        ("E2-A56Z", [{"stage": None}]),
        ("A7-A26E", [{"laterality": "left", "nodes_positive": 1, "nodes_examined": 16}, {"laterality": "right"}]),
        ("DJ-A13V", [{"size_mm": 29, "histology": "papillary thyroid carcinoma"}]),
    ],
)
def test_a_real_report(annotate, tcga, report, rows):
    tumours = ocpipe.summarize(annotate(tcga[f"TCGA-{report}"]))[0].tumours
    assert [{column: each.value(column) for column in row} for each, row in zip(tumours, rows, strict=True)] == rows


@pytest.mark.parametrize("report", ["LL-A7SZ", "BH-A18H"])
def test_a_real_reports_node_cells_link_to_their_own_number(annotate, tcga, report):
    tumours = ocpipe.summarize(annotate(tcga[f"TCGA-{report}"]))[0].tumours
    for column in ("nodes_positive", "nodes_examined"):
        items = [item for each in tumours for item in each.cells[column].items or [each.cells[column]]]
        assert all(str(item.value) in evidence.text for item in items for evidence in item.evidence)
        assert items
