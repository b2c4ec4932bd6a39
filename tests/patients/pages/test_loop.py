"""The whole loop as a user goes through it: run, review, verdicts, validation, next month's notes, and their diff."""

import shutil

from tests.conftest import ROOT
from tests.patients.pages.user import rows_of
from tests.traces import files_with

LATER_NOTE = "Colonoscopy and CT today. He has new liver metastases from his colon cancer. Started FOLFIRI today."


def test_from_a_run_through_review_and_validation_to_next_months_diff(user, ocpipe_command, tmp_path):
    def ocpipe(*arguments):
        done = ocpipe_command(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr

    def process():
        ocpipe("process", "sample", "--metadata=sample.csv", "--to=jsonl", "--output=run", "--workers=1")

    def tumours():
        return {(row["patient_id"], row["site"]): row for row in rows_of(run / "tumors.csv")}

    run, front = tmp_path / "run", tmp_path / "run" / "summary" / "index.html"
    shutil.copytree(ROOT / "corpora" / "sample", tmp_path / "sample")
    shutil.copy(ROOT / "corpora" / "sample.csv", tmp_path)
    process()
    ocpipe("summarize", "run")
    ocpipe("worklist", "run", "--size=4", "--output=worklist.csv")
    assert tumours()["patient1", "breast"]["er"] == "positive"

    # The reviewer walks the worklist, corrects one cell, removes one tumour and adds another.
    user.open(front)
    user.click("#save")
    assert user.text("#message") == "There are no verdicts to save yet."
    user.choose_file("#file", tmp_path / "worklist.csv")
    user.leave_by(user.click, "#continue")
    user.click("#reviewer")
    user.answer(reviewer="Dr A")
    for patient_id in (row["patient_id"] for row in rows_of(tmp_path / "worklist.csv")):
        assert user.text("h1") == patient_id
        if patient_id == "patient1":
            user.click('[data-key="cell=er&tumor=1"]')
            user.click(".actions button", "Correct")
            user.answer(value="negative")
        elif patient_id == "patient2":
            user.click(".head", "Prostate")
            user.press("x")
        elif patient_id == "patient4":
            user.click("#add")
            user.answer(site="skin", histology="melanoma")
        user.press("r")
        user.leave_by(user.press, "n")
    assert "4 of 4 reviewed" in user.text("#review")
    shutil.copy(user.download(user.click, "#save"), tmp_path / "verdicts.csv")

    # The verdicts win in the tables and the pages.
    ocpipe("summarize", "run", "--verdicts=verdicts.csv")
    corrected = {("patient1", "breast"), ("patient2", "colon"), ("patient3", "lung"), ("patient4", "skin")}
    assert (set(tumours()), tumours()["patient1", "breast"]["er"]) == (corrected, "negative")
    user.open(front, "#search=ER+negative")
    assert user.texts("#rows a") == ["patient1"]

    # The validation scores the machine's value, and its error leads to the evidence.
    ocpipe("evaluate", "patients", "run", "--gold=verdicts.csv")
    assert ("patient1", "er") in [(row["patient_id"], row["column"]) for row in rows_of(run / "validation/errors.csv")]
    user.open(run / "validation" / "index.html")
    user.click('a[href*="cell=er"]')
    user.wait_for("#note-text mark")
    assert user.text(".chosen") == "ER negative corrected by Dr A machine: positive"
    assert "positive" in user.text("#note-text mark").lower()

    # Next month a note arrives. The verdicts hold, and the diff names the note.
    shutil.copytree(run, tmp_path / "last-month")
    (tmp_path / "sample" / "patient2" / "later.txt").write_text(LATER_NOTE)
    with (tmp_path / "sample.csv").open("a") as metadata:
        metadata.write("patient2/later,patient2,2024-05-06,clinic\n")
    process()
    ocpipe("summarize", "run")
    ocpipe("diff", "last-month", "run", "--output=changes.csv")
    changes = rows_of(tmp_path / "changes.csv")
    spread = next(row for row in changes if row["column"] == "distant_metastasis")
    assert (spread["before"], spread["after"], spread["note_id"]) == ("0", "1", "patient2/later")
    assert ({row["patient_id"] for row in changes}, set(tumours())) == ({"patient2"}, corrected)
    user.open(front)
    assert "3 of 4 reviewed" in user.text("#review")
    user.leave_by(user.click, "#continue")
    assert "Notes that came after the review: 1" in user.texts(".notice")
    assert "Liver metastasis" in user.texts("#chart .point")

    # A patient who is forgotten leaves no trace in the pages.
    ocpipe("forget", "run", "--patient=patient1")
    assert files_with(run / "summary", "patient1", "anastrozole") == []
    assert len(files_with(run / "summary", "patient2")) == 2
