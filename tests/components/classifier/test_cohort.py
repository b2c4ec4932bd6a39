from collections import Counter

import pytest

from ocpipe import OcpipeError, ReadOptions
from ocpipe.components.classifier import cohort, patients, timeline
from ocpipe.components.classifier.cells import SecondTable
from tests.cohorts import record, study


def build(records, *settings, **flags):
    notices = Counter()
    built = cohort.build_cohort(records, study(*settings, **flags), notices)
    assert notices.pop(cohort.NO_CONCEPTS) == len(records)
    return built, +notices


def patient(name, label, dates, event="", last=""):
    facts = {"label": label, "event": event, "start": "2020-01-01", "last": last}
    return [record(f"{name}{n}", patient=name, date=date, age=str(n), **facts) for n, date in enumerate(dates)]


RECORDS = [
    *patient("case", "1", ["2021-06-01", "2021-03-05", None, "2020-02-01", "2021-03", "2021-02"], event="5 Mar 2021"),
    *patient("control", "0", ["2020-12-31", "2020-12-30", "2023-01-01"]),
    *patient("early", "1", ["2020-01-05"], event="2020-06-01", last="2024-01-01"),
    *patient("lost", "0", ["2020-01-05"], last="2020-06-01"),
    *patient("followed", "0", ["2020-01-05"], last="2022-06-01"),
    *patient("undated", "1", ["2020-01-05", "2022-01-01"]),
]


def notes_read(built):
    return {example.name: [note["note_id"][-1] for note in example.records] for example in built.examples}


def test_only_notes_surely_before_the_cut_off_are_joined_in_date_order():
    built, notices = build(RECORDS, "timeline.cutoff=event", unit="patient", structured=["age"])
    assert notes_read(built) == {
        "case": ["3", "5"],
        "control": ["1", "0", "2"],
        "early": ["0"],
        "followed": ["0"],
        "lost": ["0"],
    }
    assert notices == {patients.UNDATED: 1, patients.TOO_LATE: 3, cohort.UNDATED_EVENT: 1}
    assert built.examples[0].columns == {"age": "5"}


def test_a_landmark_cuts_cases_and_controls_alike():
    settings = "timeline={cutoff: event, start: start, last_contact: last, landmark_days: 365}"
    built, notices = build(RECORDS, settings, unit="patient")
    assert notes_read(built) == {"case": ["3"], "control": ["1"], "followed": ["0"]}
    assert notices[timeline.EARLY_EVENT] == notices[timeline.EARLY_LAST_CONTACT] == 1


@pytest.mark.parametrize(("event", "message"), [("03/04/2021", "ambiguous"), ("412", "not a date")])
def test_a_doubtful_cut_off_is_refused(event, message):
    with pytest.raises(OcpipeError, match=message):
        build(patient("a", "1", ["2020-01-01"], event), "timeline.cutoff=event", unit="patient")


def labelled(*labels):
    return [record(f"n{n:02}", str(n), Label=label) for n, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("labels", "classes", "numbers"),
    [
        (["1.0", "0", "1", "NA", "", "0.0"], ["0", "1"], [1, 0, 1, 0]),
        (["Yes", "yes ", "Yes", "No", "TRUE"], ["No", "Yes"], [1, 1, 1, 0, 1]),
        (["alive", "dead", "alive"], ["alive", "dead"], [0, 1, 0]),
        (["none", "mild", "None", "severe", "mild", "none"], ["mild", "none", "severe"], [1, 0, 1, 2, 0, 1]),
    ],
)
def test_labels_as_people_type_them(labels, classes, numbers):
    built, notices = build(labelled(*labels))
    assert (built.classes, built.targets.tolist()) == (classes, numbers)
    assert cohort.NO_PATIENT_IDS in notices


@pytest.mark.parametrize(
    ("records", "flags", "message"),
    [
        (labelled("a", "a"), {}, "two classes"),
        (labelled(*"abcdef"), {}, "a column of classes"),
        (labelled("a", "b"), {"label": "lable"}, "Did you mean 'Label'"),
        (labelled("a", "b"), {"positive": "c"}, "one of two classes"),
        (labelled("a", "b") * 2, {}, "More than one note"),
        ([record("a", patient="p", label="1"), record("b", patient="p", label="0")], {"unit": "patient"}, "differ"),
    ],
)
def test_faulty_labels(records, flags, message):
    with pytest.raises(OcpipeError, match=message):
        build(records, **flags)


def test_a_note_that_could_be_any_patients_is_left_out():
    nameless = labelled("0", "1", "0", "1")
    assert len(set(build(nameless)[0].patients)) == 4
    built, notices = build([*nameless, record("x", patient="p", label="1"), record("y", patient="q", label="0")])
    assert (len(built.examples), notices) == (2, {cohort.NO_PATIENT_ID: 4})


def test_a_second_table_by_patient(tmp_path):
    path = tmp_path / "patients.csv"
    path.write_text("Registry export\nPERSON_ID;Label;age\n7;1;\n8;0;50\n")
    table = SecondTable(path, ReadOptions())
    assert table.join(record("n", patient="7", label="0", age="61"))["columns"] == {"Label": "1", "age": "61"}
    assert table.join(record("n", patient="9"))["columns"] == {"Label": "", "age": ""}
    path.write_text("patient_id,label\n7,1\n7,0\n")
    with pytest.raises(OcpipeError, match="line 3"):
        SecondTable(path, ReadOptions())


@pytest.mark.parametrize(("true", "train_on"), [(["yes", "no", "no", ""], "true"), (["yes", "", "", ""], "weak")])
def test_weak_labels_are_trained_on_where_true_ones_are_few(true, train_on):
    records = [
        r | {"labels": [{"name": "rule", "value": weak}]} for r, weak in zip(labelled(*true), "1100", strict=True)
    ]
    built, _ = build(records, weak_label="rule")
    assert (built.train_on, built.labels["weak"].tolist(), built.labels["true"][0]) == (train_on, [1, 1, 0, 0], 1)


def test_a_window_needs_its_annotator():
    with pytest.raises(OcpipeError, match="keyword_window"):
        build(labelled("0", "1"), "features.words.window=true")


def test_a_case_without_its_date_is_left_out_whatever_its_class_is_called():
    cases = [("a", "relapsed", "2021-01-01"), ("b", "relapsed", ""), ("c", "relapsed", ""), ("d", "well", "")]
    records = [note for name, label, event in cases for note in patient(name, label, ["2020-01-01"], event)]
    assert list(notes_read(build(records, "timeline.cutoff=event", unit="patient")[0])) == ["a", "d"]
    with pytest.raises(OcpipeError, match="no record can be cut"):
        build(records[1:], "timeline.cutoff=event", unit="patient")
