"""The two frame taggers: lexical units, then their elements."""

from collections.abc import Sequence

from ocpipe.components.frames.description import SHIPPED
from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own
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

        self._tagger = Tagger(self.model)

    def process(self, documents: Sequence[Document]) -> None:
        self._tagger.add_frames(documents)

    def schema(self) -> FrameSchema:
        return self._tagger.model.schema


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

        self._tagger = Tagger(self.model)

    def process(self, documents: Sequence[Document]) -> None:
        self._tagger.add_elements(documents)

    def schema(self) -> FrameSchema:
        return self._tagger.model.schema
