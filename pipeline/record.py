"""A document as plain data: the record of the `jsonl` format, from which tables, pages and summaries are made."""

import json
from collections import defaultdict
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.annotated_text import AnnotatedText, Annotation, members
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import ANNOTATION, BOOLEAN, DECLARED, DOUBLE, FLOAT, INTEGER, LONG, STRING, is_a
from ocpipe.typesystem.finding_kinds import kinds_under_review

if TYPE_CHECKING:
    from cassis import TypeSystem

FORMAT_VERSION = 1
Record = dict[str, Any]

_BUILT_IN = (ctakes.PREFIX, own.PREFIX)
_PLAIN = (STRING, BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE)
# cTAKES has two more subjects, for organ donors.
_SUBJECTS = {None: ctakes.PATIENT, ctakes.PATIENT: ctakes.PATIENT, ctakes.FAMILY_MEMBER: ctakes.FAMILY_MEMBER}


def to_record(document: AnnotatedText) -> Record:
    text = document.text
    cues: defaultdict[int, list[Record]] = defaultdict(list)
    for cue in document.select(own.CUE):
        cues[id(cue.target)].append({"attribute": cue.attribute, **_span(cue, text)})
    frames = document.select(own.FRAME)
    frame_numbers = {id(frame): number for number, frame in enumerate(frames)}
    mentions = document.mentions()
    record = {
        "format_version": FORMAT_VERSION,
        "note_id": document.note_id,
        "patient_id": document.patient_id,
        "date": document.date,
        "note_type": document.note_type,
        "text": text,
        "pre_annotated": document.pre_annotated,
        "sought_kinds": sorted(document.sought_kinds),
        "reviewed": [
            {
                "begin": span.begin,
                "end": span.end,
                "basis": span.basis or own.MARKED,
                "kinds": sorted(kinds_under_review(span)),
            }
            for span in document.select(own.REVIEWED)
        ],
        "sections": _sections(document),
        "sentences": [{"begin": span.begin, "end": span.end} for span in document.select(ctakes.SENTENCE)],
        "mentions": [_with_concept(_finding(mention, text, cues), mention) for mention in mentions],
        "frames": [
            {
                "frame": frame.frame,
                **_finding(frame, text, cues),
                "confidence": frame.confidence,
                "elements": [{"role": e.role, **_span(e, text)} for e in members(frame.frameElements)],
            }
            for frame in frames
        ],
        "events": _events(document, mentions),
        "values": [
            {
                "kind": value.kind,
                "value": _content(value),
                **_finding(value, text, cues),
                "frame": frame_numbers.get(id(value.frame)),
                "part": value.part,
                "site": value.site,
                "side": value.side,
                "about": value.about,
                "of_primary": value.ofPrimary or None,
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
    if document.day_first is not None:
        record["day_first"] = document.day_first
    if kinds := document.select(own.NOTE_KIND):
        record |= {"note_kind": kinds[0].kind, "parts": _parts(document), "amendments": _amendments(document)}
        record["diagnoses"] = _diagnoses(document)
    if ignored := document.select(own.IGNORED):
        record["ignored"] = [{"begin": span.begin, "end": span.end} for span in ignored]
    if facts := document.select(own.CONCEPT_FACTS):
        record["concepts"] = {each.code: json.loads(each.details) for each in facts}
    if plug_in_annotations := _plug_in_annotations(document):
        record["annotations"] = plug_in_annotations
    return record


def _events(document: AnnotatedText, mentions: list[Annotation]) -> list[Record]:
    """`mention` and `after` are positions in the record's lists of mentions and events."""
    events, text = document.select(own.EVENT), document.text
    numbers = {id(each): number for found in (mentions, events) for number, each in enumerate(found)} if events else {}
    return [
        {
            "type": event.frame,
            "modality": event.modality,
            **_span(event, text),
            "confidence": event.confidence,
            "mention": numbers.get(id(event.mention)),
            "date": event.date,
            "end_date": event.endDate,
            "after": numbers.get(id(event.after)),
            "days_after": None if event.after is None else event.daysAfter,
            "qualifiers": (event.qualifiers or "").split(),
            "elements": [
                {"role": element.role, **_span(element, text), "mention": numbers.get(id(element.mention))}
                for element in members(event.frameElements)
            ],
        }
        for event in events
    ]


def _parts(document: AnnotatedText) -> list[Record]:
    return [
        {
            "label": part.label,
            "begin": part.begin,
            "end": part.end,
            "heading_end": part.heading.end,
            "heading": document.text[part.begin : part.heading.end],
            "site": part.site,
            "side": part.side,
            "sampling": part.sampling,
        }
        for part in document.select(own.SPECIMEN_PART)
    ]


def _diagnoses(document: AnnotatedText) -> list[Record]:
    """`event` is a position in the record's list of events, and `values` are positions in that of its values."""
    text = document.text
    events = {id(event): number for number, event in enumerate(document.select(own.EVENT))}
    values: defaultdict[int, list[int]] = defaultdict(list)
    for number, value in enumerate(document.select(own.VALUE)):
        values[id(value.diagnosis)].append(number)
    return [
        {
            **_span(diagnosis, text),
            "modality": diagnosis.modality,
            "histology": diagnosis.histology,
            "site": diagnosis.site,
            "site_basis": diagnosis.siteBasis,
            "confidence": diagnosis.confidence,
            "side": diagnosis.side,
            "status": diagnosis.status,
            "historical": bool(diagnosis.historical),
            "event": events.get(id(diagnosis.event)),
            "values": values[id(diagnosis)],
            "elements": [{"role": e.role, **_span(e, text)} for e in members(diagnosis.frameElements)],
        }
        for diagnosis in document.select(own.DIAGNOSIS)
    ]


def _amendments(document: AnnotatedText) -> list[Record]:
    return [
        {
            "kind": amendment.kind,
            **_span(amendment, document.text),
            "value": amendment.value,
            "was": amendment.was,
            "parts": (amendment.parts or "").split(),
        }
        for amendment in document.select(own.AMENDMENT)
    ]


def _plug_in_annotations(document: AnnotatedText) -> list[Record]:
    """The annotations of the types that plug-ins have declared, with those features that are plain values."""
    found = []
    for name in _plug_in_types(document.cas.typesystem):
        features = _plain_features(name)
        found += [
            {
                "type": name,
                **_span(annotation, document.text),
                "features": {feature: getattr(annotation, feature) for feature in features},
            }
            for annotation in document.select(name)
            if annotation.type.name == name
        ]
    return sorted(found, key=itemgetter("begin", "end"))


@lru_cache(maxsize=32)
def _plug_in_types(types: "TypeSystem") -> list[str]:
    names = (name for name in DECLARED if not name.startswith(_BUILT_IN))
    return [name for name in names if is_a(name, ANNOTATION) and types.contains_type(name)]


def _plain_features(type_name: str) -> list[str]:
    """Its own, and those that it inherits from a plug-in's other types."""
    if type_name not in DECLARED or type_name.startswith(_BUILT_IN):
        return []
    declared = DECLARED[type_name]
    return _plain_features(declared.supertype) + [name for name, kind in declared.features.items() if kind in _PLAIN]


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


def _sections(document: AnnotatedText) -> list[Record]:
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
