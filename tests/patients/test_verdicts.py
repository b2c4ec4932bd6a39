"""Verdicts: their file, what they change, and how they outlive new notes."""

import csv
import json
import random

import pytest

import ocpipe
from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.patients.summary import Request, summarize_run
from ocpipe.patients.verdicts.columns import CHOICES, DATES, PATIENT_COLUMNS, TUMOUR_COLUMNS, spelt
from ocpipe.patients.verdicts.reading import read_verdicts
from ocpipe.patients.verdicts.settling import DETAILS, settle
from ocpipe.patients.verdicts.verdict import Verdict
from ocpipe.pipeline.errors import OcpipeError
from tests.conftest import ROOT
from tests.patients.test_summary import read, store

HEADER = "patient_id,site,laterality,column,value,reviewer"
BREAST = ("2018-04-02", "FINAL DIAGNOSIS:\nLeft breast, lumpectomy: invasive ductal carcinoma, grade 2. ER positive.")
COLON = ("2019-05-06", "FINAL DIAGNOSIS:\nSigmoid colon, resection: adenocarcinoma, pT3 pN0.")
RECURRED = ("2021-06-22", "IMPRESSION: Recurrent breast cancer with new liver metastases, confirmed by biopsy.")


def typed(folder, *rows, header=HEADER, name="typed.csv"):
    (folder / name).write_text("\n".join((header, *rows)) + "\n", encoding="utf-8")
    return folder / name


def cells(row, *columns):
    return tuple(row[column] for column in columns)


@pytest.fixture(scope="module")
def chart(annotate):
    return annotate(BREAST, COLON, RECURRED)


@pytest.fixture
def judged(chart, tmp_path):
    """Takes verdicts on the chart, each without the patient's id, and gives the summary."""

    def run(*rows):
        summary = ocpipe.summarize(chart, verdicts=typed(tmp_path, *(f"p,{row}" for row in rows)))
        assert summary[0].value("error") is None
        return summary

    return run


@pytest.fixture
def summarized(tmp_path):
    """Summarizes records into one folder, and gives the rows of a table by its name."""

    def run(records, *files, formats=("csv",), folder="out"):
        summarize_run(store(records, tmp_path / "run"), tmp_path / folder, Request(formats=formats), 1, files)
        return lambda name: read(tmp_path / folder / f"{name}.csv")

    return run


def tumour(summary, site):
    return next(row for row in summary.table("tumors") if row["site"] == site)


def entries(summary, *types):
    return [cells(row, "type", "detail", "date") for row in summary.table("events") if row["type"] in types]


def statuses(summary):
    return [outcome.status for outcome in summary.verdicts]


def test_a_correction_wins_and_keeps_the_machines_value(judged):
    summary = judged("Breast,L,ER,Negative,Ann", "breast,left,grade,G2,Ann", "colon,,pT,none,Ann")
    assert cells(tumour(summary, "breast"), "er", "grade", "overruled") == ("negative", "2", "er: was positive")
    assert cells(tumour(summary, "colon"), "pT", "overruled") == (None, "pT: was pT3")
    evidence = [cells(row, "role", "value") for row in summary.table("evidence") if row["column"] == "er"]
    assert evidence == [("given", "negative"), ("overruled", "positive")]
    assert statuses(summary) == ["corrected", "confirmed", "corrected"]


def test_codes_and_the_timeline_follow_a_tumours_cells(judged):
    summary = judged(
        "breast,left,site,stomach,Ann", "breast,left,histology,MALT lymphoma,Ann", "stomach,,first_date,2020,Ann"
    )
    row = tumour(summary, "stomach")
    alone = ocpipe.pipeline.lexicon.organ_named("stomach").site.code
    assert cells(row, "laterality", "site_code", "first_date_basis") == (None, alone, "reviewer")
    assert row["histology_code"] not in (None, tumour(judged(), "breast")["histology_code"])
    assert entries(summary, "diagnosis")[-1] == ("diagnosis", f"stomach: {row['histology']}", "2020")


def test_a_tumour_is_removed_and_another_added(judged):
    summary = judged("colon,,tumor,none,Ann", "kidney,right,tumor,add,Ann", "kidney,right,stage,stage 1,Ann")
    rows = [cells(row, "tumor", "site", "laterality") for row in summary.table("tumors")]
    assert rows == [(1, "breast", "left"), (2, "kidney", "right")]
    assert tumour(summary, "kidney")["stage"] == "I"
    assert [detail.partition(":")[0] for _, detail, _ in entries(summary, "diagnosis")] == [
        "left breast",
        "right kidney",
    ]
    assert {row["tumor"] for row in summary.table("events")} <= {1, 2, None}


def test_a_patient_without_a_tumour_has_no_recurrence(judged):
    assert judged().table("patients")[0]["recurrence"] == 1
    summary = judged("colon,,tumor,none,Ann", "breast,left,tumor,none,Ann")
    assert cells(summary.table("patients")[0], "tumors", "recurrence", "distant_metastasis") == (0, 0, 0)
    assert entries(summary, "diagnosis", "recurrence", "metastasis") == []


def test_a_date_that_a_reviewer_gave_holds_its_flag(judged):
    summary = judged("colon,,tumor,none,Ann", "breast,left,tumor,none,Ann", ",,recurrence_date,2021,Ann")
    assert cells(summary.table("patients")[0], "recurrence", "recurrence_date") == (1, "2021")


def test_a_flag_and_its_details_follow_each_other(judged):
    summary = judged(",,recurrence,no,Ann", ",,death_date,March 2022,Ann", ",,metastasis_sites,Bone,Ann")
    row = summary.table("patients")[0]
    assert cells(row, "recurrence", "recurrence_date", "recurrence_type", "recurrence_confidence") == (0, None, None, 1)
    assert cells(row, "death", "death_date", "death_date_is_bound") == (1, "2022-03", 0)
    expected = [("metastasis", "bone", row["distant_metastasis_date"]), ("death", None, "2022-03")]
    assert entries(summary, "recurrence", "metastasis", "death") == expected


def test_a_corrected_date_moves_its_entry(judged):
    summary = judged(",,recurrence_date,2019-01-15,Ann")
    dates = [date for _, _, date in entries(summary, "diagnosis", "recurrence")]
    assert dates == ["2018-04-02", "2019-01-15", "2019-05-06"]


def test_what_cannot_be_applied_is_listed(judged):
    summary = judged(
        *("breast,left,er,negative,Ann", "breast,left,er,equivocal,Bo", "breast,right,grade,3,Ann"),
        *(",,recurrence,0,Ann", ",,recurrence_date,2020,Bo", "colon,,tumor,none,Ann", "colon,,grade,1,Bo"),
    )
    assert statuses(summary) == ["disputed", "disputed", "unmatched", "corrected", "disputed", "corrected", "disputed"]
    row = tumour(summary, "breast")
    assert cells(row, "er", "grade", "conflicts") == ("positive", "2", "er: positive vs negative vs equivocal")


def test_a_reviewers_later_word_wins(judged):
    summary = judged(
        "breast,left,er,negative,Ann", "breast,,er,equivocal,ann", ",,death,1,Ann", ",,death,withdrawn,Ann"
    )
    assert (tumour(summary, "breast")["er"], summary[0].value("death")) == ("equivocal", 0)
    assert statuses(summary) == ["replaced", "corrected", "replaced", "replaced"]


def test_verdicts_outlive_new_notes_and_a_contradiction_is_listed(chart, summarized, tmp_path):
    given = typed(
        tmp_path, "p,,,recurrence,0,Ann", "p,breast,left,grade,3,Ann", "p,,,reviewed,1,Ann", "q,,,death,1,Ann"
    )
    table = summarized(chart[:2], given)
    assert [row["status"] for row in table("verdict_status")] == ["unmatched", "confirmed", "corrected", "confirmed"]
    for files in ((), (given,)):
        table = summarized(chart, *files)
        assert cells(table("patients")[0], "recurrence", "reviewed_by", "notes_since_review") == ("0", "Ann", "1")
        listed = [cells(row, "status", "note_id") for row in table("verdict_status")]
        assert listed == [("unmatched", ""), ("contradicted", "p-2"), ("corrected", ""), ("confirmed", "")]
    elsewhere = summarized(chart, tmp_path / "out" / "verdict_status.csv", folder="other")
    assert elsewhere("patients") == table("patients")


def test_a_typed_verdict_is_about_the_summary_that_its_reviewer_had(chart, summarized, tmp_path):
    summarized(chart[:2])
    assert summarized(chart, typed(tmp_path, "p,,,recurrence,0,Ann"))("verdict_status")[0]["status"] == "contradicted"


def test_an_old_file_undoes_no_newer_verdict_but_an_edited_one_does(chart, summarized, tmp_path):
    def death_after(name, value):
        return summarized(chart, typed(tmp_path, f"p,,,death_date,{value},Ann", name=name))("patients")[0]["death_date"]

    given = [("a.csv", 2022), ("a.csv", 2023), ("a.csv", 2022), ("b.csv", 2024), ("a.csv", 2022)]
    assert [death_after(*each) for each in given] == ["2022", "2023", "2022", "2024", "2024"]


def test_fhir_has_the_verdicts(chart, summarized, tmp_path):
    given = typed(tmp_path, "p,breast,left,er,negative,Ann", "p,colon,,tumor,none,Ann", "p,,,distant_metastasis,0,Ann")
    summarized(chart, given, formats=("csv", "fhir"))
    conditions, observations = (
        list(map(json.loads, (tmp_path / "out" / "fhir" / f"{name}.ndjson").read_text().splitlines()))
        for name in ("Condition", "Observation")
    )
    assert [each["bodySite"][0]["text"] for each in conditions] == ["left breast"]
    er = next(each for each in observations if each["code"]["text"] == "ER")
    assert er["valueCodeableConcept"]["text"] == "negative"
    assert "corrected by Ann (the notes gave positive)" in er["note"][0]["text"]


def test_forget_removes_a_patients_verdicts_and_keeps_the_others(ocpipe_command, tmp_path):
    sample, run = ROOT / "corpora" / "sample", tmp_path / "run"
    given = typed(tmp_path, "patient1,,,death,1,Ann", "patient2,,,death,1,Ann")
    ocpipe_command("process", sample, "--metadata", sample.with_suffix(".csv"), "-o", run, "--workers", 1)
    ocpipe_command("summarize", run, "--verdicts", given)
    ocpipe_command("worklist", run, "-o", tmp_path / "worklist.csv")
    assert ocpipe_command("evaluate", "patients", run).returncode == 0
    assert ocpipe_command("forget", run, "--patient", "patient1").returncode == 0
    assert "has forgotten their patient: 1" in ocpipe_command("summarize", run, "--verdicts", given).stderr
    assert [path for path in run.rglob("*") if path.is_file() and b"patient1" in path.read_bytes()] == []
    assert [row["death"] for row in read(run / "patients.csv")] == ["1", "0", "0"]


def test_the_memory_of_format_1_opens(chart, summarized, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / ".verdicts.jsonl").write_text(
        '{"format_version":1,"patient_id":"p","tumour":["breast","left",""],"column":"er","value":"negative",'
        '"reviewer":"Ann","comment":"","time":"","seen":"","place":"a.csv, line 2"}\n'
    )
    assert "er: was positive" in [row["overruled"] for row in summarized(chart)("tumors")]


def random_verdicts(chance, patient_id, tumours):
    """Rows of a verdict file, each a sound one, that together may well contradict each other."""
    values = {
        **CHOICES,
        **dict.fromkeys(DATES, ("2017", "2020-02-03", "2023-05", "none")),
        "tumor": ("none", "present"),
        "reviewed": ("1",),
        "site": ("lung", "skin", "none"),
        "pM": ("M1", "M0"),
        "histology": ("melanoma", "odd", "none"),
        "metastasis_sites": ("bone", "liver; brain", "none"),
    }
    for column in chance.choices([*values, *["tumor", "site"] * 3], k=chance.randint(1, 12)):
        value = chance.choice((*values[column], *values[column], "withdrawn"))
        yield ",".join(
            (patient_id, chance.choice((*tumours, "kidney,right", ",")), column, value, chance.choice("AAB"))
        )


def assert_consistent(patient):
    assert patient.value("error") is None
    assert [each.number for each in patient.tumours] == list(range(1, patient.value("tumors") + 1))
    assert {each.tumour for each in (*patient.timeline, *patient.therapies)} <= {*patient.tumours, None}
    for flag, details in DETAILS.items():
        own = [each for each in patient.timeline if each.type == flag.removeprefix("distant_")]
        assert bool(own) == bool(patient.value(flag))
        assert patient.value(flag) or not any(map(patient.value, details))
        if date := patient.value(details[0]):
            assert not patient.cells[details[0]].is_overruled or date in [each.when.date for each in own if each.when]


def test_any_verdicts_leave_a_consistent_summary_and_are_all_listed(chart, tmp_path):
    chance = random.Random(2)
    rows = [row for number in range(60) for row in random_verdicts(chance, f"p{number}", ("breast,left", "colon,"))]
    records = [record | {"patient_id": f"p{number}"} for number in range(60) for record in chart]
    summary = ocpipe.summarize(records, verdicts=typed(tmp_path, *rows))
    assert len(summary.verdicts) == len({each[:5] for each in read_verdicts(tmp_path / "typed.csv")})
    for patient in summary:
        assert_consistent(patient)


def ruled(tumours, *verdicts, seen=None):
    """The index of each tumour that gets a ruling, for verdicts of a name, a column and a value."""
    seen = Snapshot({}, seen).to_json() if seen else ""
    given = [Verdict("p", TumourName(*name), column, value, "Ann", seen=seen) for name, column, value in verdicts]
    return [owner for owner, rulings in settle(given, Snapshot({}, tumours)).rulings.items() if rulings]


LEFT, RIGHT, NO_SIDE = ({"site": "breast"} | side for side in ({"laterality": "left"}, {"laterality": "right"}, {}))
MELANOMA, BASAL = ({"site": "skin", "histology": name} for name in ("melanoma", "basal cell carcinoma"))


def test_a_verdict_finds_its_tumour_in_a_later_summary():
    grade = ("grade", "3")
    assert ruled([RIGHT, LEFT], (("breast", "left"), *grade), seen=[LEFT]) == [1]
    assert ruled([LEFT], (("breast", ""), *grade), seen=[NO_SIDE]) == [0]
    assert ruled([RIGHT], (("breast", "left"), "laterality", "right"), seen=[LEFT]) == [0]
    assert ruled([BASAL, MELANOMA], (("skin", ""), *grade), seen=[MELANOMA]) == [1]
    assert ruled([BASAL, MELANOMA], (("skin", "", "melanoma"), *grade)) == [1]
    assert ruled([LEFT, RIGHT], (("breast", "right"), "tumor", "present"), seen=[LEFT]) == [1]


def test_a_verdict_never_passes_to_another_tumour():
    removal = ("tumor", "")
    assert ruled([LEFT], (("breast", ""), *removal), seen=[LEFT, NO_SIDE]) == []
    assert ruled([MELANOMA], (("skin", "", "basal cell carcinoma"), *removal)) == []
    assert ruled([LEFT, RIGHT], (("breast", ""), *removal)) == []
    assert ruled([RIGHT], (("breast", "left"), *removal)) == []


def test_bad_rows_get_their_line_and_cause(tmp_path):
    rows = {
        "p,breast,left,her-3,positive,Ann": "there is no column 'her-3'. Did you mean 'her2'?",
        "p,breast,left,er,maybe,Ann": "must be positive, negative or equivocal",
        "p,breast,top,er,positive,Ann": "laterality must be",
        "p,brest,left,er,positive,Ann": "Did you mean 'breast'?",
        "p,breast,left,size_mm,2.4 cm,Ann": "a number in mm",
        "p,,,recurrence_date,2021-02-30,Ann": "a date such as",
        "p,,,tumors,3,Ann": "follows from other cells",
        ",,,death,1,Ann": "no patient_id",
        "p,,,death,,": "neither a value nor a reviewer",
    }
    with pytest.raises(OcpipeError) as refusal:
        read_verdicts(typed(tmp_path, *rows))
    lines = str(refusal.value).splitlines()[1:]
    for number, (line, cause) in enumerate(zip(lines, rows.values(), strict=True), 2):
        assert f"line {number}: " in line
        assert cause in line


def test_a_later_format_and_open_dates_are_refused(tmp_path):
    with pytest.raises(OcpipeError, match="format version 2"):
        read_verdicts(typed(tmp_path, "p,,,death,1,Ann,2", header=f"{HEADER},format_version"))
    path = typed(tmp_path, "p,,,death_date,03/04/2021,Ann")
    with pytest.raises(OcpipeError, match="ambiguous"):
        read_verdicts(path)
    assert read_verdicts(path, "dmy")[0].value == "2021-04-03"


def test_a_spreadsheets_file_reads_as_a_clean_one(tmp_path):
    clean = typed(tmp_path, "-7,breast,left,size_mm,2.5,Ann", "=a,,,death_date,2021-03-24,Ann")
    with (tmp_path / "saved.csv").open("w", encoding="utf-16", newline="") as file:
        rows = ["Review"], [], HEADER.title().split(","), ["-7", "Breast ", "L", "Size mm", "2,5", "Ann"], [""] * 6
        csv.writer(file, delimiter=";").writerows((*rows, ["'=a", "", "", "Death Date", "24.03.2021", "Ann"]))
    assert [each[:5] for each in read_verdicts(tmp_path / "saved.csv")] == [each[:5] for each in read_verdicts(clean)]


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        *(("pT", "t1c", "pT1c"), ("pT", "yT2", "ypT2"), ("pT", "Tis", "pTis"), ("cN", "2", "cN2"), ("pN", "NX", "")),
        *(("stage", "Stage 2a", "IIA"), ("stage", "iiic1", "IIIC1"), ("stage", "IV", "IV"), ("grade", "III", "3")),
        *(("grade", "4 + 3", "Gleason 4+3=7"), ("ki67", "<10 %", "<10"), ("nodes_positive", "3.0", "3")),
        *(
            ("site", "Sigmoid colon", "colon"),
            ("histology", "IDC", "invasive ductal carcinoma"),
            ("death", "TRUE", "1"),
        ),
    ],
)
def test_spellings(column, text, value):
    assert spelt(column, text) == value


def test_any_text_is_refused_or_gets_a_spelling_that_stays():
    chance = random.Random(1)
    pieces = [*"pycTNMIVx01234 +=.,;<%-()a", "is", "stage ", "mm", "Gleason ", "yes", "left", "é"]
    for column in sorted({*PATIENT_COLUMNS, *TUMOUR_COLUMNS}.difference(DATES)):
        for _ in range(300):
            try:
                value = spelt(column, "".join(chance.choices(pieces, k=chance.randint(1, 4))))
            except ValueError:
                continue
            assert spelt(column, value) == value
