"""Our labels of frames and events, joined to the public texts that they point into."""

import csv
import json
import random
import re
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.public_data import SHARED, public_notes
from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.components.frames.training.held_out import split_by_patient
from ocpipe.pipeline.sentences import split_sentences
from ocpipe.typesystem.frame_kinds import EVENTS

CORPORA = Path(__file__).parents[2] / "corpora"
_HELD_OUT = 0.05
_EVENTS_HELD_OUT = 0.07
_NEGATIVES = 2500
_MAY_HOLD_AN_EVENT = re.compile(
    r"""(?ix) cancer | carcin | malign | metasta | oncolog | neoplas | chemo | radiother | leuk[ae]+mi | tumou?r
    | (?:lymph|sarc|melan|myel|blast|gli|cyt|semin|thym|theli)oma | hodgkin | myelodys | mastectom | lumpectom
    | tamoxifen | \b(?:ca|dcis|bcc|scc|cll|aml|cml|died|death|dead|expired|deceased|passed[ ]away|autopsy)\b"""
)
_LIKE_A_TRIGGER = re.compile(
    "om[ae]|ectom|canc|carc|tum|mal[il]g|neopl|meta|radi|chem|lesi|mass|nod|sect|exci|emia|therap|abla"
)


@cache
def notes_of(split: str) -> dict[str, Any]:
    return {note.note_id: note for note in public_notes() if note.split == split}


@cache
def case_reports(split: str) -> dict[str, str]:
    rows = read_rows(SHARED / "corpora/cases/cases.jsonl")
    return {row["note_id"]: row["text"] for row in rows if row["split"] == split}


def text_of(note_id: str, split: str) -> str:
    return case_reports(split).get(note_id) or notes_of(split)[note_id].text


def patient_of(note_id: str) -> str:
    return note_id[:12] if note_id.startswith("TCGA") else note_id.partition("_doc")[0]


def is_pathology(note_id: str) -> bool:
    return note_id.startswith("TCGA")


def unlabelled_notes() -> list[Any]:
    """The training split, less the patients of the published test sets."""
    notes = notes_of("train")
    with (SHARED / "corpora/tcga/reports.csv").open(encoding="utf-8", newline="") as file:
        published = {row["patient_id"] for row in csv.DictReader(file) if row["published_sets"]}
    return [note for note in notes.values() if patient_of(note.note_id) not in published]


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@cache
def passages(name: str) -> list[Passage]:
    """Those of corpora/frames/NAME.jsonl."""
    rows = read_rows(CORPORA / "frames" / f"{name}.jsonl")
    return [_passage(row, "" if "text" in row else notes_of(name)[row["note_id"]].text) for row in rows]


@cache
def corrected_notes() -> list[Passage]:
    notes = notes_of("train") | notes_of("dev")
    return [_passage(row, notes[row["note_id"]].text) for row in read_rows(CORPORA / "corrected/prose_reports.jsonl")]


def _passage(row: dict[str, Any], note: str) -> Passage:
    frames = tuple(
        Frame(frame["frame"], frame["begin"], frame["end"], tuple(Element(**e) for e in frame["elements"]))
        for frame in row["frames"]
    )
    begin = row.get("begin", 0)
    text = row.get("text", note[begin : row.get("end")])
    return Passage(row["note_id"], patient_of(row["note_id"]), text, begin, frames, note)


def training_and_held_out() -> tuple[list[Passage], list[Passage]]:
    """Training stops by patients of the training split, never by dev."""
    return split_by_patient(passages("train"), _HELD_OUT)


def lookalikes() -> list[Passage]:
    """Model-written sentences with words that are easily taken for triggers."""
    lines = (CORPORA / "frames/no_frames.txt").read_text(encoding="utf-8").splitlines()
    return [Passage(f"no-frames-{number}", None, line) for number, line in enumerate(lines)]


def negatives() -> list[Passage]:
    """Ordinary sentences without any word like a trigger: the labelled passages were chosen for having one."""
    labelled = passages("train") + passages("written")
    triggers = {p.text[f.begin - p.begin : f.end - p.begin].lower() for p in labelled for f in p.frames}
    held_out = {passage.patient for passage in training_and_held_out()[1]}
    notes = [note for note in unlabelled_notes() if patient_of(note.note_id) not in held_out]
    chance = random.Random(0)
    found = []
    for note in chance.choices(notes, [1 if is_pathology(note.note_id) else 3 for note in notes], k=2 * _NEGATIVES):
        if sentences := split_sentences(note.text):
            begin, end = chance.choice(sentences)
            text = note.text[begin:end].lower()
            if len(text) < 300 and not _LIKE_A_TRIGGER.search(text) and triggers.isdisjoint(re.findall("[a-z]+", text)):
                found.append(Passage(note.note_id, None, note.text[begin:end], begin, note=note.text))
    return found[:_NEGATIVES]


@cache
def event_notes(name: str) -> list[Passage]:
    """Returns the notes, or the passages of notes, of corpora/events/NAME.jsonl."""
    split = "dev" if name == "dev" else "train"
    return [
        _with_events(row, row.get("text") or text_of(row["note_id"], split))
        for row in read_rows(CORPORA / "events" / f"{name}.jsonl")
    ]


def _with_events(row: dict[str, Any], note: str) -> Passage:
    events = tuple(
        Frame(e["type"], e["begin"], e["end"], tuple(Element(**each) for each in e["elements"]), e["modality"])
        for e in row["events"]
    )
    begin, patient = row.get("begin", 0), row.get("patient_id") or patient_of(row["note_id"])
    return Passage(
        row["note_id"], patient, note[begin : row.get("end")], begin, events, note, EVENTS, row.get("note_type")
    )


def event_training_and_held_out() -> tuple[list[Passage], list[Passage]]:
    return split_by_patient(event_notes("train") + event_notes("written"), _EVENTS_HELD_OUT)


def notes_without_cancer(split: str) -> list[Passage]:
    """Returns the clinic notes and case reports that have no word for a cancer, its treatment or a death."""
    labelled = {note.note_id for note in event_notes(split)}
    return [
        Passage(note.note_id, None, note.text, note=note.text, kind=EVENTS)
        for note in notes_of(split).values()
        if not (is_pathology(note.note_id) or note.note_id in labelled or _MAY_HOLD_AN_EVENT.search(note.text))
    ]
