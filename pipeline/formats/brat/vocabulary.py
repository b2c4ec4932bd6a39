"""The names under which ocpipe's annotations stand in brat, and the assertion attributes of other corpora."""

from collections.abc import Iterable
from typing import Any

from ocpipe.pipeline.document import Annotation
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.declaration import DECLARED, is_a, short_name
from ocpipe.typesystem.frame_kinds import DENIED, FACT, MODALITIES, OTHER_PERSON, SUSPECTED, UNREAL

REVIEWED_PASSAGE, REVIEWED_NOTE = MARKS = "Reviewed", "Reviewed_note"
UMLS = "UMLS"
MODALITY = "Modality"  # an event without this attribute is a fact
DELETED = "Deleted"  # a flag that removes an element, since brat deletes no span that has an arc
REFERENCE = "Reference"  # brat's label for a normalisation
MENTION_TYPES = {
    short_name(name): name
    for name in DECLARED
    if name.startswith(ctakes.PREFIX) and is_a(name, ctakes.IDENTIFIED_ANNOTATION)
}

Attribute = tuple[str, str]  # a name and a value
Features = dict[str, Any]

AFFIRMED: Features = {
    "polarity": ctakes.AFFIRMED,
    "uncertainty": 0,
    "historyOf": 0,
    "conditional": False,
    "subject": ctakes.PATIENT,
}
OWN_ATTRIBUTES: dict[Attribute, Features] = {
    ("Negated", ""): {"polarity": ctakes.NEGATED},
    ("Uncertain", ""): {"uncertainty": 1},
    ("Historical", ""): {"historyOf": 1},
    ("Conditional", ""): {"conditional": True},
    ("Subject", ctakes.FAMILY_MEMBER): {"subject": ctakes.FAMILY_MEMBER},
    ("Subject", ctakes.OTHER): {"subject": ctakes.OTHER},
}
_NEGATED, _UNCERTAIN, _HISTORICAL, _CONDITIONAL, _FAMILY, _OTHER = OWN_ATTRIBUTES.values()
_FLAGS = {
    **dict.fromkeys(("negated", "negation", "neg"), _NEGATED),
    **dict.fromkeys(("uncertain", "uncertainty", "speculation", "speculated"), _UNCERTAIN),
    **dict.fromkeys(("historical", "historyof"), _HISTORICAL),
    **dict.fromkeys(("conditional", "hypothetical"), _CONDITIONAL),
}
# As in "POLARITY NEG" (MACCROBAT) and "assertion absent" (i2b2).
_STATUSES = {
    **_FLAGS,
    **dict.fromkeys(("negative", "absent"), _NEGATED),
    **dict.fromkeys(("possible", "maybe_pos", "maybe_neg"), _UNCERTAIN),
    **{word: {} for word in ("pos", "positive", "present", "affirmed")},
    "associated_with_someone_else": _OTHER,
}
_SUBJECTS = {ctakes.PATIENT: {}, ctakes.FAMILY_MEMBER: _FAMILY, "family": _FAMILY, ctakes.OTHER: _OTHER}
_CHOICES = {
    **dict.fromkeys(("polarity", "assertion", "negation"), _STATUSES),
    **dict.fromkeys(("subject", "experiencer"), _SUBJECTS),
}
# The attribute of a frame or mention that says the same as each modality. The first that a finding has decides.
MODALITY_ATTRIBUTES: dict[str, Attribute] = {
    OTHER_PERSON: ("Subject", ctakes.OTHER),
    DENIED: ("Negated", ""),
    UNREAL: ("Conditional", ""),
    SUSPECTED: ("Uncertain", ""),
}


def modality_of(attributes: Iterable[Attribute]) -> str:
    """Returns the modality that the attributes name, or else the one that their assertion amounts to."""
    held = set(attributes)
    named = (modality for modality in MODALITIES if (MODALITY, modality) in held)
    if ("Subject", ctakes.FAMILY_MEMBER) in held:
        held.add(MODALITY_ATTRIBUTES[OTHER_PERSON])
    implied = (modality for modality, attribute in MODALITY_ATTRIBUTES.items() if attribute in held)
    return next(named, None) or next(implied, FACT)


def is_assertion(name: str) -> bool:
    return name.lower() in _FLAGS or name.lower() in _CHOICES


def meaning_of(name: str, value: str) -> Features | None:
    """Returns how an attribute departs from AFFIRMED, or None if it is no assertion that we know."""
    name, value = name.lower(), value.lower()
    if name in _FLAGS and value in ("", "true", "yes", "1"):
        return _FLAGS[name]
    if name in _FLAGS and value in ("false", "no", "0"):
        return {}
    return _CHOICES.get(name, {}).get(value)


def attributes_of(annotation: Annotation) -> list[Attribute]:
    subject = annotation.subject or ctakes.PATIENT
    holds = (
        annotation.polarity == ctakes.NEGATED,
        annotation.uncertainty == 1,
        annotation.historyOf == 1,
        annotation.conditional,
        subject == ctakes.FAMILY_MEMBER,
        subject not in (ctakes.PATIENT, ctakes.FAMILY_MEMBER),
    )
    return [attribute for attribute, held in zip(OWN_ATTRIBUTES, holds, strict=True) if held]
