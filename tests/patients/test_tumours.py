"""Which rows a patient gets, and what is in them."""

import pytest


@pytest.fixture
def rows(summarize):
    def run(columns, *notes):
        tumours = summarize(*notes)["tumors.csv"]
        return [
            " ".join(str(row[column]) if row[column] not in (None, "") else "-" for column in columns.split())
            for row in tumours
        ]

    return run


@pytest.mark.parametrize(
    "text",
    [
        "No evidence of carcinoma.",
        "Her mother had breast cancer, ER positive, stage II.",
        "FAMILY HISTORY: Colon cancer, melanoma.",
        "If this is lung cancer, we will operate.",
        "Mass suspicious for pancreatic cancer. Rule out lymphoma.",
        "She is due for breast cancer screening, and we discussed her risk of ovarian cancer.",
        "FINAL DIAGNOSIS:\nA. Breast, left, biopsy:\n[ ] Invasive ductal carcinoma\n[x] Fibroadenoma",
        "PREOPERATIVE DIAGNOSIS: Ovarian cancer\nFINAL DIAGNOSIS:\nOvary, left, oophorectomy: Benign cyst.",
    ],
)
def test_no_row(rows, text):
    assert rows("site", text) == []


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Left breast cancer 2012; new right breast cancer 2019", ["breast left 2012", "breast right 2019"]),
        ("She has bilateral breast cancer.", ["breast left -", "breast right -"]),
        ("Breast cancer, status post bilateral mastectomy.", ["breast - -"]),
        ("Bilateral ovarian carcinoma.", ["ovary bilateral -"]),
        ("He has prostate cancer, diagnosed in 2015, and a history of melanoma.", ["prostate - 2015", "skin - -"]),
        ("Colon cancer metastatic to the liver and lung.", ["colon - -"]),
        ("She has breast cancer. CT shows metastatic carcinoma in the liver.", ["breast - -"]),
        ("He has rectal cancer. His colorectal cancer is stable.", ["rectum - -"]),
        ("Metastatic adenocarcinoma of the lung.", ["lung - -"]),
        ("Metastatic carcinoma of unknown primary in the liver.", ["- - -"]),
        ("In March 2018 he was diagnosed with glioblastoma of the left temporal lobe.", ["brain left 2018-03"]),
        ("68M w/ RUL NSCLC dx 3/2020. Father died of gastric cancer.", ["lung right 2020-03"]),
        ("Pancreatic adenocarcinoma with peritoneal carcinomatosis.", ["pancreas - -"]),
        ("Breast cancer. Now adenocarcinoma in the left lung, a new primary.", ["breast - -", "lung left -"]),
        ("Uterine cancer, and a history of thyroid carcinoma (1998).", ["thyroid - 1998", "uterus - -"]),
        ("Malignant neoplasm of right female breast\nSecondary malignant neoplasm of bone", ["breast right -"]),
        ("Right-sided colon cancer.", ["colon - -"]),
    ],
)
def test_primaries(rows, text, right):
    assert sorted(rows("site laterality first_date", text)) == right


@pytest.mark.parametrize(
    "finding",
    ["Metastatic adenocarcinoma, 2.0 cm.", "Adenocarcinoma, consistent with colorectal primary.", "Adenocarcinoma."],
)
def test_a_metastasis_is_not_a_second_primary(rows, finding):
    colon = "FINAL DIAGNOSIS:\nSigmoid colon, resection: Invasive adenocarcinoma, 4.5 cm. pT3 pN1a"
    liver = f"FINAL DIAGNOSIS:\nLiver, biopsy: {finding}"
    assert rows("site size_mm pT", ("2019-01-05", colon), ("2020-06-01", liver)) == ["colon 45 pT3"]


def test_a_resected_lung_tumour_of_another_histology_is_one(rows):
    breast = "FINAL DIAGNOSIS:\nBreast, left, lumpectomy: Invasive ductal carcinoma, 1.1 cm. ER positive. pT1c pN0"
    lung = (
        "CLINICAL HISTORY: History of left breast cancer.\nFINAL DIAGNOSIS:\n"
        "Lung, right upper lobe, lobectomy: Squamous cell carcinoma, 3.2 cm. pT2a pN0"
    )
    found = rows("site laterality size_mm pT er first_date", ("2015-01-05", breast), ("2020-06-01", lung))
    assert sorted(found) == ["breast left 11 pT1c positive 2015-01-05", "lung right 32 pT2a - 2020-06-01"]


def test_each_side_keeps_its_own_values(rows):
    report = (
        "FINAL DIAGNOSIS:\nA. Left breast, mastectomy:\nInvasive ductal carcinoma, grade 3, 2.4 cm.\nER negative.\n"
        "B. Left sentinel lymph node, excision:\nMetastatic carcinoma in one of two lymph nodes (1/2).\n"
        "C. Right breast, mastectomy:\nInvasive lobular carcinoma, grade 1, 0.8 cm.\nER positive.\n"
        "D. Right sentinel lymph node, excision:\nThree lymph nodes, negative for carcinoma (0/3).\n"
    )
    found = rows("laterality grade size_mm er nodes_positive nodes_examined conflicts", report)
    assert sorted(found) == ["left 3 24 negative 1 2 -", "right 1 8 positive 0 3 -"]


def test_two_tumours_in_one_sentence(rows):
    text = "She had stage I ER-positive left breast cancer in 2010 and now has stage IIIB colon cancer, pT3 pN1."
    assert sorted(rows("site stage er pT", text)) == ["breast I positive -", "colon IIIB - pT3"]


def test_a_relative_keeps_her_own_values(rows):
    text = "She has left breast cancer, grade 2. Her sister had breast cancer. It was triple negative and stage III."
    assert rows("grade er stage", text) == ["2 - -"]


REPORT = """CLINICAL HISTORY: Left breast cancer, ER negative on the outside biopsy, 3 cm mass.
FINAL DIAGNOSIS:
A. Left breast, lumpectomy:
- Invasive ductal carcinoma, Nottingham grade 2, 1.8 cm.
- Ductal carcinoma in situ, nuclear grade 3, 2.9 cm.
- Margins are negative.
- ER positive, PR positive, HER2 equivocal (2+).
B. Sentinel lymph node 1, excision:
- Metastatic carcinoma in one of one lymph node (1/1).
C. Sentinel lymph node 2, excision:
- One lymph node, negative for carcinoma (0/1).
D. Sentinel lymph node 3, excision:
- One lymph node, negative for carcinoma (0/1).
E. Left axillary contents, dissection:
- Metastatic carcinoma in two of eleven lymph nodes (2/11).
COMMENT: Three of fourteen lymph nodes are positive (3/14). pT1c pN1a pMX
GROSS DESCRIPTION: The specimen measures 6 x 4 x 2 cm, and holds a 2.2 cm mass.
"""


def test_a_report_in_full(rows):
    columns = "histology grade size_mm pT pN pM nodes_positive nodes_examined margins er pr her2"
    assert rows(columns, REPORT) == [
        "invasive ductal carcinoma 2 18 pT1c pN1a - 3 14 negative positive positive equivocal"
    ]
    assert rows("conflicts", REPORT) == ["size_mm: 18 vs 22; er: positive vs negative"]


@pytest.mark.parametrize("separate", [False, True])
def test_an_addendum_outranks_the_diagnosis(rows, separate):
    addendum = "ADDENDUM: HER2 is amplified by FISH. On repeat staining, PR is negative."
    notes = [("2020-01-02", REPORT), ("2020-01-09", addendum)] if separate else [REPORT + addendum]
    [found] = rows("her2 pr nodes_positive conflicts", *notes)
    assert found.startswith("positive negative 3 ")
    assert "pr: negative vs positive" in found


def test_nodes_add_up_without_a_stated_total(rows):
    assert rows(
        "nodes_positive nodes_examined", REPORT.replace("Three of fourteen lymph nodes are positive (3/14).", "")
    ) == ["3 14"]


def test_nodes_that_are_reported_again_count_once(rows):
    frozen = "INTRAOPERATIVE CONSULTATION:\nB. Sentinel lymph node 1: One lymph node positive for carcinoma (1/1).\n"
    visit = "ASSESSMENT: She has left breast cancer with 3/14 positive nodes."
    notes = ("2020-01-02", REPORT + frozen), ("2020-01-05", REPORT), ("2020-02-01", visit)
    assert rows("nodes_positive nodes_examined", *notes) == ["3 14"]


def test_nodes_add_up_over_operations_but_not_needle_biopsies(rows):
    core = "FINAL DIAGNOSIS:\nA. Left axillary lymph node, core biopsy: Metastatic carcinoma in one lymph node (1/1)."
    sentinel = (
        "FINAL DIAGNOSIS:\nA. Left breast, lumpectomy: Invasive ductal carcinoma.\n"
        "B. Sentinel lymph nodes, excision: Metastatic carcinoma in 2 of 3 lymph nodes."
    )
    dissection = "FINAL DIAGNOSIS:\nA. Left axilla, dissection: Metastatic carcinoma in 1 of 12 lymph nodes."
    notes = ("2020-01-02", core), ("2020-02-02", sentinel), ("2020-03-02", dissection)
    assert rows("nodes_positive nodes_examined", *notes) == ["3 15"]


def test_a_positive_node_without_a_count_is_one_node(rows):
    report = (
        "FINAL DIAGNOSIS:\nA. Left breast, lumpectomy: Invasive ductal carcinoma.\n"
        "B. Sentinel lymph node, excision: Metastatic carcinoma.\nC. Axilla, dissection: Nine benign lymph nodes (0/9)."
    )
    assert rows("nodes_positive nodes_examined", report) == ["1 10"]


def test_clinical_and_pathological_categories_stay_apart(rows):
    before = "ASSESSMENT: He has rectal adenocarcinoma, clinical stage IIIB, cT3 cN1 cM0."
    report = "FINAL DIAGNOSIS:\nRectum, low anterior resection: Residual adenocarcinoma. ypT2 ypN0"
    after = "ASSESSMENT: He has T2 N0 rectal cancer."
    notes = ("2020-01-02", before), ("2020-05-02", report), ("2020-06-02", after)
    assert rows("cT cN cM clinical_stage pT pN pM conflicts", *notes) == ["cT3 cN1 cM0 IIIB ypT2 ypN0 - -"]


def test_the_resection_outranks_the_biopsy_and_a_re_excision_clears_the_margin(rows):
    biopsy = "FINAL DIAGNOSIS:\nLeft breast, core biopsy: Invasive ductal carcinoma, grade 2, 0.9 cm."
    excision = "FINAL DIAGNOSIS:\nLeft breast, lumpectomy: Ductal carcinoma, grade 3, 2.1 cm. Margins are positive."
    again = "FINAL DIAGNOSIS:\nLeft breast, re-excision: No residual carcinoma. Margins are negative."
    notes = ("2020-01-02", biopsy), ("2020-02-02", excision), ("2020-03-02", again)
    assert rows("grade size_mm margins first_date", *notes) == ["3 21 negative 2020-01-02"]


def test_a_slip_of_the_side_is_a_conflict_and_not_a_tumour(rows):
    visit = "ASSESSMENT: She is doing well after surgery for her right breast cancer."
    [found] = rows("laterality conflicts", ("2020-01-02", REPORT), ("2020-03-01", visit))
    assert found.startswith("left laterality: left vs right")


def test_the_size_of_another_organ_is_not_the_tumour(rows):
    text = "HISTORY: Left breast cancer.\nFINDINGS: There is a 6 mm nodule in the right lung. A 3 cm liver mass is new."
    assert rows("site size_mm", text) == ["breast -"]


def test_a_denied_result_is_not_taken(rows):
    text = "Left breast cancer. No lymphovascular invasion, ER positive. It is not triple negative."
    assert rows("er pr conflicts", text) == ["positive - -"]


def test_an_unknown_category_is_empty_and_casts_no_doubt_on_the_others(rows):
    assert rows("pT pN pM", "FINAL DIAGNOSIS: Lung adenocarcinoma.\nPATHOLOGIC STAGE: pT2 pN1 pMX.") == ["pT2 pN1 -"]


def test_prostate_grade_is_the_gleason_score(rows):
    text = "He has prostate adenocarcinoma, Gleason 4+3=7, grade group 3, cT1c. BRCA2 mutation detected."
    assert rows("grade cT variants", text) == ["Gleason 4+3=7 cT1c BRCA2 positive"]


def test_a_correction_is_the_evidence_and_what_it_corrects_a_conflict(summarize):
    report = "FINAL DIAGNOSIS:\nLeft breast, biopsy: Invasive ductal carcinoma."
    tables = summarize(("2020-01-02", report), ("2020-01-09", "ADDENDUM: The side is corrected from left to RIGHT."))
    sides = [line for line in tables["evidence.csv"] if line["column"] == "laterality"]
    assert [(line["role"], line["date"], line["text"]) for line in sides] == [
        ("supports", "2020-01-09", "RIGHT"),
        ("conflicts", "2020-01-02", "Left"),
    ]


def test_every_cell_has_evidence_that_lies_in_its_sentence(summarize):
    tables = summarize(("2020-01-02", REPORT))
    [row] = tables["tumors.csv"]
    filled = {column for column, value in row.items() if value is not None} - {
        "patient_id",
        "conflicts",
        "tumor",
        "confidence",
        "overruled",
    }
    backed = [line for line in tables["evidence.csv"] if line["table"] == "tumors" and line["role"] == "supports"]
    assert {line["column"] for line in backed} == filled
    assert all(
        REPORT[line["begin"] : line["end"]] == line["text"] and line["text"] in line["sentence"] for line in backed
    )


def test_a_long_chart_does_not_drown_a_cancer_that_it_seldom_names(rows):
    visits = [(f"2020-{month:02}-{day:02}", "Blood pressure is good.") for month in range(1, 13) for day in range(1, 9)]
    assert rows("site", ("2019-05-01", "He has a history of colon cancer."), *visits) == ["colon"]
    copies = ["Left breast cancer, ER positive.", "Colon cancer.", "Liver metastases."] * 6
    assert sorted(rows("site", *copies)) == ["breast", "colon"]
