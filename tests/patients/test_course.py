"""The course: therapies, recurrence, metastasis and the timeline."""

import pytest

HISTORY = ("2019-02-01", "She has left breast cancer.")


@pytest.fixture
def patient(summarize):
    return lambda *notes: summarize(HISTORY, *notes)["patients.csv"][0]


@pytest.mark.parametrize(
    "text",
    [
        "Metastatic carcinoma in 2/14 axillary nodes",
        "Recurrent UTI; recurrent laryngeal nerve; Oncotype recurrence score 18",
        "No evidence of recurrence or metastatic disease.",
        "We discussed the risk of recurrence.",
        "Findings are suspicious for recurrence. Cannot exclude liver metastasis.",
        "Her mother had recurrent ovarian cancer with lung metastases.",
        "Breast cancer metastatic to the left axilla.",
        "One sentinel node with micrometastasis.",
        "She has stage IIA (T1 N1 M0) disease. She takes tamoxifen for her metastatic breast cancer.",
        "She met with the dietitian last week.",
        "The rash has spread to the neck. Tamoxifen reduces recurrence.",
        "A metastatic workup was negative.",
        "Distant metastasis (pM): Not applicable",
        "CT of the chest to evaluate for metastatic disease.",
    ],
)
def test_no_event(patient, text):
    row = patient(("2020-05-01", text))
    assert (row["recurrence"], row["distant_metastasis"], row["distant_metastasis_date"]) == (0, 0, None)


@pytest.mark.parametrize(
    ("text", "date", "sites"),
    [
        ("She now has metastatic disease.", "2020-05-01", ""),
        ("CT shows new liver and bone metastases.", "2020-05-01", "liver; bone"),
        ("Brain metastases were found in March 2020.", "2020-03", "brain"),
        ("MRI on 4/12/2020 showed spinal metastases.", "2020-04-12", "bone"),
        ("Breast cancer diagnosed in 2019, now with hepatic metastases.", "2020-05-01", "liver"),
        ("No change in the hepatic metastases.", "2020-05-01", "liver"),
        ("Biopsy of the left adrenal gland on 4/2/2020 showed metastatic carcinoma.", "2020-04-02", "adrenal gland"),
        ("02/2020: CT with new lesions. Biopsy confirmed lung metastases.", "2020-02", "lung"),
        ("The cancer has spread to the lungs and spine.", "2020-05-01", "lung; bone"),
        ("cT2 cN1 cM1", "2020-05-01", ""),
        (
            "FINAL DIAGNOSIS:\nLiver, biopsy: Metastatic carcinoma, consistent with breast primary.",
            "2020-05-01",
            "liver",
        ),
    ],
)
def test_distant_metastasis(patient, text, date, sites):
    row = patient(("2020-05-01", text))
    assert (row["distant_metastasis"], row["distant_metastasis_date"], row["metastasis_sites"] or "") == (
        1,
        date,
        sites,
    )


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Biopsy confirms a chest wall recurrence.", "2020-05-01"),
        ("She has recurrent breast cancer.", "2020-05-01"),
        ("Her cancer recurred in January 2020.", "2020-01"),
        ("Lumpectomy in 2019, with local recurrence two months ago.", "2020-03"),
        ("Recurrence of her breast cancer, first diagnosed in 2019.", "2020-05-01"),
        ("She has a recurrence of the breast cancer that was treated in 2019.", "2020-05-01"),
    ],
)
def test_recurrence(patient, text, date):
    assert patient(("2020-01-01", "No recurrence."), ("2020-05-01", text))["recurrence_date"] == date


def test_text_copied_forward_counts_at_its_first_date(patient):
    text = "Local recurrence was found last year. She started letrozole today."
    row = patient(("2021-02-01", text), ("2020-11-01", text), ("2022-03-01", text))
    assert (row["recurrence_date"], row["treatments"]) == ("2019", "letrozole (2020-11-01)")


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (
            "She underwent left mastectomy on 3/5/2019, followed by radiation.",
            "left mastectomy (2019-03-05); radiation therapy (by 2020-05-01)",
        ),
        ("In June 2019 she began Taxol and Herceptin.", "paclitaxel (2019-06); trastuzumab (2019-06)"),
        ("She will start tamoxifen. We recommend radiation. She declined chemotherapy.", ""),
        ("Start fulvestrant next week.", ""),
        ("She completed docetaxel in August 2019.", "docetaxel (by 2019-08)"),
        ("05/2019 - 11/2019: Adjuvant FOLFOX", "FOLFOX (2019-05)"),
        ("Mastectomy is scheduled for 6/1/2020.", ""),
        ("Her mother had a mastectomy. She takes lisinopril.\nALLERGIES: paclitaxel", ""),
        ("PLAN: Continue anastrozole.", "anastrozole (by 2020-05-01)"),
    ],
)
def test_treatments(patient, text, right):
    assert (patient(("2020-05-01", text))["treatments"] or "") == right


COLECTOMY = ("2016-04-12", "FINAL DIAGNOSIS:\nSigmoid colon, colectomy: Adenocarcinoma, pT3 N0. Margins negative.")
MASTECTOMY = ("2015-06-03", "FINAL DIAGNOSIS:\nLeft breast, mastectomy: Invasive ductal carcinoma, pT2 N0.")
PROSTATECTOMY = ("2016-02-09", "FINAL DIAGNOSIS:\nProstate, radical prostatectomy: Adenocarcinoma, Gleason 4+3=7.")
LIVER = ("2019-05-20", "FINAL DIAGNOSIS:\nLiver, biopsy: metastatic adenocarcinoma, consistent with colorectal primary")


def cells(row, columns):
    return tuple(row[column] for column in columns.split())


def entries(tables, entry_type, columns="detail date"):
    return [cells(row, columns) for row in tables["events.csv"] if row["type"] == entry_type]


@pytest.mark.parametrize(
    "text",
    [
        "We recommend adjuvant gemcitabine, to try to reduce the likelihood of recurrence.",
        "Most relapses occur in the first 2 years.",
        "CONSENT: The risks include bleeding, infection, recurrence of the cancer and death.",
        "INDICATION: staging for bone mets.\nIMPRESSION: No osseous metastatic disease.",
        "The liver was inspected for metastatic disease and none was seen.",
    ],
)
def test_risks_and_questions_are_no_events(patient, text):
    assert cells(patient(("2020-05-01", text)), "recurrence distant_metastasis death") == (0, 0, 0)


@pytest.mark.parametrize(
    ("first", "later", "kind"),
    [
        (COLECTOMY, LIVER[1], "distant"),
        (MASTECTOMY, "FINAL DIAGNOSIS:\nLeft chest wall, mastectomy scar, biopsy: invasive ductal carcinoma", "local"),
        (PROSTATECTOMY, "PSA 0.31, now meets criteria for BCR.", "biochemical"),
    ],
)
def test_a_recurrence_needs_no_word(summarize, first, later, kind):
    [row] = summarize(first, ("2019-05-20", later))["patients.csv"]
    assert cells(row, "recurrence recurrence_type recurrence_date never_disease_free") == (1, kind, "2019-05-20", 0)


def test_metastasis_from_the_start_is_no_recurrence(summarize):
    [row] = summarize(
        (
            "2020-01-10",
            "Newly diagnosed stage IV lung adenocarcinoma with liver metastases. Started osimertinib today.",
        ),
        ("2021-03-02", "CT shows progression of the liver metastases."),
    )["patients.csv"]
    assert cells(row, "recurrence never_disease_free progression progression_date") == (0, 1, 1, "2021-03-02")


def test_malignant_pleural_fluid_is_distant(summarize):
    text = "FINAL DIAGNOSIS:\nPleural fluid: metastatic adenocarcinoma consistent with lung origin"
    assert summarize(("2020-05-01", text))["patients.csv"][0]["metastasis_sites"] == "pleura"


def test_the_dates_of_a_recurrence(summarize):
    [row] = summarize(
        COLECTOMY,
        ("2018-10-02", "Colon cancer follow-up. She has no evidence of disease."),
        ("2019-04-30", "CT ABDOMEN\nIMPRESSION: New liver lesion, suspicious for metastasis."),
        LIVER,
    )["patients.csv"]
    dates = "last_disease_free_date recurrence_first_suspected recurrence_date recurrence_date_is_bound"
    assert cells(row, dates) == ("2018-10-02", "2019-04-30", "2019-05-20", 0)


def test_a_stale_all_clear_does_not_outvote_a_biopsy(summarize):
    stale = "Colon cancer, s/p colectomy. She has no evidence of disease."
    tables = summarize(COLECTOMY, ("2018-10-02", stale), LIVER, ("2019-06-01", stale), ("2019-07-01", stale))
    assert cells(tables["patients.csv"][0], "recurrence last_disease_free_date") == (1, "2018-10-02")
    assert entries(tables, "disease_free", "date") == [("2018-10-02",)]


def test_one_stray_mention_does_not_outvote_a_record(summarize):
    visits = [
        (f"{year}-09-01", f"Colon cancer, year {year - 2016}. No evidence of recurrence.") for year in range(2017, 2022)
    ]
    [row] = summarize(COLECTOMY, ("2017-02-01", "Knee pain. Metastatic colon cancer."), *visits)["patients.csv"]
    assert cells(row, "distant_metastasis recurrence too_little_follow_up") == (0, 0, 0)


def test_a_short_record_is_too_little_follow_up(summarize):
    [row] = summarize(COLECTOMY, ("2016-05-10", "Colon cancer. The wound has healed."))["patients.csv"]
    assert cells(row, "recurrence too_little_follow_up") == (0, 1)


def test_each_site_and_each_recurrence_has_its_date(summarize):
    tables = summarize(
        MASTECTOMY,
        ("2017-03-01", "Biopsy confirmed a chest wall recurrence in February 2017. It was excised."),
        ("2018-06-01", "Breast cancer. She has no evidence of disease."),
        ("2020-04-01", "Second recurrence in March 2020, with bone metastases. The brain is normal."),
        ("2023-08-15", "MRI shows new brain metastases. Known bone metastases."),
    )
    assert [(site, date[:4]) for site, date in entries(tables, "metastasis")] == [("bone", "2020"), ("brain", "2023")]
    assert entries(tables, "recurrence") == [("local", "2017-02"), ("distant", "2020-03")]


def test_each_line_of_a_history_has_its_own_dates(summarize):
    history = "Lung cancer.\n4/2/2019 - 7/5/2020 erlotinib\n7/6/2020 - 1/24/2022 osimertinib\n2/1/2022 Radiation"
    tables = summarize(("2022-06-01", history))
    assert [cells(row, "line drugs start_date end_date") for row in tables["therapies.csv"]] == [
        (1, "erlotinib", "2019-04-02", "2020-07-05"),
        (2, "osimertinib", "2020-07-06", "2022-01-24"),
    ]
    assert entries(tables, "radiation", "date") == [("2022-02-01",)]


def test_a_regimen_is_spelt_out(summarize):
    [row] = summarize(("2022-06-01", "Breast cancer. TCHP x6 5/17/21-8/30/21"))["therapies.csv"]
    assert set(row["drugs"].split("; ")) == {"docetaxel", "carboplatin", "trastuzumab", "pertuzumab"}
    assert cells(row, "regimen start_date end_date") == ("TCHP", "2021-05-17", "2021-08-30")


@pytest.mark.parametrize(
    "text", ["DLBCL, IPI 3.", "Colon cancer. Cetuximab is not an option.", "Breast cancer. RA on methotrexate."]
)
def test_no_therapy(summarize, text):
    assert summarize(("2020-05-01", text))["therapies.csv"] == []


def test_radiation_by_its_short_name(summarize):
    tables = summarize(("2020-05-01", "Breast cancer. Whole breast RT 4/2014-5/2014"))
    assert entries(tables, "radiation", "date") == [("2014-04",)]


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("Erlotinib was stopped because of disease progression, and she started docetaxel.", "progression"),
        ("Erlotinib was discontinued because of a severe rash, and she started gefitinib.", "toxicity"),
        ("Erlotinib was switched to osimertinib because of a T790M mutation.", "molecular"),
        ("Erlotinib caused a rash. Based on the Guardant result, she stopped erlotinib.", "molecular"),
        ("She completed two years of adjuvant erlotinib.", "completed"),
        ("She continues erlotinib.", None),
    ],
)
def test_why_a_course_ended(summarize, ending, reason):
    tables = summarize(("2018-01-05", "Lung adenocarcinoma. She started erlotinib today."), ("2020-02-01", ending))
    assert cells(tables["therapies.csv"][0], "drugs start_date end_reason") == ("erlotinib", "2018-01-05", reason)
    assert tables["patients.csv"][0]["treatment_change"] == (reason in ("progression", "toxicity", "molecular"))


def test_neoadjuvant_treatment_comes_before_the_operation(summarize):
    history = "Breast cancer, s/p left mastectomy on 3/5/2019. She had received neoadjuvant paclitaxel."
    tables = summarize(("2020-05-01", history))
    assert [cells(row, "type date date_is_bound") for row in tables["events.csv"]][1:] == [
        ("drug", "2019-03-05", 1),
        ("surgery", "2019-03-05", 0),
    ]


def test_two_dates_for_one_operation_are_a_conflict(summarize):
    tables = summarize(
        ("2019-06-01", "Breast cancer. She underwent left mastectomy on 3/5/2019."),
        ("2020-06-01", "Breast cancer, s/p left mastectomy 5/3/2019."),
        ("2021-06-01", "She had a left modified radical mastectomy on 5/3/2019."),
    )
    assert entries(tables, "surgery", "date conflicts") == [("2019-05-03", "date: 2019-05-03 vs 2019-03-05")]


def test_death(patient):
    assert cells(patient(("2021-03-09", "She died on 3/4/2021.")), "death death_date") == (1, "2021-03-04")


def test_a_specimen_is_dated_by_its_collection(summarize):
    [row] = summarize(COLECTOMY, ("2020-03-30", f"Collected: 01/21/2020\n{LIVER[1]}"))["patients.csv"]
    assert row["recurrence_date"] == "2020-01-21"


def test_the_course_has_evidence_for_every_cell(summarize):
    treated = ("2019-12-01", "FOLFOX was started on 6/10/2019, and stopped on 10/1/2019 for neuropathy.")
    tables = summarize(COLECTOMY, ("2018-10-02", "She has no evidence of disease."), LIVER, treated)
    backed = {(row["table"], row["column"]) for row in tables["evidence.csv"] if row["text"] in row["sentence"]}
    course = "recurrence recurrence_date recurrence_type recurrence_first_suspected last_disease_free_date"
    course += " distant_metastasis distant_metastasis_date metastasis_sites treatments treatment_change"
    assert backed >= {("patients", column) for column in course.split()}
    assert backed >= {("therapies", column) for column in ("drugs", "regimen", "start_date", "end_date", "end_reason")}
    numbers = {row["row"] for row in tables["evidence.csv"] if row["table"] == "events"}
    assert numbers == {row["event"] for row in tables["events.csv"]}


def test_an_earlier_cancers_operation_makes_no_recurrence_of_a_new_one(summarize):
    lung = "Newly diagnosed stage IV lung adenocarcinoma with brain metastases. History of prostate cancer."
    [row] = summarize(PROSTATECTOMY, ("2021-03-01", lung))["patients.csv"]
    assert cells(row, "tumors distant_metastasis recurrence") == (2, 1, 0)


def test_each_visit_that_finds_no_cancer_counts_though_its_words_are_the_same(summarize):
    visits = [(f"{year}-09-01", "No evidence of recurrence.") for year in (2017, 2018, 2019)]
    assert summarize(COLECTOMY, *visits)["patients.csv"][0]["last_disease_free_date"] == "2019-09-01"


def test_a_drug_that_is_stopped_at_a_recurrence_ended_for_it(summarize):
    begun = ("2016-01-05", "Breast cancer. She started anastrozole today.")
    visit = ("2021-07-08", "ASSESSMENT:\nRecurrent breast cancer in the liver.\n\nPLAN:\n1. Stop anastrozole.")
    [row] = summarize(MASTECTOMY, begun, visit)["therapies.csv"]
    assert cells(row, "end_date end_date_is_bound end_reason") == ("2021-07-08", 1, "progression")
