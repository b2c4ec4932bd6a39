"""The stretch of a note around its keywords, as in the treatment-change paper."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem.own import KEYWORD_WINDOW

BUILT_IN_LISTS = ("genes", "variants", "targeted_drugs", "vendors")


class KeywordWindow(Annotator):
    """Marks the words around a note's first keyword, or around each. A note without one gets an empty window."""

    name = "keyword_window"
    adds = (KEYWORD_WINDOW,)

    keywords: tuple[str, ...] = parameter(
        BUILT_IN_LISTS, built_in=(), help="Names of built-in lists, files with a keyword on each line, or keywords."
    )
    words: int = parameter(400, help="The size of a window in all, half of it on each side where the note allows.")
    around: Literal["first", "all"] = parameter("first", help="Which keywords get a window. Overlapping ones merge.")

    def __post_init__(self) -> None:
        if self.words < 1:
            raise OcpipeError("'words' must be 1 or more.")
        if not self.keywords:
            raise OcpipeError(f"'keywords' is empty. The built-in lists are {', '.join(BUILT_IN_LISTS)}.")
        for entry in self.keywords:
            if Path(entry).suffix.lower() in (".txt", ".csv", ".tsv") and not Path(entry).is_absolute():
                raise OcpipeError(f"there is no file {entry}.")

    def prepare(self) -> None:
        from ocpipe.components.keyword_window.keywords import Keywords, read_keywords

        keywords = []
        for entry in self.keywords:
            path = Path(__file__).with_name(f"{entry}.txt") if entry in BUILT_IN_LISTS else Path(entry)
            keywords += read_keywords(path) if path.is_absolute() else [entry]
        self._keywords = Keywords(keywords)

    def process(self, documents: Sequence[Document]) -> None:
        from ocpipe.components.keyword_window.windows import windows

        for document in documents:
            for earlier in document.select(KEYWORD_WINDOW):
                document.cas.remove(earlier)
            found = windows(document.text, self._keywords.find(document.text), self.words, self.around == "all")
            for window in found:
                document.add(KEYWORD_WINDOW, window.begin, window.end, keyword=window.keyword)
            if not found:
                document.add(KEYWORD_WINDOW, 0, 0, keyword=None)
