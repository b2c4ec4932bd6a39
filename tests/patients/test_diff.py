"""`ocpipe diff`."""

import pytest
from click.testing import CliRunner

from ocpipe.cli import main
from ocpipe.patients.summary import Request, summarize_run
from tests.patients.test_summary import read, store
from tests.patients.test_verdicts import BREAST, COLON, RECURRED, cells, typed


@pytest.fixture(scope="module")
def chart(annotate):
    return annotate(BREAST, COLON, RECURRED)


@pytest.fixture
def diff(tmp_path):
    """Takes the records of two summaries, and gives each change in a table as a line."""

    def run(before, after, table="tumors", verdicts=()):
        for name, records, files in (("before", before, ()), ("after", after, verdicts)):
            summarize_run(store(records, tmp_path / "run"), tmp_path / name, Request(formats=("csv",)), 1, files)
        arguments = ["diff", tmp_path / "before", tmp_path / "after", "--output", tmp_path / "diff.csv"]
        assert CliRunner().invoke(main, list(map(str, arguments))).exit_code == 0
        rows = (row for row in read(tmp_path / "diff.csv") if table in (None, row["table"]))
        return ["|".join(cells(row, "site", "column", "before", "after", "cause", "note_id")) for row in rows]

    return run


def test_equal_summaries_have_no_changes(chart, diff):
    assert diff(chart, chart[::-1], table=None) == []


def test_a_change_names_its_note(chart, diff):
    assert "|recurrence|0|1|new note|p-2" in diff(chart[:2], chart, "patients")
    assert "|recurrence|1|0|removed note|p-2" in diff(chart, chart[:2], "patients")


def test_a_new_tumour_leaves_the_other_alone_whatever_their_numbers(chart, diff):
    changes = diff(chart[1:2], chart[:2])
    assert changes[0] == "breast|tumor|none|present|new note|p-0"
    assert "breast|er||positive|new note|p-0" in changes
    assert {change.partition("|")[0] for change in changes} == {"breast"}


def test_an_amended_note_is_told_from_a_new_one(annotate, chart, diff):
    amended = annotate((BREAST[0], BREAST[1].replace("ER positive", "ER negative")))
    assert diff(chart[:1], amended) == ["breast|er|positive|negative|changed note|p-0"]


def test_a_verdict_is_a_cause(chart, diff, tmp_path):
    given = typed(tmp_path, "p,breast,left,er,negative,Ann", "p,colon,,tumor,none,Ann")
    assert diff(chart, chart, verdicts=[given]) == [
        "breast|er|positive|negative|corrected by Ann|",
        "colon|tumor|present|none|follows from the verdict on tumor|",
    ]


def test_a_users_file_is_not_replaced(chart, diff, tmp_path):
    diff(chart, chart)
    own = typed(tmp_path, "p,,,death,1,Ann")
    done = CliRunner().invoke(main, ["diff", str(tmp_path / "before"), str(tmp_path / "after"), "-o", str(own)])
    assert (done.exit_code, "would be lost" in done.output, "Ann" in own.read_text()) == (2, True, True)
