"""The tokens annotator."""

import re
from collections.abc import Sequence
from typing import Any

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes

_NEWLINE = re.compile(r"\r\n?|\n")
_PUNCTUATION = frozenset(".,;:!?'\"()[]{}/-‘’“”–—")


class Tokens(Annotator):
    """Adds cTAKES's token annotations, for other UIMA programs. No annotator of ocpipe needs them.

    A note that already has tokens keeps them.
    """

    name = "tokens"
    adds = (ctakes.WORD_TOKEN, ctakes.NUM_TOKEN, ctakes.PUNCTUATION_TOKEN, ctakes.SYMBOL_TOKEN, ctakes.NEWLINE_TOKEN)

    def prepare(self) -> None:
        from ocpipe.pipeline.tokens import tokens_of

        self._tokens_of = tokens_of

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            if document.select(ctakes.BASE_TOKEN):
                continue
            tokens = self._tokens_of(document)
            spans = list(zip(tokens.begins.tolist(), tokens.ends.tolist(), strict=True))
            spans += [newline.span() for newline in _NEWLINE.finditer(document.text)]
            for number, (begin, end) in enumerate(sorted(spans)):
                type_name, features = _kind_of(document.text[begin:end])
                document.add(type_name, begin, end, tokenNumber=number, **features)


def _kind_of(token: str) -> tuple[str, dict[str, Any]]:
    first = token[0]
    if first.isalpha():
        capitalization = 0 if token == token.lower() else 3 if token.isupper() else 1 if token.istitle() else 2
        return ctakes.WORD_TOKEN, {"capitalization": capitalization, "numPosition": 0}
    if first.isdecimal():
        return ctakes.NUM_TOKEN, {"numType": 2 if "." in token else 1}
    if first.isspace():
        return ctakes.NEWLINE_TOKEN, {}
    return ctakes.PUNCTUATION_TOKEN if first in _PUNCTUATION else ctakes.SYMBOL_TOKEN, {}
