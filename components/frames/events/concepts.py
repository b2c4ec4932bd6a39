"""Points each event, and each of its sites, to the mention that has its concept."""

from collections.abc import Callable, Sequence

from ocpipe.components.frames.events.overlap import Overlaps
from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.lexicon import Meaning, Meanings
from ocpipe.typesystem import ctakes

_TUMOURS = ("cancer", "neoplasm")
_SPREAD = ("metastasis", "recurrence", *_TUMOURS)
_CATEGORIES = {
    "cancer": _TUMOURS,
    "metastasis": _SPREAD,
    "nodal_spread": _SPREAD,
    "recurrence": _SPREAD,
    "drug": ("cancer-drug", "regimen", "drug-class", "drug", "therapy"),
    "surgery": ("surgery", "procedure"),
    "radiation": ("therapy", "procedure"),
}
# A concept from another terminology has no category, and goes by the type of its mention.
_MENTION_TYPES = {
    "drug": ctakes.MEDICATION_MENTION,
    **dict.fromkeys(("surgery", "radiation"), ctakes.PROCEDURE_MENTION),
    **dict.fromkeys(("cancer", "metastasis", "nodal_spread", "recurrence"), ctakes.DISEASE_DISORDER_MENTION),
}


def link_concepts(document: Document, events: Sequence[Annotation]) -> None:
    mentions, meaning_of = Overlaps(document.mentions()), Meanings.of_document(document).of_annotation
    for event in events:
        if event.frame in _CATEGORIES:
            event.mention = _named(event.frame, mentions.over(event), meaning_of)
        for element in members(event.frameElements):
            if element.role == "SITE":
                element.mention = _site(mentions.over(element), meaning_of)


def _named(kind: str, mentions: list[Annotation], meaning_of: Callable[[Annotation], Meaning]) -> Annotation | None:
    for mention in mentions:
        category = meaning_of(mention).category
        if category in _CATEGORIES[kind] if category else mention.type.name == _MENTION_TYPES[kind]:
            return mention
    return None


def _site(mentions: list[Annotation], meaning_of: Callable[[Annotation], Meaning]) -> Annotation | None:
    """Returns the first that tells an organ, as "liver" and "liver metastasis" do, or else the last body part."""
    for mention in mentions:
        if meaning_of(mention).site:
            return mention
    return next((each for each in reversed(mentions) if each.type.name == ctakes.ANATOMICAL_SITE_MENTION), None)
