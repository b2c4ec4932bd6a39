"""Treatments, recurrence and distant metastasis."""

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
        ("Breast cancer metastatic to axillary nodes and the lung.", "2020-05-01", "lung"),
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
        (
            "She received carboplatin in 2019 and started Keytruda in January 2020.",
            "carboplatin (2019); pembrolizumab (2020-01)",
        ),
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
