"""A document as plain data: the record of the `jsonl` format, from which tables, pages and summaries are made."""

import json
from collections import defaultdict
from typing import Any

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.typesystem import ctakes, own

FORMAT_VERSION = 1
Record = dict[str, Any]

# cTAKES has two more subjects, for organ donors.
_SUBJECTS = {None: ctakes.PATIENT, ctakes.PATIENT: ctakes.PATIENT, ctakes.FAMILY_MEMBER: ctakes.FAMILY_MEMBER}


def to_record(document: Document) -> Record:
    text = document.text
    cues: defaultdict[int, list[Record]] = defaultdict(list)
    for cue in document.select(own.CUE):
        cues[id(cue.target)].append({"attribute": cue.attribute, **_span(cue, text)})
    frames = document.select(own.FRAME)
    frame_numbers = {id(frame): number for number, frame in enumerate(frames)}
    return {
        "format_version": FORMAT_VERSION,
        "note_id": document.note_id,
        "patient_id": document.patient_id,
        "date": document.date,
        "note_type": document.note_type,
        "text": text,
        "pre_annotated": document.pre_annotated,
        "reviewed": [
            {"begin": span.begin, "end": span.end, "basis": span.basis or own.MARKED}
            for span in document.select(own.REVIEWED)
        ],
        "sections": _sections(document),
        "sentences": [{"begin": span.begin, "end": span.end} for span in document.select(ctakes.SENTENCE)],
        "mentions": [_with_concept(_finding(mention, text, cues), mention) for mention in document.mentions()],
        "frames": [
            {
                "frame": frame.frame,
                **_finding(frame, text, cues),
                "confidence": frame.confidence,
                "elements": [{"role": e.role, **_span(e, text)} for e in members(frame.frameElements)],
            }
            for frame in frames
        ],
        "values": [
            {
                "kind": value.kind,
                "value": _content(value),
                **_finding(value, text, cues),
                "frame": frame_numbers.get(id(value.frame)),
                "part": value.part,
                **(json.loads(value.details) if value.details else {}),
            }
            for value in document.select(own.VALUE)
        ],
        "windows": [
            {"keyword": window.keyword, "begin": window.begin, "end": window.end}
            for window in document.select(own.KEYWORD_WINDOW)
        ],
        "labels": [
            {"name": label.name, "value": label.value, "score": label.score} for label in document.select(own.LABEL)
        ],
    }


def _span(annotation: Annotation, text: str) -> Record:
    return {"begin": annotation.begin, "end": annotation.end, "text": text[annotation.begin : annotation.end]}


def _finding(annotation: Annotation, text: str, cues: dict[int, list[Record]]) -> Record:
    begin, end = annotation.begin, annotation.end
    return {
        "begin": begin,
        "end": end,
        "text": text[begin:end],
        "negated": annotation.polarity == ctakes.NEGATED,
        "uncertain": annotation.uncertainty == 1,
        "historical": annotation.historyOf == 1,
        "conditional": bool(annotation.conditional),
        "subject": _SUBJECTS.get(annotation.subject, ctakes.OTHER),
        "cues": cues.get(id(annotation)) or [],
    }


def _with_concept(record: Record, mention: Annotation) -> Record:
    """Adds the mention's first concept. cTAKES may give several CUIs, each many times: `other_cuis` has the rest."""
    concepts = members(mention.ontologyConceptArr)
    first = concepts[0] if concepts else None
    record["cui"] = cui = getattr(first, "cui", None)
    record["tui"] = getattr(first, "tui", None)
    record["name"] = getattr(first, "preferredText", None)
    record["code"] = getattr(first, "code", None)
    record["type"] = getattr(mention, "label", None) or mention.type.short_name
    if len(concepts) > 1 and (others := {getattr(concept, "cui", None) for concept in concepts} - {cui, None}):
        record["other_cuis"] = sorted(map(str, others))
    return record


def _sections(document: Document) -> list[Record]:
    headings = {id(heading.segment): heading for heading in document.select(own.HEADING)}
    return [
        {
            "name": segment.id,
            "begin": segment.begin,
            "end": segment.end,
            "heading_begin": getattr(headings.get(id(segment)), "begin", None),
            "heading_end": getattr(headings.get(id(segment)), "end", None),
        }
        for segment in document.sections()
    ]


def _content(value: Annotation) -> Any:
    # Java writes 0.0 for an unset number, so the string decides.
    if value.value is not None or value.number is None:
        return value.value
    return int(value.number) if float(value.number).is_integer() else value.number
