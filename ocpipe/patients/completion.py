"""Runs the annotators that a run lacks, as one of an earlier release, of concepts.yaml or of cTAKES's XMI does."""

import dataclasses
import json
from collections.abc import Iterable
from pathlib import Path

from ocpipe.patients.settings import Settings
from ocpipe.pipeline.descriptor import SUMMARY_DESCRIPTOR, Descriptor, load_descriptor
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import Record, to_record
from ocpipe.pipeline.run.report import REPORT_FILE
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.finding_kinds import MENTIONS, UNSTATED_KINDS, kinds_feature
from ocpipe.typesystem.frame_kinds import modality_features
from ocpipe.typesystem.semantic_types import mention_kind
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS, kind_of


class Completer:
    """Call `prepare` before `complete`. It loads the descriptor's pipeline only if a note needs it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pipeline: Pipeline | None = None

    def prepare(self, records: Iterable[Record]) -> None:
        if self._pipeline is None and any(map(self._needs, records)):
            self._pipeline = Pipeline(self._settings.descriptor)

    def _needs(self, record: Record) -> bool:
        """The annotator that gives a note its kind reads what the others found, so the kind shows that they ran."""
        return self._settings.annotate_all or "note_kind" not in record

    def complete(self, records: list[Record]) -> list[Record]:
        if self._pipeline is None:
            return records
        completed = map(to_record, self._pipeline.pipe(map(_document_of, filter(self._needs, records))))
        return [next(completed) if self._needs(record) else record for record in records]


def fitted_to_run(settings: Settings, folder: Path) -> Settings:
    """Reads dates in the order that the run did, and has a plug-in that the run lacks read every note."""
    try:
        steps = json.loads((folder / REPORT_FILE).read_bytes())["settings"]["pipeline"]
        ran = {step["annotator"]: step["parameters"] for step in steps}
    except (OSError, ValueError, KeyError, TypeError):
        ran = {}
    descriptor = _day_first(settings.descriptor) if ran.get("values", {}).get("day_first") else settings.descriptor
    known = {*ran, *(step.reference for step in load_descriptor(SUMMARY_DESCRIPTOR).steps)}
    lacks_one = any(known.isdisjoint((step.reference, step.annotator.name)) for step in descriptor.steps)
    return dataclasses.replace(settings, descriptor=descriptor, annotate_all=lacks_one)


def _day_first(descriptor: Descriptor) -> Descriptor:
    steps = tuple(
        dataclasses.replace(step, settings=step.settings | {"day_first": True}) if step.reference == "values" else step
        for step in descriptor.steps
    )
    return dataclasses.replace(descriptor, steps=steps)


def _document_of(record: Record) -> Document:
    """The note with what the annotators could not find again: the work of reviewers, a site's lexicon and plug-ins."""
    identity = {field: record[field] for field in ("note_id", "patient_id", "date", "note_type")}
    document = Document(record["text"], **identity)
    document.pre_annotated = record["pre_annotated"]
    document.day_first = record.get("day_first")
    # An earlier release did not say what was under review. Without frames or values, its run was of concepts alone.
    unstated = UNSTATED_KINDS if record["frames"] or record["values"] else {MENTIONS}
    for span in record["reviewed"]:
        kinds = kinds_feature(span.get("kinds", unstated))
        document.add(own.REVIEWED, span["begin"], span["end"], basis=span["basis"], kinds=kinds)
    for span in record.get("ignored", ()):
        document.add(own.IGNORED, span["begin"], span["end"])
    for code, facts in record.get("concepts", {}).items():
        document.cas.add(document.new(own.CONCEPT_FACTS, code=code, details=json.dumps(facts)))
    _add_mentions(document, record)
    for frame in record["frames"]:
        features = _assertion(record, frame) | {"frame": frame["frame"]}
        _add_frame(document, frame, own.FRAME, own.FRAME_ELEMENT, features)
    for event in record.get("events", ()):
        features = modality_features(event["modality"]) | {"frame": event["type"]}
        _add_frame(document, event, own.EVENT, own.EVENT_ELEMENT, features)
    for value in record["values"]:
        if value["kind"] not in BUILT_IN_KINDS and value["value"] is not None:
            features = kind_of(value).features(value["value"], value.get("detail"), value.get("bound"))
            document.add(own.VALUE, value["begin"], value["end"], **features, **_assertion(record, value))
    return document


def _add_mentions(document: Document, record: Record) -> None:
    """Mentions of another vocabulary would stand in the way of the built-in lexicon, so only reviewed ones stay."""
    meanings = Meanings.of_record(record)
    for mention in record["mentions"]:
        if _is_reviewed(record, mention) or (mention["code"] and meanings.of_code(mention["code"]).category):
            codes = {feature: mention[feature] for feature in ("cui", "tui", "code")}
            concept = document.new(ctakes.UMLS_CONCEPT, preferredText=mention["name"], **codes)
            features = _assertion(record, mention) | {"ontologyConceptArr": document.array([concept])}
            document.add(mention_kind(mention["tui"]).type_name, mention["begin"], mention["end"], **features)


def _add_frame(
    document: Document, frame: Record, frame_type: str, element_type: str, features: dict[str, object]
) -> None:
    elements: list[Annotation] = [
        document.add(element_type, element["begin"], element["end"], role=element["role"])
        for element in frame["elements"]
    ]
    features |= {"confidence": frame["confidence"], "frameElements": document.array(elements)}
    document.add(frame_type, frame["begin"], frame["end"], **features)


def _is_reviewed(record: Record, finding: Record) -> bool:
    return any(span["begin"] <= finding["begin"] < span["end"] for span in record["reviewed"])


def _assertion(record: Record, finding: Record) -> dict[str, object]:
    """A reviewer's assertion stays. Any other is left for `assertion` to make anew, since cTAKES's is often unset."""
    if not _is_reviewed(record, finding):
        return {}
    return {
        "polarity": ctakes.NEGATED if finding["negated"] else ctakes.AFFIRMED,
        "uncertainty": int(finding["uncertain"]),
        "historyOf": int(finding["historical"]),
        "conditional": finding["conditional"],
        "subject": finding["subject"],
    }
