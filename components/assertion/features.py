"""Verdicts as cTAKES stores them: in five features of an annotation. The deciding words are annotations of ours."""

from ocpipe.components.assertion.cues import CONDITIONAL, FAMILY_MEMBER, HISTORICAL, NEGATED, OTHER_PERSON, UNCERTAIN
from ocpipe.components.assertion.targets import NO_CUE, NoteTargets, Verdict
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.typesystem import ctakes, own

# For each attribute: what its cue annotation is said to decide, and cTAKES's feature and value.
_FEATURES: dict[str, tuple[str, str, object]] = {
    NEGATED: (NEGATED, "polarity", ctakes.NEGATED),
    UNCERTAIN: (UNCERTAIN, "uncertainty", 1),
    HISTORICAL: (HISTORICAL, "historyOf", 1),
    CONDITIONAL: (CONDITIONAL, "conditional", True),
    FAMILY_MEMBER: ("subject", "subject", ctakes.FAMILY_MEMBER),
    OTHER_PERSON: ("subject", "subject", ctakes.OTHER),
}


def store(document: Document, targets: NoteTargets) -> None:
    verdicts = targets.verdicts
    for target in targets.annotations:
        verdict = verdicts.get(id(target))
        if not target.polarity:
            target.polarity = ctakes.AFFIRMED
        elif verdict:
            verdict.pop(NEGATED, None)
        # What another tool or a person has said besides polarity stays.
        target.uncertainty = target.uncertainty or 0
        target.historyOf = target.historyOf or 0
        target.conditional = target.conditional or False
        target.subject = target.subject or ctakes.PATIENT
        if verdict:
            for attribute, cue in verdict.items():
                decides, feature, value = _FEATURES[attribute]
                setattr(target, feature, value)
                if cue != NO_CUE:
                    document.add(own.CUE, *cue, attribute=decides, target=target)


def stored_verdict(annotation: Annotation) -> Verdict:
    verdict = {name: NO_CUE for name, (_, feature, value) in _FEATURES.items() if getattr(annotation, feature) == value}
    if annotation.subject not in (None, ctakes.PATIENT, ctakes.FAMILY_MEMBER):
        verdict[OTHER_PERSON] = NO_CUE
    return verdict


def forget(document: Document, findings: list[Annotation], values: list[Annotation]) -> None:
    """Takes back every assessment, but for the polarity that a value came with."""
    for cue in document.select(own.CUE):
        if cue.attribute == NEGATED and cue.target is not None:
            cue.target.polarity = None
        document.cas.remove(cue)
    for finding in findings:
        finding.polarity = None
    for target in (*findings, *values):
        target.uncertainty = target.historyOf = target.conditional = target.subject = None
