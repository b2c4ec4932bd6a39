"""The front page, held against the tables."""

import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from tests.patients.pages.made_up import patient_with, random_patient, write
from tests.patients.pages.user import rows_of

HOSTILE = '=1+1</script><img src=x onerror="alert(1)">, é'
IN_QUOTES = HOSTILE.replace('"', '""')
ALL_CHOSEN = "chosen.map(([row]) => cell('patient_id', row))"


@pytest.fixture(scope="module")
def front(tmp_path_factory):
    patients = [random_patient(f"id{number:03}") for number in range(400)]
    odd = patient_with({"site": "skin", "histology": "@SUM(1)", "own_score": 7}, patient_id=HOSTILE, notes=1)
    return write([*patients, odd], tmp_path_factory.mktemp("cohort"))


@pytest.fixture(scope="module")
def rows(front):
    """tumors.csv joined to patients.csv, with a row for a patient who has no tumour too."""
    patients, tumours = (rows_of(front.parent.parent / f"{name}.csv") for name in ("patients", "tumors"))
    joined = []
    for patient in patients:
        own = [tumour for tumour in tumours if tumour["patient_id"] == patient["patient_id"]]
        joined += [tumour | patient for tumour in own or [dict.fromkeys(tumours[0], "")]]
    return joined


def ids(rows, holds=bool):
    return list(dict.fromkeys(row["patient_id"].removeprefix("'") for row in rows if holds(row)))


def add_filter(user, column, operator, value=None):
    user.enter("#column", column)
    user.enter("#operator", operator)
    if value:
        user.enter("#value", value)
    user.click("#filter button")


SEARCHES = {
    "HER2 positive": lambda row: row["her2"] == "positive",
    '"her-2 positive"': lambda row: row["her2"] == "positive",
    "HER2-positive": lambda row: row["her2"] == "positive",
    "ER negative": lambda row: row["er"] == "negative",
    "breast ER- HER2+": lambda row: (row["site"], row["er"], row["her2"]) == ("breast", "negative", "positive"),
    "ER+/PR-": lambda row: (row["er"], row["pr"]) == ("positive", "negative"),
    "ER/PR positive": lambda row: row["er"] == row["pr"] == "positive",
    "triple-negative": lambda row: row["er"] == row["pr"] == row["her2"] == "negative",
    "HER2": lambda row: row["her2"],
    "stage I": lambda row: row["stage"] in ("I", "IA2"),
    "Stage 2": lambda row: row["stage"] in ("II", "IIA", "IIB"),
    "stage IIA": lambda row: row["stage"] == "IIA",
    "left lung cancer": lambda row: (row["laterality"], row["site"]) == ("left", "lung"),
    "bile duct": lambda row: row["site"] == "bile duct",
    "liver": lambda row: row["site"] == "liver",
    "lung metastases": lambda row: "lung" in row["metastasis_sites"],
    "metastatic breast cancer": lambda row: row["distant_metastasis"] == "1" and row["site"] == "breast",
    "breast recurrence": lambda row: row["site"] == "breast" and row["recurrence"] == "1",
    "no recurrence": lambda row: row["recurrence"] == "0",
    "recurrence, no metastasis": lambda row: (row["recurrence"], row["distant_metastasis"]) == ("1", "0"),
    "local recurrence": lambda row: row["recurrence_type"] == "local",
    "positive margins": lambda row: row["margins"] == "positive",
    "high-grade": lambda row: row["grade"] == "high",
    "grade 2 ductal": lambda row: row["grade"] == "2" and "ductal" in row["histology"],
    "small cell": lambda row: row["histology"] == "small cell carcinoma",
    "non-small cell": lambda row: row["histology"] == "non-small cell carcinoma",
    '"ductal carcinoma"': lambda row: "ductal" in row["histology"],
    "pT1": lambda row: row["pT"] in ("pT1", "pT1c"),
    "T2": lambda row: "T2" in row["pT"] + row["cT"],
    "size > 20 mm": lambda row: row["size_mm"] == "100",
    "size >= 2 cm": lambda row: row["size_mm"] in ("20", "100"),
    "KRAS": lambda row: "G12D" in row["variants"],
    "KRAS wild-type": lambda row: "KRAS negative" in row["variants"],
    "BRAF V600E": lambda row: "V600E" in row["variants"],
    "oxaliplatin": lambda row: "FOLFOX" in row["treatments"],
    "no tamoxifen": lambda row: "tamoxifen" not in row["treatments"],
    "stage III or IV": lambda row: row["stage"] in ("IIIB", "IV", "IVB"),
    "left lung or colon": lambda row: row["laterality"] == "left" and row["site"] in ("lung", "colon"),
    "ductal carcinoma of the breast": lambda row: "ductal" in row["histology"] and row["site"] == "breast",
    '"lung resection"': lambda row: row["treatments"],
    "node-positive": lambda row: row["nodes_positive"] == "3",
    "id01": lambda row: row["patient_id"].startswith("id01"),
    "id007, id300 id002": lambda row: row["patient_id"] in ("id002", "id007", "id300"),
    HOSTILE: lambda row: row["site"] == "skin",
}


def test_a_search_finds_the_patients_that_the_tables_have(user, front, rows):
    user.open(front)
    found = {}
    for search, holds in SEARCHES.items():
        assert 0 < len(ids(rows, holds)) < len(ids(rows)), search
        user.enter("#search", search)
        found[search] = user.run(ALL_CHOSEN)
    assert [search for search, holds in SEARCHES.items() if found[search] != ids(rows, holds)] == []


def test_a_result_that_nobody_has_finds_nobody_and_the_page_says_how_it_was_read(user, front):
    user.open(front)
    for search in ("MSI high", "stage IIIC", "brain metastases", "positive", "prostate", "HER2 weak", "((["):
        user.enter("#search", search)
        assert user.text("#count") == "0 of 401 patients", search
    user.enter("#search", "breast ER-")
    assert user.text("#terms") == "Read as: Site is breast; ER is negative"


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        (
            [("her2", "is", "positive"), ("site", "is", "lung")],
            lambda r: (r["her2"], r["site"]) == ("positive", "lung"),
        ),
        ([("site", "is", "colon"), ("site", "is", "lung")], lambda row: row["site"] in ("colon", "lung")),
        ([("er", "is not", "positive")], lambda row: row["er"] in ("negative", "equivocal")),
        ([("stage", "is empty"), ("tumor", "is not empty")], lambda row: row["tumor"] and not row["stage"]),
        ([("size_mm", "is at least", "9.5"), ("size_mm", "is at most", "20")], lambda r: r["size_mm"] in ("9.5", "20")),
        ([("ki67", "is at most", "10")], lambda row: row["ki67"] in ("<10", "10")),
        ([("ki67", "is at least", "5")], lambda row: row["ki67"] in ("10", "35", ">90")),
        ([("first_date", "is at most", "2014")], lambda row: "0" < row["first_date"] < "2015"),
        ([("first_date", "is at least", "2016-07")], lambda row: row["first_date"] >= "2016-07"),
        ([("metastasis_sites", "is", "lung")], lambda row: row["metastasis_sites"] == "bone; lung"),
        (
            [("recurrence", "is", "0"), ("treatments", "contains", "tamox")],
            lambda r: r["recurrence"] == "0" and "tamox" in r["treatments"],
        ),
        ([("own_score", "is at least", "7")], lambda row: row["own_score"]),
    ],
)
def test_filters_choose_the_patients_that_the_tables_have(user, front, rows, filters, holds):
    user.open(front)
    for each in filters:
        add_filter(user, *each)
    assert user.run(ALL_CHOSEN) == ids(rows, holds) != []
    assert user.texts("#rows a") == ids(rows, holds)[:100]
    for _ in filters:
        user.click(".chip")
    assert user.text("#count") == "401 of 401 patients"


def test_a_filter_that_cannot_hold_is_refused(user, front):
    user.open(front)
    add_filter(user, "first_date", "is at least", "2019-02-30")
    assert (user.text("#message"), user.texts(".chip")) == ("Write a date as 2019, 2019-03 or 2019-03-04.", [])


def test_the_saved_cohort_has_the_cells_of_the_tables_and_they_stay_text(user, front, rows):
    user.open(front)
    saved = rows_of(user.download(user.click, "#export"))
    assert [{column: row[column] for column in rows[0]} for row in saved] == rows
    assert (saved[-1]["patient_id"], saved[-1]["histology"]) == (f"'{HOSTILE}", "'@SUM(1)")
    user.click("#by-site button", "Colon")
    saved = rows_of(user.download(user.click, "#export"))
    wanted = [(row["patient_id"], row["tumor"]) for row in rows if row["site"] == "colon"]
    assert [(row["patient_id"], row["tumor"]) for row in saved] == wanted


def test_the_counts_are_those_of_the_chosen_tumours(user, front, rows):
    user.open(front, "#search=left")
    left = [row for row in rows if row["laterality"] == "left"]
    sites = Counter(row["site"].capitalize() or "Not stated" for row in left)
    stages = Counter(re.sub(r"[AB]\d?", "", row["stage"]) or "Not stated" for row in left)
    for counts, bars in ((sites, "#by-site"), (stages, "#by-stage")):
        assert sorted(user.texts(f"{bars} .count-bar")) == sorted(f"{name} {count}" for name, count in counts.items())
    recurred = ids(left, lambda row: row["recurrence"] == "1")
    assert user.texts("#totals b")[:3] == [str(len(each)) for each in (ids(left), left, recurred)]


def test_the_curve_is_scipys(user, front):
    user.open(front)
    saved = {row["patient_id"]: row for row in rows_of(user.download(user.click, "#export"))}.values()
    followed = [[int(row["days_followed"]), row["recurrence"] == "1"] for row in saved if row["days_followed"]]
    days, recurred = (np.array(column) for column in zip(*followed, strict=True))
    expected = stats.ecdf(stats.CensoredData.right_censored(days, ~recurred)).sf
    steps = user.run(f"kaplanMeier({str(followed).lower()})")
    assert [step["free"] for step in steps] == pytest.approx(expected.probabilities)
    with np.errstate(all="ignore"), pytest.warns(RuntimeWarning):
        band = expected.confidence_interval(method="log-log")
    for end, limit in (("low", band.low), ("high", band.high)):
        pairs = [
            (step[end], value) for step, value in zip(steps, limit.probabilities, strict=True) if 0 < step["free"] < 1
        ]
        assert [ours for ours, _ in pairs] == pytest.approx([theirs for _, theirs in pairs], rel=1e-5)

    median = expected.quantiles[expected.probabilities <= 0.5][0] / 365.25
    note = user.text("#curve-note")
    assert note.startswith(f"{len(days)} patients, {recurred.sum()} recurrences; median {median:.1f} years.")
    assert sum(map(int, re.findall(r"\((\d+)\)", note))) == len(saved) - len(days)
    at_risk = [str((days >= 365.25 * year).sum()) for year in range(int(days.max() / 365.25) + 1)]
    assert user.texts("#curve .at-risk") == at_risk


@pytest.mark.parametrize("way_back", ["history.back()", "document.querySelector('nav a').click()"])
def test_coming_back_keeps_the_search_the_filters_the_order_and_the_place(user, front, rows, way_back):
    user.open(front)
    user.enter("#search", "cancer")
    add_filter(user, "site", "is not", "colon")
    user.click("#sort-notes")
    user.click("#sort-notes")
    user.click("#pages button", "Next")
    listed = user.texts("#rows a")
    notes = [int(count) for count in user.texts("#rows td:nth-child(5)")]
    assert notes == sorted(notes, reverse=True)
    user.leave_by(user.click, "#rows a", listed[60])
    assert user.text("h1") == listed[60]
    user.run(way_back)
    user.wait_for("#rows a")
    assert (user.texts("#rows a"), user.run("byId('search').value")) == (listed, "cancer")
    assert 0 < user.run("byId('rows').children[60].getBoundingClientRect().top") < 900


@pytest.mark.parametrize(
    "content",
    [
        f'patient_id,stratum\r\nid009,a\r\n"\'{IN_QUOTES}",b\r\nid002,c\r\n',
        f'\ufeffOur sample\n\nStratum;Patient ID\na; id009\n;\nb;"{IN_QUOTES}"\nc;id002\nc;id009',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_worklist_is_walked_in_its_order(user, front, tmp_path, content, encoding):
    (tmp_path / "sample.csv").write_bytes(content.encode(encoding))
    user.open(front)
    user.choose_file("#file", tmp_path / "sample.csv")
    user.leave_by(user.click, "#continue")
    walked = []
    for _ in range(3):
        walked.append((user.text("h1"), user.text("#walk span")))
        user.leave_by(user.press, "n")
    assert walked == [("id009", "1 of 3"), (HOSTILE, "2 of 3"), ("id002", "3 of 3")]
    assert user.text("h1") == "Patients"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("mrn\nid009\n", "has no column patient_id"),
        ("patient_id\nid009\n9\n", "left out: 1 patient"),
        ("", "no column"),
    ],
)
def test_a_worklist_that_does_not_fit_gets_its_cause(user, front, tmp_path, content, message):
    (tmp_path / "sample.csv").write_text(content)
    user.open(front)
    user.choose_file("#file", tmp_path / "sample.csv")
    assert message in user.text("#message")


def test_it_fits_a_narrow_window_with_labels_of_full_size(user, front):
    user.resize(360, 700)
    user.open(front)
    assert user.run("document.documentElement.scrollWidth") <= 360
    assert user.run("document.querySelector('#curve text').getBoundingClientRect().height") >= 11


def test_a_summary_without_patients_has_a_front_page(user, tmp_path):
    user.open(write([], tmp_path))
    assert user.text("#count") == "0 of 0 patients"
