"""Reads labelled notes, from brat folders, XMI and JSON Lines, to train or score on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ocpipe.components.frames.passage import Passage
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.metadata import join_metadata
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import RUN_MARK, read_notes
from ocpipe.pipeline.note import Note
from ocpipe.review.json_labels import is_json_lines, read_json_labels
from ocpipe.review.labels import Labels
from ocpipe.typesystem import own

_NO_NOTES = (".md", ".yaml", ".yml", ".conf")
_NO_FRAMES = "{} holds no labelled frames. They are read from brat's events, ocpipe's XMI, and JSON Lines."
_NOTHING_REVIEWED = (
    "ocpipe pre-annotated the notes in {}, and no text there is marked as reviewed. In brat, lay a Reviewed span "
    "over the text that you have checked, or a Reviewed_note span on any word of a note that you have checked whole."
)
_UNREVIEWED = "Left out: a note in which no text is marked as reviewed"
_EDITED = "Left out: a note's corrections that lie outside the text marked as reviewed"
_LOOSE = "Notes with an element that no arc ties to a frame, and which is therefore no label"
_UNLABELLED = "Left out: a note that comes without labels"


def read_passages(
    sources: Iterable[str | Path], options: ReadOptions | None = None, notices: Counter[str] | None = None
) -> list[Passage]:
    """All text that is evidence, with its frames. `notices` counts what was left out."""
    notices = Counter() if notices is None else notices
    gold = (labels for source in sources for labels in read_gold(Path(source), options or ReadOptions(), notices))
    return [passage for labels in gold for passage in labels.passages]


def read_gold(source: Path, options: ReadOptions, notices: Counter[str]) -> list[Labels]:
    """The notes of one source that hold evidence. Raises OcpipeError at a file that is faulty, or if none does."""
    gold: list[Labels] = []
    left_out: Counter[str] = Counter()
    under_review = False
    for labels in read_labels(source, options, notices):
        in_review = labels.pre_annotated or bool(labels.reviewed)
        under_review |= in_review or labels.edited
        if in_review and labels.edited:
            left_out[_EDITED] += 1
        if labels.passages:
            gold.append(labels)
        elif labels.pre_annotated:
            left_out[_UNREVIEWED] += 1
    not_blank = [labels for labels in gold if labels.reviewed or labels.content.frames]
    if not not_blank:  # notes without a single frame, such as cTAKES's XMI, would teach that no text has one
        raise OcpipeError((_NOTHING_REVIEWED if left_out[_UNREVIEWED] else _NO_FRAMES).format(source))
    if under_review:  # then a blank page is one that nobody opened
        left_out[_UNREVIEWED] += len(gold) - len(not_blank)
        gold = not_blank
    notices += left_out
    return gold


def read_labels(source: Path, options: ReadOptions, notices: Counter[str], need_text: bool = True) -> Iterator[Labels]:
    """Every note of a source with the frames it came with, whoever made them."""
    json_files = _json_files(source)
    if not json_files:
        return _read_documents(source, options, notices)
    read = (labels for path in json_files for labels in read_json_labels(path, options.encoding, need_text))
    return _with_patients(list(read), options, notices) if options.metadata else read


def _json_files(source: Path) -> list[Path]:
    """The source itself, or the files of a folder that holds no other notes, such as a run's `jsonl`."""
    if not source.is_dir():
        return [source] if source.exists() and is_json_lines(source) else []
    if (source / RUN_MARK).exists():
        return [] if (source / "brat").is_dir() else sorted(source.glob("jsonl/*.jsonl"))
    files = [path for path in sorted(source.iterdir()) if path.name[0] != "." and path.suffix not in _NO_NOTES]
    return files if all(map(is_json_lines, files)) else []


def _read_documents(source: Path, options: ReadOptions, notices: Counter[str]) -> Iterator[Labels]:
    # Of a run's formats, people correct brat.
    if (source / RUN_MARK).exists() and (source / "brat").is_dir():
        source /= "brat"
    for note in read_notes([source], options, notices):
        if note.problem is not None:
            raise OcpipeError(note.problem)
        if note.load is None:
            notices[_UNLABELLED] += 1
            continue
        try:
            document = note.open()
        except OcpipeError as error:
            raise OcpipeError(f"{note.note_id}: {error}") from None
        notices.update(set(document.notices))
        labels = Labels.of_document(document)
        if _has_loose_element(document, labels):
            notices[_LOOSE] += 1
        yield labels


def _has_loose_element(document: Document, labels: Labels) -> bool:
    """It may be left from a deleted frame, or the reviewer has forgotten its arc."""
    tied = {(element.begin, element.end) for frame in labels.content.frames for element in frame.elements}
    return any((element.begin, element.end) not in tied for element in document.select(own.FRAME_ELEMENT))


def _with_patients(read: list[Labels], options: ReadOptions, notices: Counter[str]) -> Iterator[Labels]:
    notes = (Note(labels.content.note_id, patient_id=labels.content.patient_id) for labels in read)
    for labels, note in zip(read, join_metadata(notes, options, notices), strict=True):
        yield replace(labels, content=replace(labels.content, patient_id=note.patient_id))
