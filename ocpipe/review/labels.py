"""A text with its frames, and the parts of it that count as evidence."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.pipeline.document import Document, members
from ocpipe.pipeline.spans import Span, merged
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FrameKind

_BEGIN = attrgetter("begin")


@dataclass(frozen=True)
class Labels:
    """`content` is a note, or all that a file holds of one, with every frame of one kind that it came with.

    `reviewed` is the text marked so. `edited` says that somebody changed labels outside it.
    """

    content: Passage
    reviewed: Sequence[Span] = ()
    pre_annotated: bool = False
    edited: bool = False

    @classmethod
    def of(cls, content: Passage, reviews: Sequence[tuple[Span, str | None]], pre_annotated: bool) -> "Labels":
        """Each review has its basis. One correction does not show that the rest of its sentence was checked."""
        marked = [span for span, basis in reviews if basis in (None, own.MARKED)]
        return cls(content, marked, pre_annotated, any(basis == own.EDITED for _, basis in reviews))

    @classmethod
    def of_document(cls, document: Document, kind: FrameKind) -> "Labels":
        frames, note_type = frames_of(document, kind), document.note_type
        content = Passage(document.note_id, document.patient_id, document.text, 0, frames, "", kind, note_type)
        reviews = [((span.begin, span.end), span.basis) for span in document.reviewed(kind.name)]
        return cls.of(content, reviews, document.pre_annotated)

    @cached_property
    def passages(self) -> list[Passage]:
        """The text that is marked as reviewed; without any mark, all of it unless ocpipe made the frames."""
        content = self.content
        spans = merged(self.reviewed) if self.reviewed or self.pre_annotated else [(content.begin, content.end)]
        frames = sorted(content.frames, key=_BEGIN)
        passages = []
        for begin, end in spans:
            inside = frames_within(frames, begin, end)
            # A mark that stops in the middle of a label takes in the rest of it.
            last = max([end, *(f.end for f in inside), *(e.end for f in inside for e in f.elements)])
            text = content.text[begin - content.begin : last - content.begin]
            if text.strip():
                note = "" if content.begin else content.text  # offsets count from the start of a whole note
                passages.append(replace(content, text=text, begin=begin, frames=inside, note=note))
        return passages


def frames_of(document: Document, kind: FrameKind, shift: int = 0) -> tuple[Frame, ...]:
    return tuple(
        Frame(
            frame.frame,
            frame.begin + shift,
            frame.end + shift,
            tuple(Element(e.role, e.begin + shift, e.end + shift) for e in members(frame.frameElements)),
            getattr(frame, "modality", None),
        )
        for frame in document.select(kind.frame_type)
    )


def frames_within(frames: Sequence[Frame], begin: int, end: int) -> tuple[Frame, ...]:
    """Of frames in text order, those that begin in the span, with the elements that do."""
    inside = frames[bisect_left(frames, begin, key=_BEGIN) : bisect_left(frames, end, key=_BEGIN)]
    return tuple(replace(f, elements=tuple(e for e in f.elements if begin <= e.begin < end)) for f in inside)
