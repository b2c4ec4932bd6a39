"""Points each event, and each of its sites, to the mention that has its concept."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.lexicon import Meaning, Meanings
from ocpipe.pipeline.lexicon.meanings import TUMOURS
from ocpipe.pipeline.overlaps import Overlaps
from ocpipe.typesystem import ctakes

_SHORTEST_CLIPPED = 3  # "cis" and "len"
_ALMOST = 0.9  # one slip in ten letters; "vincristine" and "vinblastine" are 0.73 alike
_SPREAD = ("metastasis", "recurrence", *TUMOURS)
_CATEGORIES = {
    "cancer": TUMOURS,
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
    _link_misspelt_drugs(document.text, [event for event in events if event.frame == "drug"])


def _link_misspelt_drugs(text: str, drugs: list[Annotation]) -> None:
    """A drug without a concept takes that of the drug in the same note whose name it begins, or almost has."""
    known = {text[drug.begin : drug.end].lower(): drug.mention for drug in drugs if drug.mention is not None}
    for drug in (drug for drug in drugs if drug.mention is None):
        name = text[drug.begin : drug.end].lower()
        twins = [whole for whole in known if len(name) >= _SHORTEST_CLIPPED and whole.startswith(name)]
        twins = twins or get_close_matches(name, known, 2, _ALMOST)
        if len(twins) == 1:
            drug.mention = known[twins[0]]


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
