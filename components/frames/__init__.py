"""The taggers of frames and events: lexical units, then their elements."""

import re
from collections.abc import Sequence

from ocpipe.components.frames.description import SHIPPED, event_model
from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES
from ocpipe.typesystem.schema import FrameSchema


class LexicalUnits(Annotator):
    """Finds the words that evoke a frame (a diagnosis, a procedure, a tumour), each with a calibrated confidence.

    Frames that a note already has are kept, and none is added in reviewed text.
    """

    name = "lexical_units"
    needs = (ctakes.SENTENCE,)
    adds = (own.FRAME,)

    model: str = parameter(SHIPPED, built_in=(SHIPPED,), help="The folder that `ocpipe train frames` wrote.")

    def prepare(self) -> None:
        from ocpipe.components.frames.documents import Tagger

        self._tagger = Tagger(self.model, FRAMES)

    def process(self, documents: Sequence[Document]) -> None:
        self._tagger.add_frames(documents)

    def schema(self) -> FrameSchema:
        return self._tagger.task.schema


class FrameElements(Annotator):
    """Finds each frame's elements, such as its site, size and grade, in the roles that the schema allows.

    A frame whose elements were already looked for, by a model or a reviewer, is left as it is.
    """

    name = "frame_elements"
    needs = (ctakes.SENTENCE,)
    adds = (own.FRAME_ELEMENT,)

    model: str = parameter(
        SHIPPED,
        built_in=(SHIPPED,),
        follows="lexical_units.model",
        help="The folder that `ocpipe train frames` wrote. Unless given, the model of lexical_units.",
    )

    def prepare(self) -> None:
        from ocpipe.components.frames.documents import Tagger

        self._tagger = Tagger(self.model, FRAMES)

    def process(self, documents: Sequence[Document]) -> None:
        self._tagger.add_elements(documents)

    def schema(self) -> FrameSchema:
        return self._tagger.task.schema


class Events(Annotator):
    """Finds the events of a cancer's course, such as a recurrence or a drug, with their modality and elements.

    Each is linked to its concept and its date. Events that a note already has are kept, and none is added in reviewed
    text. It reads what the annotators before it found, so it stands after assertion.
    """

    name = "events"
    needs = (ctakes.SENTENCE,)
    adds = (own.EVENT, own.EVENT_ELEMENT)

    model: str = parameter(
        SHIPPED,
        built_in=(SHIPPED,),
        follows="lexical_units.model",
        help="Unless given, the model of lexical_units. Where a model knows no events, the shipped one finds them.",
    )

    def prepare(self) -> None:
        from ocpipe.components.frames.documents import Tagger

        self._tagger = Tagger(event_model(self.model), EVENTS)

    def process(self, documents: Sequence[Document]) -> None:
        from ocpipe.components.frames.events.concepts import link_concepts
        from ocpipe.components.frames.events.dating import link_dates

        self._tagger.add_frames(documents)
        self._tagger.add_elements(documents)
        for document in documents:
            if events := document.select(own.EVENT):
                link_concepts(document, events)
                link_dates(document, events)


class LexicalUnitKeywords(Annotator):
    """Takes every lexical unit that a schema lists as a frame: the baseline of Si and Roberts (AMIA 2018)."""

    name = "lexical_unit_keywords"
    adds = (own.FRAME,)

    keywords: str = parameter("paper", built_in=("paper",), help="A schema that lists lexical units.")

    def prepare(self) -> None:
        self._schema = load_schema(self.keywords)
        if not self._schema.lexical_units:
            raise OcpipeError(f"The schema {self.keywords} lists no lexical_units for any frame.")
        units = [(unit, frame) for frame, units in self._schema.lexical_units.items() for unit in units]
        units.sort(key=lambda pair: -len(pair[0]))
        self._frames = [frame for _, frame in units]
        groups = "|".join("({})".format(r"\s+".join(map(re.escape, unit.split()))) for unit, _ in units)
        self._pattern = re.compile(rf"(?<!\w)(?:{groups})(?!\w)", re.IGNORECASE)

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            taken = Covered(document.select(own.FRAME) + document.select(own.IGNORED) + document.reviewed(FRAMES.name))
            for match in self._pattern.finditer(document.text):
                if match.lastindex and not taken.overlaps(*match.span()):
                    document.add(own.FRAME, *match.span(), frame=self._frames[match.lastindex - 1])

    def schema(self) -> FrameSchema:
        return self._schema
