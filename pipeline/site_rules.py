"""What a site's own lexicon and cue files say of a note's words, for the annotators that are learned models."""

from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.overlaps import Overlaps
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, OTHER_PERSON, SUSPECTED, UNREAL

# The `value` of a cue's scope: the site's cue gives the attribute, or its file takes a built-in cue's away.
GIVEN, LIFTED = "given", "lifted"
# Of several attributes, the first decides.
_MODALITIES = {
    "family_member": OTHER_PERSON,
    "other_person": OTHER_PERSON,
    "negated": DENIED,
    "conditional": UNREAL,
    "uncertain": SUSPECTED,
}


class SiteRules:
    """Reads what `cui_mapper` and `assertion` left in a document."""

    def __init__(self, document: Document) -> None:
        self._ignored = Covered(document.select(own.IGNORED))
        self._scopes = Overlaps(document.select(own.CUE_SCOPE))

    def ignores(self, begin: int, end: int) -> bool:
        """Whether the site's lexicon says to ignore any of these words."""
        return self._ignored.overlaps(begin, end)

    def modality(self, begin: int, end: int, predicted: str) -> str:
        """The modality of an event with this trigger: that which the site's cues give it, or else the model's."""
        said = {(scope.attribute, scope.value) for scope in self._scopes.between(begin, end)}
        for attribute, modality in _MODALITIES.items():
            if (attribute, GIVEN) in said:
                return modality
        is_lifted = any(_MODALITIES.get(attribute) == predicted for attribute, _ in said)
        return FACT if is_lifted else predicted
