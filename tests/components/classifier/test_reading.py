import pytest

from ocpipe import OcpipeError, ReadOptions
from ocpipe.components.classifier.cohort.columns import NOT_IN_TABLE
from ocpipe.components.classifier.reading import COPIED, read_cohort
from ocpipe.components.classifier.stored import records
from ocpipe.components.classifier.study.loading import load_study
from tests.cohorts import NOTES, run, write_csv

ROWS = [{"note_id": f"n{n}", "patient_id": f"{n:03}", "Label": n % 2, "text": "Seen."} for n in range(40)]


@pytest.fixture
def read(tmp_path):
    def cohort_of(rows=ROWS, *settings, table=None, **flags):
        descriptor, study = load_study("convert.yaml", [f"study.{s}" for s in settings], {"label": "label"} | flags)
        notes, table = write_csv(tmp_path / "notes.csv", rows), table and write_csv(tmp_path / "table.csv", table)
        return read_cohort([str(notes)], descriptor, study, ReadOptions(), table)

    return cohort_of


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (ROWS, {"label": "lable"}, "Did you mean 'Label'"),
        (ROWS * 2, {}, "More than one note"),
        (ROWS[::2], {}, "two classes"),
        ([*ROWS[::2], ROWS[1]], {}, "Too few patients to train on: 20 of '0', 1 of '1'"),
        ([row | {"age": ">89" if row["Label"] else "50"} for row in ROWS], {"structured": ["age"]}, "plain number"),
        (ROWS, {"table": [{"id": "001", "label": 1}]}, "holds the patient_id, give it that name"),
        ([{"text": "Seen."}], {"table": [{"patient_id": "1", "label": 1}]}, "the notes have none"),
    ],
)
def test_faults_are_found_before_the_pipeline_runs(read, monkeypatch, rows, flags, message):
    monkeypatch.setattr(records, "annotate", None)
    with pytest.raises(OcpipeError, match=message):
        read(rows, **flags)


def test_a_window_needs_its_annotator(read):
    with pytest.raises(OcpipeError, match="keyword_window"):
        read(ROWS, "features.words.window=true")


def test_training_reads_the_words_that_prediction_will(tmp_path):
    descriptor, study = load_study("treatment-change.yaml", ["keyword_window.words=3", "study.weak_label=null"])
    text = "A&amp;E con\ufb01rmed KRAS ampli\ufb01cation today"
    notes = write_csv(tmp_path / "n.csv", [row | {"treatment_change": row["Label"], "text": text} for row in ROWS])
    corpus = read_cohort([str(notes)], descriptor, study, ReadOptions()).corpus
    assert corpus.sequences("tokens")[0] == ["a", "e", "confirmed", "kras", "amplification", "today"]
    assert corpus.sequences("tokens", window=True)[0] == ["confirmed", "kras", "amplification"]


def test_a_table_that_lost_its_zeros_and_some_rows(read):
    cohort = read(table=[{"patient_id": n, "stage": n % 3} for n in range(30)], label="stage")
    assert (len(cohort.examples), cohort.notices[NOT_IN_TABLE]) == (30, 10)
    assert all(label == int(e.name[1:]) % 3 for e, label in zip(cohort.examples, cohort.targets, strict=True))


def test_suspect_cohorts_are_pointed_out(read):
    rows = [row | {"age": 30 + n, "relapse_site": "bone" if row["Label"] else ""} for n, row in enumerate(ROWS)]
    assert read(rows, structured=["age"]).warnings == []
    [warning] = read(rows, structured=["age", "relapse_site"]).warnings
    assert "'relapse_site' alone" in warning
    [warning] = read([*ROWS[1:], ROWS[0] | {"Label": "Yse"}]).warnings
    assert "'Yse' (1)" in warning
    assert read([*ROWS[2:], *(row | {"text": "A long report. " * 30} for row in ROWS[:2])]).notices[COPIED] == 2


def test_cutting_only_the_cases_is_pointed_out(read):
    def warnings(controls_date):
        rows = [row | {"date": "2020-01-01", "event": "2021-06-01" if row["Label"] else controls_date} for row in ROWS]
        return read(rows, "timeline.cutoff=event", unit="patient").warnings

    assert "add a landmark" in warnings("")[0]
    assert warnings("2021-06-01") == []


def test_xmi_brings_its_patients_and_findings(tmp_path):
    assert run("process", "-d", "concepts.yaml", NOTES, "-o", tmp_path).exit_code == 0
    descriptor, study = load_study("convert.yaml", flags={"label": "distant_recurrence", "unit": "patient"})
    cohort = read_cohort([str(tmp_path)], descriptor, study, ReadOptions(), NOTES)
    assert (len(cohort.examples), cohort.annotated_input) == (80, True)
    assert cohort.notes[0].findings.concepts
