"""Worklists and `ocpipe evaluate patients`, on summaries whose right scores can be worked out by hand."""

from collections import Counter

import pytest
from click.testing import CliRunner
from scipy.stats import binomtest

from benchmarks.validation import UNWEIGHTED, Case, coverage
from ocpipe.cli import main
from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.patients.summary import Request, summarize_run
from ocpipe.patients.verdicts.verdict import Verdict
from ocpipe.pipeline.formats.tables.safe_csv import write_csv
from ocpipe.validation.comparison import compare
from ocpipe.validation.estimates import Stratum, share
from ocpipe.validation.gold import GoldPatient, GoldTumour, gold_of_verdicts
from tests.patients.conftest import annotate  # noqa: F401
from tests.patients.test_summary import read, store
from tests.patients.test_verdicts import BREAST, COLON, HEADER, RECURRED, cells, typed

HOSTILE = "<script>window.broken = 1</script>"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def scores(summary, *options):
    done = run("evaluate", "patients", summary, *options)
    assert done.exit_code == 0, done.output
    return {(row["column"], row["measure"]): row for row in read(summary / "validation" / "scores.csv")}


@pytest.fixture
def cohort(tmp_path):
    """A summary of 1,000 patients. The machine says that the first 100 recurred, and is least sure of the last."""
    (folder := tmp_path / "summary").mkdir()
    rows = [(f"p{number}", int(number < 100), 1 - number / 2000) for number in range(1000)]
    write_csv(folder / "patients.csv", ("patient_id", "recurrence", "recurrence_confidence"), rows)
    write_csv(folder / "tumors.csv", ("patient_id", "site"), [])
    return folder


def draw(cohort, *options, name="worklist.csv"):
    assert run("worklist", cohort, "--output", cohort.parent / name, *options).exit_code == 0
    return read(cohort.parent / name)


def review(folder, worklist, wrong=()):
    """Verdicts that agree with the machine, except for the `wrong` patients."""
    names = [row["patient_id"] for row in worklist]
    return typed(
        folder, *(f"{name},,,recurrence,{int((int(name[1:]) < 100) != (name in wrong))},Ann" for name in names)
    )


def test_a_sample_is_seeded_stratified_and_grows_at_its_end(cohort):
    sample = draw(cohort, "--size", 40)
    assert Counter(cells(row, "stratum", "weight") for row in sample) == {
        ("recurrence 0", "45.0"): 20,
        ("recurrence 1", "5.0"): 20,
    }
    assert Counter(row["stratum"] for row in sample[:10]) == {"recurrence 0": 5, "recurrence 1": 5}
    assert draw(cohort, "--size", 40) == sample != draw(cohort, "--size", 40, "--seed", 2)
    larger = draw(cohort, "--size", 300)
    assert [row["patient_id"] for row in larger[:40]] == [row["patient_id"] for row in sample]
    assert Counter(row["stratum"] for row in larger) == {"recurrence 0": 200, "recurrence 1": 100}


def test_scores_are_weighted_to_the_cohort(cohort):
    sample = draw(cohort, "--size", 40)
    negative, positive = ([row["patient_id"] for row in sample if row["stratum"][-1] == flag] for flag in "01")
    gold = review(cohort.parent, sample, wrong=[negative[0], *positive[:2]])
    found = scores(cohort, "--gold", gold)
    # 18 true positives stand for 90, and one miss for 45.
    assert cells(found["recurrence", "sensitivity"], "estimate", "right", "of") == ("0.6667", "18", "19")
    assert found["recurrence", "ppv"]["estimate"] == "0.9"
    assert float(found["recurrence", "specificity"]["estimate"]) == pytest.approx(855 / 865, abs=1e-4)
    (cohort / ".worklists.jsonl").unlink()
    assert scores(cohort, "--gold", gold)["recurrence", "sensitivity"]["design"] == "not drawn by ocpipe"
    assert scores(cohort, "--gold", gold, "--worklist", cohort.parent / "worklist.csv") == found


def test_no_miss_among_few_negatives_does_not_prove_a_high_sensitivity(cohort):
    found = scores(cohort, "--gold", review(cohort.parent, draw(cohort, "--size", 40)))["recurrence", "sensitivity"]
    assert found["estimate"] == "1.0"
    assert float(found["low"]) < 0.5


def test_the_least_sure_are_not_passed_off_as_a_sample(cohort):
    least_sure = draw(cohort, "--least-sure", "--size", 30)
    assert [row["patient_id"] for row in least_sure[:2]] == ["p999", "p998"]
    sample = draw(cohort, "--size", 400)
    gold = review(cohort.parent, least_sure)
    done = run("evaluate", "patients", cohort, "--gold", gold)
    assert (done.exit_code, "picked as the least sure" in done.output) == (2, True)
    found = scores(cohort, "--gold", gold, "--not-random")["recurrence", "agreement"]
    assert cells(found, "low", "design") == ("", "least sure, not random")
    assert 'id="methods"' not in (cohort / "validation" / "index.html").read_text()
    found = scores(cohort, "--gold", review(cohort.parent, least_sure + sample))["recurrence", "agreement"]
    assert cells(found, "patients", "design") == ("400", "random sample")


def test_a_sample_without_its_predicted_negatives_is_refused(cohort):
    positives = [row for row in draw(cohort) if row["stratum"] == "recurrence 1"]
    done = run("evaluate", "patients", cohort, "--gold", review(cohort.parent, positives))
    assert (done.exit_code, "stratum 'recurrence 0'" in done.output) == (2, True)


def test_a_registrys_table_owes_nothing_to_a_worklist(cohort):
    draw(cohort)
    draw(cohort, "--least-sure")
    rows = [f"p{number};{'Yes' if number < 80 else 'N/A' if number == 998 else 'No'};x" for number in range(0, 1100, 2)]
    gold = typed(cohort.parent, *rows, header="MRN;Relapsed;Ward")
    assert "--column recurrence=" in run("evaluate", "patients", cohort, "--gold", gold).output
    found = scores(cohort, "--gold", gold, "--column", "recurrence=relapsed")["recurrence", "ppv"]
    exact = binomtest(40, 50).proportion_ci()
    assert [float(found[name]) for name in ("estimate", "low", "high")] == pytest.approx([0.8, *exact], abs=1e-4)
    assert found["patients"] == "499"
    assert "not in the summary, and were not scored: 50" in (cohort / "validation" / "index.html").read_text()


def test_a_mark_of_review_does_not_confirm_a_later_releases_values():
    seen, later = (Snapshot({"recurrence": flag}, [], "abcdef") for flag in "01")
    mark = Verdict("p", None, "reviewed", "1", "Ann", seen=seen.to_json())
    gold = gold_of_verdicts({"p": [mark]}, {"p": later}).patients["p"]
    assert (gold.cells["recurrence"], gold.machine) == ("0", None)


def test_the_weighted_interval_is_clopper_and_pearsons_without_weights():
    found = share([Stratum(90, Counter({(1, 0): 17, (0, 1): 3})), Stratum(0, Counter({(0, 0): 1}))])
    assert (found.low, found.high) == pytest.approx(tuple(binomtest(17, 20).proportion_ci()), abs=0.01)


def test_the_intervals_cover():
    found = coverage(Case(100, 0.1, 0.7, 0.95), runs=40)
    assert found.pop(UNWEIGHTED)[0] < 0.5
    assert min(covered for covered, _ in found.values()) >= 0.9


def test_the_machine_is_scored_against_what_the_reviewer_saw(annotate, tmp_path):  # noqa: F811
    chart, folder = annotate(BREAST, COLON, RECURRED, patient_id=HOSTILE), tmp_path / "out"
    rows = "breast,left,er,negative", "colon,,tumor,none", "lung,left,tumor,add", ",,reviewed,1"
    given = typed(tmp_path, *(f"{HOSTILE},{row},Ann" for row in rows), header=HEADER)
    summarize_run(store(chart[:2], tmp_path / "run"), folder, Request(), 1, [given])
    found = scores(folder, "--gold", given)
    assert found == scores(folder)
    tallies = {key: cells(row, "right", "of") for key, row in found.items()}
    assert tallies["er", "agreement"] == ("0", "1")
    assert tallies["grade", "agreement"] == tallies["recurrence", "agreement"] == ("1", "1")
    assert tallies["tumor", "sensitivity"] == tallies["tumor", "ppv"] == ("1", "2")
    page = (folder / "validation" / "index.html").read_text()
    assert "&amp;cell=er&amp;tumor=1" in page
    assert HOSTILE not in page
    summarize_run(store(chart, tmp_path / "run"), folder, Request())
    assert read(folder / "patients.csv")[0]["recurrence"] == "1"
    assert scores(folder) == found
    assert "notes that came after their review" in (folder / "validation" / "index.html").read_text()


@pytest.mark.parametrize(
    ("column", "machine", "gold", "agrees"),
    [
        *(("pT", "ypT2a", "pT2", True), ("pT", "pT2", "pT2a", False), ("stage", "IIIA", "II", False)),
        *(("stage", "IIA", "II", True), ("stage", "IV", "I", False), ("site", "rectum", "colon or rectum", True)),
        ("histology", "invasive ductal carcinoma", "carcinoma", True),
        ("histology", "ductal carcinoma in situ", "carcinoma", False),
        *(("icdo_morphology", "8500/3", "8500", True), ("size_mm", "", "12", False)),
        *(("first_date", "2019-03-04", "2019", True), ("first_date", "2019", "2019-01-04", False)),
        *(("first_date", "2019-04-03", "2019-03-04", True), ("first_date", "2019-04-04", "2019-03-04", False)),
    ],
)
def test_agreement(column, machine, gold, agrees):
    patient = GoldPatient(tumours=[GoldTumour(TumourName(), {column: gold})])
    assert [each.agrees for each in compare("p", patient, Snapshot({}, [{column: machine}]), 30)] == [agrees]


def test_tumours_are_paired_by_site_and_side_and_never_by_their_values():
    machine = Snapshot({}, [{"site": "breast", "laterality": side, "er": side} for side in ("left", "right")])
    tumours = [GoldTumour(TumourName(site, "right"), {"er": "left"}) for site in ("breast", "")]
    assert [each.machine for each in compare("p", GoldPatient(tumours=tumours[:1]), machine, 30)] == ["right"]
    assert [each.machine for each in compare("p", GoldPatient(tumours=tumours[1:]), machine, 30)] == ["left"]
