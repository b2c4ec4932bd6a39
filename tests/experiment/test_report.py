import base64
import re

import numpy as np
import pytest

from tests.chromium import CHROMIUM, Chromium
from tests.cohorts import read_csv, run, write_csv

STUDY = """
extends: convert.yaml
study:
  label: label
  structured: [lot]
  evaluation: {bootstrap: 200}
  features: {words: {kind: bag}, lot: {kind: structured}}
  models:
    Words: {learner: logistic_regression, features: words}
    Words again: {learner: logistic_regression, features: words}
    Chance: {learner: logistic_regression, features: lot}
"""


def study_of(folder, *options):
    """One word mostly tells the label, and the column `lot` is noise."""
    random = np.random.default_rng(0)
    rows = [
        {"note_id": n, "text": f"seen w{(n + (random.random() < 0.1)) % 2}", "lot": random.random(), "label": n % 2}
        for n in range(300)
    ]
    (folder / "study.yaml").write_text(STUDY)
    result = run("experiment", folder / "study.yaml", write_csv(folder / "n.csv", rows), "-o", folder / "out", *options)
    return result.output, folder / "out/report.html"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("report"))


def test_a_tie_is_not_called_a_lead(report):
    printed, page = report
    for text in (printed, page.read_text(encoding="utf-8")):
        assert "Words has the highest AUC, but its lead may be chance" in text
        assert "cannot tell it from Words again." in text
        assert "Words beats the length of the notes alone" in text
    rows = {row["model"]: row for row in read_csv(page.with_name("results.csv"))}
    behind = float(rows["Words"]["auc"]) - float(rows["Chance"]["auc"])
    assert 0 < float(rows["Chance"]["auc_behind_best_low"]) < behind
    assert float(rows["Chance"]["auc_behind_best"]) == pytest.approx(behind, abs=2e-4)
    assert rows["Words"]["auc_behind_best"] == ""


def test_a_clear_lead_is_called_real(tmp_path):
    assert "Words has the highest AUC, and its lead is real" in study_of(tmp_path, "--model=Words", "--model=Chance")[0]


def test_a_model_has_its_colour_of_the_legend_in_every_plot(report):
    page = report[1].read_text(encoding="utf-8")
    legend = dict(re.findall(r'<li><i class="swatch[^"]*" style="color: (#\w+)"></i>([^<]+)', page))
    assert sorted(legend.values()) == ["Chance", "Length only", "Words", "Words again"]
    plots = {title: base64.b64decode(svg).decode() for svg, title in re.findall(r'base64,(\S+)" alt="([^"]+)', page)}
    for title in ("AUC", "F1", "ROC", "Calibration"):
        assert all(f"stroke: {colour}" in plots[title] for colour in legend)


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_phone_needs_no_sideways_scrolling_and_no_label_shrinks_much(report, tmp_path):
    browser = Chromium(tmp_path)
    try:
        browser.resize(360, 740)
        browser.open(report[1])
        assert browser.run("document.documentElement.scrollWidth") <= 360
        assert browser.run("Math.min(...[...document.images].map((image) => image.width / image.naturalWidth))") > 0.8
        assert browser.errors == []
    finally:
        browser.close()
