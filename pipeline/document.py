"""A note on its way through the pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ocpipe.pipeline.annotated_text import AnnotatedText, Annotation, members, new_cas

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

__all__ = ["Annotation", "Document", "members", "new_cas"]


class Document(AnnotatedText):
    """An annotated text that also converts itself for spaCy and shows itself in a notebook."""

    def to_spacy(self, nlp: Language | None = None) -> Doc:
        from ocpipe.pipeline.spacy_doc import to_spacy

        return to_spacy(self, nlp)

    def _repr_html_(self) -> str:
        """A notebook shows the note with its findings marked."""
        from ocpipe.pipeline.formats.pages.note import note_fragment
        from ocpipe.pipeline.record import to_record

        return note_fragment(to_record(self))
