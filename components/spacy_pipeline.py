"""The spacy annotator."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.text_files import encodable
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.finding_kinds import MENTIONS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_IS_CUI = re.compile(r"C\d{7}").fullmatch


class SpacyPipeline(Annotator):
    """Runs a spaCy pipeline: its entities become mentions, its categories labels, and its sentences sentences.

    A note that already has sentences or tokens keeps them.
    """

    name = "spacy"
    adds = (own.SPAN, own.LABEL, ctakes.SENTENCE, ctakes.BASE_TOKEN)

    model: str = parameter("blank:en", built_in=(), help="An installed spaCy pipeline, its folder, or blank:LANGUAGE.")
    disable: tuple[str, ...] = parameter((), help="Components of the pipeline that need not run.")
    spans: tuple[str, ...] = parameter((), help="Keys of `doc.spans` that become mentions too, such as sc or ruler.")
    tokens: bool = parameter(False, help="Also store tokens, with their lemma and part of speech.")

    def prepare(self) -> None:
        import spacy
        from spacy.pipeline import Sentencizer

        try:
            self._nlp = spacy.load(self.model)
        except (OSError, ValueError, ImportError) as error:
            raise OcpipeError(
                f"spaCy cannot load the pipeline '{self.model}'. Give the name of an installed one, a folder "
                f"written by nlp.to_disk, or blank:en. spaCy says: {error}"
            ) from None
        for name in self.disable:
            if name not in self._nlp.component_names:
                raise OcpipeError(
                    f"'{self.model}' has no component '{name}'. {suggest(name, self._nlp.component_names)}"
                )
            self._nlp.disable_pipe(name)
        self._sentencizer = Sentencizer()

    def process(self, documents: Sequence[Document]) -> None:
        if any(len(document.text) > self._nlp.max_length for document in documents):
            raise OcpipeError(f"The note is longer than spaCy's limit of {self._nlp.max_length:,} characters.")
        texts = [encodable(document.text) for document in documents]
        for document, text, doc in zip(documents, texts, self._nlp.pipe(texts), strict=True):
            if doc.text != text:
                raise OcpipeError(
                    f"The pipeline '{self.model}' alters the text, so its offsets would not fit the note."
                )
            self._add_mentions(document, doc)
            for category, score in doc.cats.items():
                document.add_label(category, "1" if score >= 0.5 else "0", float(score))
            if not document.select(ctakes.SENTENCE):
                _add_sentences(document, doc if doc.has_annotation("SENT_START") else self._sentencizer(doc))
            if self.tokens and not document.select(ctakes.BASE_TOKEN):
                _add_tokens(document, doc)

    def _add_mentions(self, document: Document, doc: Doc) -> None:
        spans = list(doc.ents)
        for key in self.spans:
            if key not in doc.spans:
                document.notices.append(f"spaCy's pipeline set no spans under the key '{key}'.")
            spans += doc.spans.get(key, ())
        known = {(span.begin, span.end, span.label or "") for span in document.select(own.SPAN)}
        reviewed = Covered(document.reviewed(MENTIONS))
        for span in spans:
            identity = begin, end, _ = span.start_char, span.end_char, span.label_
            if identity not in known and not reviewed.overlaps(begin, end):
                known.add(identity)
                _add_mention(document, span)


def _add_mention(document: Document, span: Span) -> None:
    mention = document.add(own.SPAN, span.start_char, span.end_char, label=span.label_ or None)
    mention.discoveryTechnique = ctakes.BY_ENGINE
    if (code := span.kb_id_ or span.id_) and code != "NIL":  # spaCy's word for an entity that it could not link
        concept = document.new(ctakes.UMLS_CONCEPT, **{"cui" if _IS_CUI(code) else "code": code})
        mention.ontologyConceptArr = document.array([concept])


def _add_sentences(document: Document, doc: Doc) -> None:
    words = ([token for token in sentence if not token.is_space] for sentence in doc.sents)
    for number, tokens in enumerate(filter(None, words)):
        document.add(ctakes.SENTENCE, tokens[0].idx, tokens[-1].idx + len(tokens[-1]), sentenceNumber=number)


def _add_tokens(document: Document, doc: Doc) -> None:
    for number, token in enumerate(token for token in doc if not token.is_space):
        features = {"normalizedForm": token.lemma_ or None, "partOfSpeech": token.tag_ or token.pos_ or None}
        document.add(ctakes.BASE_TOKEN, token.idx, token.idx + len(token), tokenNumber=number, **features)
