import json
import runpy
import tarfile
from pathlib import Path

import pytest

import ocpipe
from ocpipe.components.frames import reader
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import own
from tests.annotated import add_event

STEPS = "sectionizer, sentences, {cui_mapper}, {lexical_units}, frame_elements, values, {assertion}, events"


def load(folder, **settings):
    steps = {name: json.dumps({name: settings.get(name, {})}) for name in ("cui_mapper", "lexical_units", "assertion")}
    (folder / "events.yaml").write_text(f"pipeline: [{STEPS.format(**steps)}]")
    return ocpipe.load(folder / "events.yaml")


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    return load(tmp_path_factory.mktemp("events"))


def events_of(pipeline, note):
    return [(e["type"], e["modality"], e["text"]) for e in ocpipe.to_record(pipeline(note))["events"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The melanoma recurred in the left groin.", ("recurrence", "fact", "recurred")),
        ("There is no evidence of recurrence.", ("recurrence", "denied", "recurrence")),
        ("The liver lesion is suspicious for a metastasis.", ("metastasis", "suspected", "metastasis")),
        ("We discussed the risk of recurrence.", ("recurrence", "unreal", "recurrence")),
        ("Her aunt had ovarian cancer.", ("cancer", "other_person", "cancer")),
        ("FAMILY HISTORY:\nColon cancer.", ("cancer", "other_person", "cancer")),
        ("Two of 14 axillary nodes contain metastatic carcinoma.", ("nodal_spread", "fact", "metastatic")),
        ("He declined chemotherapy.", ("drug", "denied", "chemotherapy")),
        ("She received chemoradiation.", ("drug", "fact", "chemoradiation")),
        ("She received chemoradiation.", ("radiation", "fact", "chemoradiation")),
    ],
)
def test_types_and_modalities(pipeline, text, expected):
    assert expected in events_of(pipeline, text)


@pytest.mark.parametrize(
    "text",
    [
        "Recurrent urinary tract infection.",
        "The recurrent laryngeal nerve was spared.",
        "Problem list:\nType 2 diabetes mellitus (HCC)",
        "Back pain with radiation to the leg.",
        "She takes ondansetron and lisinopril.",
    ],
)
def test_other_meanings_are_no_events(pipeline, text):
    assert events_of(pipeline, text) == []


def test_an_event_points_to_its_concepts_and_dates(pipeline):
    text = "🙂 Liver metastases were found in March 2019. Tarceva was stopped in June 2020 because of a rash."
    record = ocpipe.to_record(pipeline(text))
    spread, drug = record["events"]
    site = next(element for element in spread["elements"] if element["role"] == "SITE")
    assert "liver" in record["mentions"][site["mention"]]["code"]
    assert (spread["date"], drug["date"], drug["end_date"]) == ("2019-03", None, "2020-06")
    assert record["mentions"][drug["mention"]]["code"] == "cancer-drug:erlotinib"
    assert {e["role"]: e["text"] for e in drug["elements"]} == {"STOP": "stopped", "END": "June 2020", "WHY": "rash"}
    assert 0.5 < drug["confidence"] < 1


def test_a_misspelt_drug_takes_the_concept_of_its_twin_in_the_note(pipeline):
    text = "She began cyclophosphamide and vincristine. Cyclophosphomide was stopped, and vinblistine was started."
    first, _, misspelt, other = ocpipe.to_record(pipeline(text))["events"]
    assert (misspelt["mention"], other["mention"]) == (first["mention"], None)


def test_one_encoder_reads_a_sentence_once_for_frames_and_events(pipeline, monkeypatch):
    read, encode = [], reader.encode
    monkeypatch.setattr(reader, "encode", lambda model, lines, kinds: read.extend(lines) or encode(model, lines, kinds))
    record = ocpipe.to_record(pipeline("She sleeps well. The carcinoma has recurred. She takes letrozole."))
    assert (len(record["frames"]), len(record["events"])) == (1, 3)
    assert [" ".join(line.words) for line in read] == ["The carcinoma has recurred .", "She takes letrozole ."]


def test_a_reviewers_event_wins_and_is_linked(pipeline):
    document = Document("The cancer recurred in May 2020. She takes letrozole.")
    document.add(own.REVIEWED, 0, 32, kinds="events")
    event = add_event(document, "recurred", "recurrence", "suspected", [("DATE", "May 2020")])
    assert events_of(pipeline, document) == [("recurrence", "suspected", "recurred"), ("drug", "fact", "letrozole")]
    assert event.date == "2020-05"


def test_a_review_of_frames_alone_says_nothing_of_events(pipeline):
    document = Document("She takes letrozole.")
    document.add(own.REVIEWED, 0, 20)
    assert events_of(pipeline, document) == [("drug", "fact", "letrozole")]


@pytest.mark.parametrize("name", ["QZ-7", "Blorp", "kwixo"])
def test_a_drug_that_only_a_sites_lexicon_knows_is_found(tmp_path, name):
    (tmp_path / "ours.tsv").write_text(f"name\ttui\n{name}\tT121\n")
    pipeline = load(tmp_path, cui_mapper={"lexicon": ["ours.tsv", "oncology"]})
    record = ocpipe.to_record(pipeline(f"Her lung cancer progressed. She was started on {name} in May 2020."))
    drug = record["events"][-1]
    assert (drug["type"], drug["text"], record["mentions"][drug["mention"]]["name"]) == ("drug", name, name)


def test_a_sites_ignored_term_gives_no_frame_or_event(tmp_path, pipeline):
    text = "She has carcinoma duty."
    assert events_of(pipeline, text)
    (tmp_path / "ours.tsv").write_text("name\tkind\ncarcinoma duty\tignore\n")
    record = ocpipe.to_record(load(tmp_path, cui_mapper={"lexicon": ["ours.tsv", "oncology"]})(text))
    assert (record["frames"], record["events"]) == ([], [])


def test_a_sites_cue_sets_the_modality(tmp_path, pipeline):
    text = "CT shows zilch liver metastases."
    assert events_of(pipeline, text) == [("metastasis", "fact", "metastases")]
    (tmp_path / "cues.yaml").write_text("negated: {before: zilch}")
    assert events_of(load(tmp_path, assertion={"cues": ["cues.yaml"]}), text) == [
        ("metastasis", "denied", "metastases")
    ]


@pytest.mark.parametrize("design", ["shared", "paper"])
def test_a_model_of_the_first_release_loads_and_events_are_found_beside_it(tmp_path, design):
    with tarfile.open(Path(__file__).parents[1] / "models-0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    pipeline = load(tmp_path, lexical_units={"model": design})
    (frame,) = ocpipe.to_record(pipeline("There is a growth in the colon."))["frames"]
    assert (frame["frame"], frame["text"], frame["elements"][0]["text"]) == ("GROWTH", "growth", "colon")
    assert events_of(pipeline, "She takes letrozole.") == [("drug", "fact", "letrozole")]


def test_accuracy_on_whole_dev_notes(pipeline, shared):
    gold = [json.loads(line) for line in (shared / "course/dev.jsonl").read_bytes().splitlines()]
    records = map(ocpipe.to_record, pipeline.pipe(Document(note["text"], note["note_id"]) for note in gold))
    scores = runpy.run_path(str(shared / "course/score.py"))["score_events"](gold, list(records))
    assert scores["events with modality"][2] >= 86.5
    assert scores["elements"][2] >= 80.4
