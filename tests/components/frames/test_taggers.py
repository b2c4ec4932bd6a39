import json
import runpy
from pathlib import Path

import pytest

from ocpipe.components.frames import FrameElements, LexicalUnitKeywords, LexicalUnits, reader, stretches
from ocpipe.components.sectionizer import Sectionizer
from ocpipe.components.sentences import Sentences
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem import ctakes, own

ROOT = Path(__file__).parents[3]
SAMPLE = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("corpora/sample/*/*.txt"))]


@pytest.fixture(scope="module")
def annotators():
    annotators = [Sectionizer(), Sentences(), LexicalUnits(), FrameElements()]
    for annotator in annotators:
        annotator.prepare()
    return annotators


def run(annotators, *notes):
    notes = [Document(note) if isinstance(note, str) else note for note in notes]
    for annotator in annotators:
        annotator.process(notes)
    return [to_record(note)["frames"] for note in notes]


def outline(frames):
    return [(frame["text"], {element["role"]: element["text"] for element in frame["elements"]}) for frame in frames]


def test_each_frame_gets_its_own_elements(annotators):
    (frames,) = run(annotators, "🙂 Her mother had colon cancer, and her sister had thyroid cancer.\r\nNo mass.")
    assert outline(frames) == [
        ("cancer", {"FAMILYHISTORY": "mother", "LOCATION": "colon"}),
        ("cancer", {"FAMILYHISTORY": "sister", "LOCATION": "thyroid"}),
        ("mass", {"POLARITY": "No"}),
    ]
    assert all(0.9 < frame["confidence"] < 1 for frame in frames)


@pytest.mark.parametrize("word", ["carcinorna", "adenocarcinmoa", "CARCINOMMA", "angiomyxosarcoma"])
def test_misspelt_and_unseen_triggers_are_found(annotators, word):
    (frames,) = run(annotators, f"Biopsy showed invasive {word} of the left lung.")
    assert [(frame["frame"], frame["text"]) for frame in frames] == [("CANCER_DIAGNOSIS", word)]


def test_a_field_name_is_read_with_its_value(annotators):
    document = Document("Right ovary:\nNo tumor seen.")
    document.add(ctakes.SENTENCE, 0, 12)
    document.add(ctakes.SENTENCE, 13, 27)
    assert outline(run(annotators[2:], document)[0]) == [("tumor", {"LOCATION": "Right ovary", "POLARITY": "No"})]


def test_other_meanings_are_no_frames(annotators):
    texts = ["Body mass index is 31.", "Back pain with radiation to the right leg.", "Seen at the Cancer Center."]
    texts += ["She met with the dietitian.", "Stains are negative for NKX2.2.", "The tumor proportion score was 5%."]
    assert run(annotators, *texts) == [[]] * len(texts)


def test_a_sentence_without_a_likely_trigger_is_not_encoded(annotators, monkeypatch):
    read, encode = [], reader.encode
    monkeypatch.setattr(reader, "encode", lambda model, lines, kinds: read.extend(lines) or encode(model, lines, kinds))
    run(annotators, "She sleeps well. There is a firm mass. Her lungs are clear.")
    assert [" ".join(line.words) for line in read] == ["There is a firm mass ."]


def test_results_depend_neither_on_the_batch_nor_on_what_was_cached(annotators, monkeypatch):
    together = run(annotators, *SAMPLE)
    assert sum(map(len, together)) > 50
    assert [run(annotators, text)[0] for text in SAMPLE] == together
    monkeypatch.setattr(stretches, "_TOKENS_AT_ONCE", 100)
    assert run(annotators, *SAMPLE) == together


def test_only_roles_of_the_schema_are_given(annotators):
    schema = annotators[2].schema()
    document = Document("Her mother had a radical, firm, unresectable 3 cm grade 2 carcinoma of the breast.")
    begin = document.text.index("carcinoma")
    for name in schema.frames:
        document.add(own.FRAME, begin, begin + 9, frame=name)
    (frames,) = run(annotators, document)
    assert len(frames) == 3
    assert all(frame["elements"] for frame in frames)
    assert all(schema.allows(frame["frame"], element["role"]) for frame in frames for element in frame["elements"])


def test_existing_frames_and_reviewed_text_are_left_alone(annotators):
    document = Document("No mass. No lesion. No tumor. No nodule.")
    document.add(own.REVIEWED, 0, 8)
    document.add(own.FRAME, 12, 18, frame="TUMOR_DESCRIPTION", frameElements=document.array([]))
    document.add(own.FRAME, 23, 28, frame="THEIRS")
    (first,) = run(annotators, document)
    assert outline(first) == [("lesion", {}), ("tumor", {}), ("nodule", {"POLARITY": "No"})]
    assert "schema lacks" in document.notices[0]
    assert run(annotators, document) == [first]


def test_a_line_with_very_many_triggers(annotators):
    (frames,) = run(annotators[2:], "invasive ductal carcinoma, " * 700)
    assert len(frames) == 700
    assert all(abs(element["begin"] - frame["begin"]) < 500 for frame in frames for element in frame["elements"])


def test_the_keyword_baseline_takes_every_listed_word():
    baseline = LexicalUnitKeywords()
    baseline.prepare()
    (frames,) = run([baseline, baseline], "Body MASS index; masses; Cancer Center; glioma")
    assert [(f["frame"], f["text"]) for f in frames] == [("TUMOR_DESCRIPTION", "MASS"), ("CANCER_DIAGNOSIS", "Cancer")]
    with pytest.raises(OcpipeError, match="lists no lexical_units"):
        LexicalUnitKeywords(keywords="cancer").prepare()


def test_accuracy_on_whole_dev_notes(annotators, shared):
    gold = [json.loads(line) for line in (ROOT / "corpora/frames/dev.jsonl").read_bytes().splitlines()]
    wanted = {passage["note_id"] for passage in gold}
    notes = [note for note in runpy.run_path(str(shared / "corpora/notes.py"))["notes"]() if note.note_id in wanted]
    found = run(annotators, *(note.text for note in notes))
    records = [{"note_id": note.note_id, "frames": frames} for note, frames in zip(notes, found, strict=True)]
    scores = runpy.run_path(str(shared / "frames/score.py"))["score"](gold, records)
    assert scores["triggers"][2] >= 98
    assert scores["elements"][2] >= 88
