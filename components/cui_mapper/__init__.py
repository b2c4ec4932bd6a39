"""Finds the concepts of one or more lexicons."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.semantic_types import resolve_types

if TYPE_CHECKING:
    from ocpipe.pipeline.document import Document

BUILT_IN = "oncology"


class CuiMapper(Annotator):
    """Marks the names of a lexicon's concepts as cTAKES mentions with UMLS concepts."""

    name = "cui_mapper"
    adds = (ctakes.IDENTIFIED_ANNOTATION, ctakes.UMLS_CONCEPT, own.IGNORED, own.CONCEPT_FACTS)

    lexicon: tuple[str, ...] = parameter(
        (BUILT_IN,),
        built_in=(BUILT_IN,),
        help="Lexicons: built in, made by `ocpipe lexicon build`, or a source file. For the same words the first wins.",
    )
    semantic_types: tuple[str, ...] = parameter(
        (), help="Keep only these TUIs or groups, such as T191, drug or recurrence_paper. Empty keeps all."
    )

    def __post_init__(self) -> None:
        if not self.lexicon:
            raise OcpipeError(f"cui_mapper needs a lexicon, such as {BUILT_IN}.")
        self._wanted = wanted_types(self.semantic_types)

    def prepare(self) -> None:
        from ocpipe.components.cui_mapper.build import open_lexicons
        from ocpipe.components.cui_mapper.mentions import MentionWriter

        self._lexicons = open_lexicons(self.lexicon)
        self._writer = MentionWriter(self._wanted)

    def process(self, documents: Sequence[Document]) -> None:
        from ocpipe.components.cui_mapper.matcher import find_matches

        found = find_matches([document.text for document in documents], self._lexicons)
        for document, matches in zip(documents, found, strict=True):
            self._writer.write(document, matches)


def wanted_types(names: Sequence[str]) -> frozenset[str]:
    try:
        return resolve_types(names)
    except ValueError as error:
        raise OcpipeError(str(error)) from None
