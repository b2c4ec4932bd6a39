"""DeepPhe's eight invented patients, against a model's reading of all their notes.

The notes contradict each other in places. A fact is listed where they leave no doubt.
"""

import pytest

import ocpipe

COLUMNS = "site laterality histology first_date grade size_mm pT pN stage nodes_positive nodes_examined er pr her2"
IDC, ILC = "invasive_ductal_carcinoma", "invasive_lobular_carcinoma"
# "-" is a fact that the notes do not give, and "?" one that they leave in doubt.
TUMOURS = {
    "fake_patient1": [
        f"breast right {IDC} 2010-01-23 3 13 pT1 pN2 IIA 2 10 negative negative negative",
        f"breast left {ILC} 2011-02-03 1 3 pT1a pN0 IA 0 3 positive positive negative",
    ],
    "fake_patient2": [f"breast left {IDC} 2009-11-30 3 ? pT3 pN2 IIIA 2 8 positive positive negative"],
    "fake_patient3": [
        f"breast right {IDC} 2010-01-03 - 21 pT2 pN1 II 13 20 positive positive negative",
        "breast left adenocarcinoma 2001 - - - - IIB - - - - -",
    ],
    "fake_patient4": [
        f"breast right {IDC} ? 2 15 pT3 pN2 IIIB 0 10 positive positive positive",
        f"breast left {ILC} ? 2 10 - - - - - ? ? ?",
        "ovary left carcinoma 2002-07 - - - - - - - - - -",
    ],
    "fake_patient5": [f"breast left {IDC} 2009-05-05 2 ? pT3 pN2 IIIA 2 6 positive positive negative"],
    "fake_patient6": [
        f"breast left {IDC} 2010-08-18 2 ? pT1 pN1 IIA 0 24 positive negative positive",
        "breast right ductal_carcinoma_in_situ 1999-01 - - pTis - 0 - - positive positive -",
    ],
    "fake_patient7": [
        f"breast left {IDC} ? 3 18 pT1 pN1mi IB 1 14 positive positive negative",
        "bone_marrow - chronic_lymphocytic_leukemia 2002-05 - - - - - - - - - -",
    ],
    "patientX": [f"breast left {IDC} 2010-01-30 3 13 pT1c pN1a IIA 2 10 negative negative negative"],
}
DISTANT_METASTASIS = {"fake_patient2": "2010-08", "fake_patient3": "2010-06", "fake_patient5": "2010-02"}
DRUGS = {
    "fake_patient1": "doxorubicin carboplatin paclitaxel tamoxifen",
    "fake_patient2": "doxorubicin cyclophosphamide docetaxel",
    "fake_patient3": "doxorubicin paclitaxel",
    "fake_patient4": "doxorubicin cyclophosphamide docetaxel paclitaxel carboplatin tamoxifen",
    "fake_patient5": "doxorubicin cyclophosphamide docetaxel tamoxifen",
    "fake_patient6": "docetaxel carboplatin trastuzumab tamoxifen",
    "fake_patient7": "anastrozole alemtuzumab",
    "patientX": "paclitaxel",
}


@pytest.mark.parametrize("name", TUMOURS)
def test_patient(annotate, shared, name):
    notes = [path.read_bytes().decode() for path in (shared / "corpora" / "deepphe" / name).glob("*.txt")]
    [patient] = ocpipe.summarize(annotate(*notes))
    assert len(patient.tumours) == len(TUMOURS[name])
    for tumour, reading in zip(patient.tumours, TUMOURS[name], strict=True):
        right = {column: word for column, word in zip(COLUMNS.split(), reading.split(), strict=True) if word != "?"}
        ours = {column: str(cell.value).replace(" ", "_") for column, cell in tumour.cells.items()}
        assert {column: ours.get(column, "-") for column in right} == right
    assert str(patient.value("distant_metastasis_date"))[:7] == str(DISTANT_METASTASIS.get(name))
    drugs = {drug for listed in DRUGS.values() for drug in listed.split()} | {"bevacizumab"}
    assert {drug for therapy in patient.therapies for drug in therapy.drugs} & drugs == set(DRUGS[name].split())
