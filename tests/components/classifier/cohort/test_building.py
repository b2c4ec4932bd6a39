from collections import Counter
from dataclasses import replace

import pytest

from ocpipe import OcpipeError
from ocpipe.components.classifier.cohort import building, timeline
from ocpipe.components.classifier.cohort.cells import clean_cell
from tests.cohorts import note, study


def build(notes, *settings, **flags):
    built = building.build_cohort(notes, study(*settings, **flags), Counter())
    return built, +built.notices


def patient(name, label, dates, event="", last=""):
    facts = {"label": label, "event": event, "start": "2020-01-01", "last": last}
    return [note(f"{name}{n}", patient=name, date=date, age=str(n), **facts) for n, date in enumerate(dates)]


NOTES = [
    *patient("case", "1", ["2021-06-01", "2021-03-05", None, "2020-02-01", "2021-03", "2021-02"], event="5 Mar 2021"),
    *patient("control", "0", ["2020-12-31", "2020-12-30", "2023-01-01"]),
    *patient("early", "1", ["2020-01-05"], event="2020-06-01", last="2024-01-01"),
    *patient("lost", "0", ["2020-01-05"], last="2020-06-01"),
    *patient("followed", "0", ["2020-01-05"], last="2022-06-01"),
    *patient("undated", "1", ["2020-01-05", "2022-01-01"]),
]


def notes_read(built):
    return {example.name: [each.note_id[-1] for each in example.notes] for example in built.examples}


def test_only_notes_surely_before_the_cut_off_are_joined_in_date_order():
    built, notices = build(NOTES, "timeline.cutoff=event", unit="patient", structured=["age"])
    assert notes_read(built) == {
        "case": ["3", "5"],
        "control": ["1", "0", "2"],
        "early": ["0"],
        "followed": ["0"],
        "lost": ["0"],
    }
    assert notices == {
        f"Notes left out: {timeline.UNDATED}": 1,
        f"Notes left out: {timeline.TOO_LATE}": 3,
        building.UNDATED_EVENT: 1,
    }
    assert built.examples[0].cell("age") == "5"


def test_a_landmark_cuts_cases_and_controls_alike():
    settings = "timeline={cutoff: event, start: start, last_contact: last, landmark_days: 365}"
    built, notices = build(NOTES, settings, unit="patient")
    assert notes_read(built) == {"case": ["3"], "control": ["1"], "followed": ["0"]}
    for reason in (timeline.EARLY_EVENT, timeline.EARLY_LAST_CONTACT):
        assert notices[f"Patients left out: {reason}"] == 1


@pytest.mark.parametrize("placeholder", ["9999-12-31", "1900-01-01"])
def test_a_placeholder_is_no_cut_off(placeholder):
    """Else the undated case would be read in full, or every control left out."""
    filled = [replace(each, cells=each.cells | {"event": each.cells["event"] or placeholder}) for each in NOTES]
    (built, notices), (plain, plain_notices) = (
        build(notes, "timeline.cutoff=event", unit="patient") for notes in (filled, NOTES)
    )
    assert (notes_read(built), notices) == (notes_read(plain), plain_notices)


@pytest.mark.parametrize(("event", "message"), [("03/04/2021", "ambiguous"), ("412", "not a date")])
def test_a_doubtful_cut_off_is_refused(event, message):
    with pytest.raises(OcpipeError, match=message):
        build(patient("a", "1", ["2020-01-01"], event), "timeline.cutoff=event", unit="patient")


def labelled(*labels):
    return [note(f"n{n:02}", str(n), label=clean_cell(label)) for n, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("labels", "classes", "numbers"),
    [
        (["1.0", "0", "1", "NA", "", "0.0"], ["0", "1"], [1, 0, 1, 0]),
        (["Yes", "yes ", "Yes", "No", "TRUE"], ["No", "Yes"], [1, 1, 1, 0, 1]),
        (["TRUE", "TRUE.", "yes", "no", "０", "?", "#VALUE!"], ["no", "yes"], [1, 1, 1, 0, 0]),
        (["0", "1", "2", "0", "1", "2.0"], ["0", "1", "2"], [0, 1, 2, 0, 1, 2]),
        (["alive", "dead", "alive"], ["alive", "dead"], [0, 1, 0]),
        (["none", "mild", "None", "severe", "mild", "none"], ["mild", "none", "severe"], [1, 0, 1, 2, 0, 1]),
    ],
)
def test_labels_as_people_type_them(labels, classes, numbers):
    built, notices = build(labelled(*labels))
    assert (built.classes, built.targets.tolist()) == (classes, numbers)
    assert building.NO_PATIENT_IDS in notices


@pytest.mark.parametrize(
    ("notes", "flags", "message"),
    [
        (labelled("a", "a"), {}, "two classes"),
        (labelled(*"abcdef"), {}, "a column of classes"),
        (labelled("1", "", "1"), {}, "every label is '1'. An empty cell is no label"),
        (labelled("0", "1", "3", "Positive", "3", "0"), {}, "mixes numbers up to 3 with the word 'Positive'"),
        (labelled("a", "b"), {"positive": "c"}, "one of two classes"),
        ([note("a", patient="p", label="1"), note("b", patient="p", label="0")], {"unit": "patient"}, "differ"),
    ],
)
def test_faulty_labels(notes, flags, message):
    with pytest.raises(OcpipeError, match=message):
        build(notes, **flags)


def test_a_note_that_could_be_any_patients_is_left_out():
    nameless = labelled("0", "1", "0", "1")
    assert len(set(build(nameless)[0].patients)) == 4
    built, notices = build([*nameless, note("x", patient="p", label="1"), note("y", patient="q", label="0")])
    assert (len(built.examples), notices) == (2, {building.NO_PATIENT_ID: 4})


def test_a_patients_label_may_be_spelled_in_several_ways():
    notes = [note(f"n{n}", patient=name, label=label) for n, (name, label) in enumerate(["aY", "a1", "bN"])]
    assert build(notes, unit="patient")[0].targets.tolist() == [1, 0]


def test_no_split_parts_two_spellings_of_a_patient_id():
    notes = [note(name, patient=name, label=str(n % 2)) for n, name in enumerate(["007", "7", "P1", "p1", "8"])]
    assert build(notes)[0].patients.tolist() == [0, 0, 1, 2, 2]


@pytest.mark.parametrize(("true", "train_on"), [(["yes", "no", "no", ""], "true"), (["yes", "", "", ""], "weak")])
def test_weak_labels_are_trained_on_where_true_ones_are_few(true, train_on):
    notes = labelled(*true)
    for each, weak in zip(notes, "1100", strict=True):
        each.findings.labels["rule"] = weak
    built, _ = build(notes, weak_label="rule")
    assert (built.train_on, built.labels["weak"].tolist(), built.labels["true"][0]) == (train_on, [1, 1, 0, 0], 1)


def test_a_case_without_its_date_is_left_out_whatever_its_class_is_called():
    cases = [("a", "relapsed", "2021-01-01"), ("b", "relapsed", ""), ("c", "relapsed", ""), ("d", "well", "")]
    notes = [each for name, label, event in cases for each in patient(name, label, ["2020-01-01"], event)]
    assert list(notes_read(build(notes, "timeline.cutoff=event", unit="patient")[0])) == ["a", "d"]
    with pytest.raises(OcpipeError, match="no record can be cut"):
        build(notes[1:], "timeline.cutoff=event", unit="patient")
