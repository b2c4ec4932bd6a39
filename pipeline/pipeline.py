"""Runs the annotators of a descriptor over documents."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.pipeline.view import viewed
from ocpipe.typesystem.finding_kinds import kinds_added
from ocpipe.typesystem.schema import FrameSchema

BATCH_SIZE = 64
BATCH_CHARACTERS = 500_000
TIMEOUT_SECONDS = 60.0

Item = TypeVar("Item", bound=str | Note | Document)


class Pipeline:
    """The annotators of a descriptor, with their rules and models loaded. `ocpipe.Pipeline` extends it for users."""

    def __init__(self, descriptor: Descriptor) -> None:
        self.descriptor = descriptor
        self.annotators = [step.build() for step in descriptor.steps]
        for annotator in self.annotators:
            annotator.prepare()
        self._kinds = kinds_added(name for annotator in self.annotators for name in annotator.adds)

    @property
    def schema(self) -> FrameSchema:
        return next(filter(None, (annotator.schema() for annotator in self.annotators)), None) or load_schema()

    def __call__(self, text: str | Note | Document) -> Document:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str | Note | Document], batch_size: int = BATCH_SIZE) -> Iterator[Document]:
        """Streams the annotated documents, in order. A bare text gets its number, from 1, as its id."""
        documents = (_as_document(text, number) for number, text in enumerate(texts, 1))
        for batch in batched(documents, batch_size):
            self.annotate(batch)
            yield from batch

    def annotate(self, documents: list[Document], on_start: Callable[[str], object] = lambda _: None) -> None:
        """Annotates one batch. `on_start` is called with each annotator's name before it runs."""
        with viewed(documents):
            for annotator in self.annotators:
                on_start(annotator.name)
                annotator.process(documents)
        for document in documents:
            document.cache.clear()
            document.pre_annotated |= bool(self.annotators)
            document.sought_kinds |= self._kinds


def batched(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    """Yields batches of at most `size` notes, and fewer where they are long."""
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += item.size if isinstance(item, Note) else len(item if isinstance(item, str) else item.text)
        if len(batch) >= size or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _as_document(text: str | Note | Document, number: int) -> Document:
    if isinstance(text, Document):
        return text
    return (Note(str(number), text) if isinstance(text, str) else text).open()
