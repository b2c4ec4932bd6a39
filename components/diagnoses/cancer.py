"""A cancer that a note names, before it is stored as a diagnosis."""

from dataclasses import dataclass, field

from ocpipe.pipeline.document import Annotation
from ocpipe.pipeline.lexicon import Histology, Meaning, Site
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.frame_kinds import DENIED, FACT, OTHER_PERSON, SUSPECTED, UNREAL


@dataclass(eq=False)
class Cancer:
    """`mention`, `event` and `frame` are the findings that stand on its name. `site_elements` are its event's.

    `lead` is where the words begin that may describe it and no earlier cancer. `is_distant` means that it is called
    a metastasis, and not only spread to nodes.
    """

    begin: int
    end: int
    meaning: Meaning = field(default_factory=Meaning)
    mention: Annotation = None
    event: Annotation = None
    frame: Annotation = None
    site_elements: list[Span] = field(default_factory=list)
    modality: str = FACT
    lead: int = 0
    sentence: Span = (0, 0)
    histology: Histology | None = None
    status: str | None = None
    is_distant: bool = False
    is_reviewed: bool = False

    @property
    def own_site(self) -> Site | None:
        """The site that its name states or implies."""
        return None if self.meaning.category == "metastasis" else self.meaning.site

    @property
    def is_historical(self) -> bool:
        return self.mention is not None and self.mention.historyOf == 1


def asserted_modality(finding: Annotation) -> str:
    """The modality that the assertion of a mention or a frame amounts to."""
    if finding.subject not in (None, ctakes.PATIENT):
        return OTHER_PERSON
    if finding.polarity == ctakes.NEGATED:
        return DENIED
    return UNREAL if finding.conditional else SUSPECTED if finding.uncertainty == 1 else FACT
