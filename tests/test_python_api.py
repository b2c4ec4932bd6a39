import datetime
import subprocess
import sys

import pytest

import ocpipe
from ocpipe import OcpipeError


@pytest.fixture(scope="module")
def pipeline():
    return ocpipe.load("concepts.yaml")


def identity(document):
    return document.note_id, document.patient_id, document.date


def test_a_table_has_the_rows_of_the_csv_format(pipeline):
    rows = pipeline.table(["Nothing.", {"Note_ID": "b", "Text": "No carcinoma."}], "mentions")
    assert [(row["note_id"], row["text"], row["negated"]) for row in rows] == [("b", "carcinoma", True)]
    with pytest.raises(OcpipeError, match="Did you mean 'mentions'"):
        pipeline.table([], "mention")


def test_ids_and_dates_become_text(pipeline):
    document = ocpipe.Document("A mass.", 12, patient_id=7, date=datetime.date(2020, 1, 2))
    assert identity(pipeline(document)) == ("12", "7", "2020-01-02")
    with pytest.raises(OcpipeError, match="YYYY-MM-DD"):
        pipeline({"text": "A mass.", "date": "3/4/2021"})


def test_a_dataframe_is_taken_by_its_rows(pipeline):
    pandas = pytest.importorskip("pandas")
    dates = pandas.to_datetime(["2021-03-04 10:00", None])
    notes = pandas.DataFrame({"text": ["A mass.", "None."], "patient_id": [7, None], "date": dates, "age": [61, 70]})
    with pytest.raises(OcpipeError, match="to_dict"):
        pipeline.pipe(notes)
    documents = list(pipeline.pipe(notes.to_dict("records")))
    assert list(map(identity, documents)) == [("1", "7", "2021-03-04"), ("2", None, None)]
    assert documents[0].columns == {"age": "61"}


@pytest.mark.parametrize(
    ("texts", "message"),
    [("A mass.", "many texts"), (["A mass.", None], "number 2 is of type NoneType"), ([{"body": "x"}], "key 'text'")],
)
def test_what_is_no_text_is_refused(pipeline, texts, message):
    with pytest.raises(OcpipeError, match=message):
        list(pipeline.pipe(texts))


def test_settings_are_named_as_they_were_given():
    with pytest.raises(OcpipeError, match=r"settings\['assertion'\]: write the key as 'annotator.parameter'"):
        ocpipe.load("concepts.yaml", {"assertion": {"overwrite": True}})


@pytest.mark.parametrize("source", ["-", "unguarded.py"])
def test_workers_start_from_any_script_and_change_nothing(source, tmp_path):
    script = (
        "import ocpipe\n"
        "pipeline, texts = ocpipe.load('convert.yaml'), [f'Note {n}' for n in range(100)]\n"
        "print(list(pipeline.records(texts, workers=2)) == list(pipeline.records(texts)))\n"
    )
    (tmp_path / "unguarded.py").write_text(script)
    done = subprocess.run(
        [sys.executable, source], input=script, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_values_added_to_the_concepts_pipeline_are_assessed(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: concepts.yaml\npipeline: [values]")
    rows = ocpipe.load(tmp_path / "mine.yaml").table(["Her mother had stage IV breast cancer."], "values")
    assert [(row["text"], row["subject"]) for row in rows] == [("stage IV", "family_member")]


@pytest.mark.parametrize("arguments", [({"pipeline": ["sentences"]},), (None,), ("concepts.yaml", "lexicon=a")])
def test_load_says_what_it_takes(arguments):
    with pytest.raises(ocpipe.OcpipeError, match="lexicon': PATH"):
        ocpipe.load(*arguments)


def test_torch_has_one_thread_while_a_pipeline_works_and_the_callers_afterwards(monkeypatch):
    import torch

    pipeline, threads, before = ocpipe.load("concepts.yaml"), [], torch.get_num_threads()
    monkeypatch.setattr(pipeline.annotators[0], "process", lambda _: threads.append(torch.get_num_threads()))
    torch.set_num_threads(2)
    try:
        pipeline("A mass")
        assert (threads, torch.get_num_threads()) == ([1], 2)
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize("word", ["doesnâ€™t", "doesn?t", "DOESN???T", "doesn\\u2019t", "doesn=E2=80=99t"])
def test_a_garbled_text_is_refused(word):
    with pytest.raises(ocpipe.OcpipeError, match="Text number 2: the text is garbled"):
        list(ocpipe.load("convert.yaml").pipe(["Pain? T2 = 4", f"She {word} have liver metastases."]))


@pytest.mark.parametrize("settings", [5, [1], "a.b=c"])
def test_settings_of_another_type_are_refused(settings):
    with pytest.raises(ocpipe.OcpipeError, match="must be a mapping"):
        ocpipe.load("convert.yaml", settings)


def test_a_garbled_row_is_refused():
    with pytest.raises(ocpipe.OcpipeError, match="Row number 1: the text is garbled"):
        ocpipe.load("convert.yaml")({"text": "She doesnâ€™t have liver metastases."})
