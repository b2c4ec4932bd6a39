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
from ocpipe.typesystem.frame_kinds import FRAME_KINDS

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
    """Returns the notes of one source that hold evidence, once for each kind of frame that the source labels.

    Raises OcpipeError at a file that is faulty, or if none holds evidence.
    """
    read = list(read_labels(source, options, notices))
    by_kind = [_evidence([labels for labels in read if labels.content.kind == kind]) for kind in FRAME_KINDS]
    # Labels without a single event say that nobody looked for events, and likewise for frames.
    labelled = [(gold, left) for gold, left in by_kind if any(p.frames for labels in gold for p in labels.passages)]
    chosen = labelled or by_kind[:1]
    gold, left_out = chosen[0]
    if not gold:
        raise OcpipeError((_NOTHING_REVIEWED if left_out[_UNREVIEWED] else _NO_FRAMES).format(source))
    notices += left_out
    return [labels for gold, _ in chosen for labels in gold]


def _evidence(read: list[Labels]) -> tuple[list[Labels], Counter[str]]:
    """Returns the notes that hold evidence of one kind, and counts what is left out."""
    gold: list[Labels] = []
    left_out: Counter[str] = Counter()
    under_review = False
    for labels in read:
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
        return [], left_out
    if under_review:  # then a blank page is one that nobody opened
        left_out[_UNREVIEWED] += len(gold) - len(not_blank)
        gold = not_blank
    return gold, left_out


def read_labels(source: Path, options: ReadOptions, notices: Counter[str], need_text: bool = True) -> Iterator[Labels]:
    """Returns every note of a source, once for each kind, with the frames it came with, whoever made them."""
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
        read = [Labels.of_document(document, kind) for kind in FRAME_KINDS]
        if any(_has_loose_element(document, labels) for labels in read):
            notices[_LOOSE] += 1
        yield from read


def _has_loose_element(document: Document, labels: Labels) -> bool:
    """It may be left from a deleted frame, or the reviewer has forgotten its arc."""
    tied = {(element.begin, element.end) for frame in labels.content.frames for element in frame.elements}
    return any((each.begin, each.end) not in tied for each in document.select(labels.content.kind.element_type))


def _with_patients(read: list[Labels], options: ReadOptions, notices: Counter[str]) -> Iterator[Labels]:
    ids = dict.fromkeys((labels.content.note_id, labels.content.patient_id) for labels in read)
    joined = join_metadata((Note(note_id, patient_id=patient_id) for note_id, patient_id in ids), options, notices)
    patients = dict(zip(ids, (note.patient_id for note in joined), strict=True))
    for labels in read:
        content = labels.content
        yield replace(labels, content=replace(content, patient_id=patients[content.note_id, content.patient_id]))
