from collections import Counter

import pytest

from ocpipe import OcpipeError
from ocpipe.components.classifier.cohort.building import build_cohort
from ocpipe.experiment.splits import make_splits
from tests.cohorts import note, study

LONG = " and so on" * 40


def split_names(notes, *settings, **flags):
    settings = study(*settings, **flags)
    cohort = build_cohort(notes, settings, Counter())
    return [
        tuple({cohort.examples[row].name for row in rows} for rows in (split.train, split.test))
        for split in make_splits(cohort, settings)
    ]


def marked(*sides):
    """Two notes for each patient."""
    return [note(str(n), "", f"p{n // 2}", label=str(n % 2), side=side) for n, side in enumerate(sides)]


def test_a_column_names_the_test_patients():
    notes = marked("train", "", "TEST", "yes", "0", "Train")
    assert split_names(notes, "evaluation.test_column=side") == [({"0", "1", "4", "5"}, {"2", "3"})]


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (("train", "test", "test", "test"), "does not for 'p0'"),
        (("train", "train", "dev", "dev"), "does not for 'p1'"),
        (("train", "train", "", ""), "does not for 'p1'"),
        (("train",) * 4, "under both"),
    ],
)
def test_a_test_column_that_is_unclear(sides, message):
    with pytest.raises(OcpipeError, match=message):
        split_names(marked(*sides), "evaluation.test_column=side")


def test_no_model_is_trained_on_a_copy_of_a_test_note():
    notes = [note(str(n), f"report {n % 20}{LONG}", f"p{n}", label=str(n % 2)) for n in range(30)]
    splits = split_names(notes, "evaluation.test_folds=3")
    assert sum(len(test) for _, test in splits) == 30
    for train, test in splits:
        assert train == {str(n) for n in range(30) if n % 20 not in {int(name) % 20 for name in test}}


def test_a_form_letter_does_not_make_records_copies():
    texts = [(n, text + LONG) for n in range(12) for text in ("form letter", f"visit {n}", f"report {n}")]
    notes = [note(f"{n} {text[:9]}", text, f"p{n}", label=str(n % 2)) for n, text in texts]
    [(train, test)] = split_names(notes, unit="patient")
    assert len(train | test) == 12
