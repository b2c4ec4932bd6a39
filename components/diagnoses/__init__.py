"""The annotators that read what a patient's tumours are built from: specimens, diagnoses and amendments.

Their annotations follow from the mentions, frames, events and values of a note, so each run makes them anew.
"""

from collections.abc import Sequence
from pathlib import Path

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own

_HELP = "YAML files of further words, added to the built-in ones."


class _Deriving(Annotator):
    """An annotator that replaces its earlier annotations, and whose wording a site can extend."""

    words: tuple[Path, ...] = parameter((), help=_HELP, follows="specimens.words")

    def prepare(self) -> None:
        from ocpipe.components.diagnoses.words import read_words

        self._words = read_words(self.words)

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            for type_name in self.adds:
                for earlier in reversed(document.select(type_name)):
                    document.cas.remove(earlier)
            self._annotate(document)

    def _annotate(self, document: Document) -> None:
        raise NotImplementedError


class Specimens(_Deriving):
    """Finds the kind of a note, and the specimen parts of a pathology report with their organ and side."""

    name = "specimens"
    needs = (ctakes.SENTENCE,)
    adds = (own.NOTE_KIND, own.SPECIMEN_PART, own.SPECIMEN_HEADING)

    words: tuple[Path, ...] = parameter((), help=_HELP)

    def _annotate(self, document: Document) -> None:
        from ocpipe.components.diagnoses.specimens import add_specimens

        add_specimens(document, self._words)


class Diagnoses(_Deriving):
    """Gives each cancer that a note names its histology, primary site and side, and ties values to these diagnoses."""

    name = "diagnoses"
    needs = (own.NOTE_KIND,)
    adds = (own.DIAGNOSIS, own.DIAGNOSIS_ELEMENT)

    def _annotate(self, document: Document) -> None:
        from ocpipe.components.diagnoses.store import add_diagnoses

        add_diagnoses(document, self._words)


class Amendments(_Deriving):
    """Finds what an addendum or a reissued pathology report corrects: a side, a site or the diagnosis."""

    name = "amendments"
    needs = (own.DIAGNOSIS,)
    adds = (own.AMENDMENT,)

    def _annotate(self, document: Document) -> None:
        from ocpipe.components.diagnoses.amendments import add_amendments

        add_amendments(document, self._words)
