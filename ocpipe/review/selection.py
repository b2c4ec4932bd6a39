"""Chooses the sentences most worth labelling, and writes them pre-annotated for brat."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from ocpipe.components.frames.model import FrameModel, load_model
from ocpipe.components.frames.reader import Reader
from ocpipe.components.frames.stretches import Stretch
from ocpipe.components.frames.tagging import TaggedLine, tag_lines
from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.batch import Job
from ocpipe.pipeline.descriptor import Step
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.engines.local import LocalEngine
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import Pipeline, batched
from ocpipe.pipeline.run.runner import run
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.review.descriptors import model_of, up_to, with_model
from ocpipe.review.pool import LONGEST, Sentence, draw_pool, sentences_of
from ocpipe.review.ranking import choose
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import FRAME_KINDS, FrameKind

SELECTION = "selection.jsonl"
_DOUBTFUL = 0.05  # a sentence in which the model finds no trigger is a candidate from here up
_LAST_RESORT = 1e-9
_SENTENCES_AT_ONCE = 2000
_UNSAFE = re.compile(r"[^A-Za-z0-9_-]+")

Criterion = Literal["both", "diversity", "doubt"]


class Selected(NamedTuple):
    """`doubt` is the chance that the sentence's least sure tag, of a frame or an event, is wrong."""

    sentence: Sentence
    doubt: float
    novelty: float


class WholeSentence(Annotator):
    """Takes a page as one sentence. Without its note, a scanned sentence would be cut at the scanner's stray stops."""

    name = "whole_sentence"
    adds = (ctakes.SENTENCE,)

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            document.add(ctakes.SENTENCE, 0, len(document.text), sentenceNumber=0)


class Selector:
    def __init__(self, model: str | None = None) -> None:
        descriptor = up_to(with_model("frames.yaml", model), own.EVENT)
        # Concepts on the page would be more for the reviewer to vouch for.
        steps = (step for step in descriptor.steps if step.reference != "cui_mapper")
        whole = Step(f"{__name__}:{WholeSentence.__name__}", {})
        self._for_pages = replace(descriptor, steps=tuple(whole if s.reference == "sentences" else s for s in steps))
        self._models = {kind: load_model(model_of(descriptor, kind)) for kind in FRAME_KINDS}
        self._splitter = Pipeline(up_to(descriptor, ctakes.SENTENCE))

    def pool(
        self, notes: Iterable[Note], size: int, seed: int, labelled: Sequence[str], notices: Counter[str]
    ) -> list[Sentence]:
        """`labelled` are sentences, whose wordings are left out."""
        if pool := draw_pool(sentences_of(notes, self._splitter, notices), size, seed, labelled):
            return pool
        raise OcpipeError(f"The input has no sentence of up to {LONGEST} characters that is not labelled already.")

    def split(self, texts: Iterable[str]) -> list[str]:
        return [s.text for s in sentences_of((Note("", text) for text in texts), self._splitter, Counter())]

    def select(self, pool: Sequence[Sentence], count: int, by: Criterion, labelled: Sequence[str]) -> list[Selected]:
        texts = [sentence.text for sentence in pool]
        doubts, weights = [], []
        for lines in zip(*(_tagged(model, kind, texts) for kind, model in self._models.items()), strict=True):
            doubts.append(1 - min(line.certainty for line in lines))
            weights.append(_worth(doubts[-1], any(line.triggers for line in lines), by))
        choices = choose(texts, weights, count, labelled, diverse=by != "doubt")
        return [Selected(pool[number], doubts[number], novelty) for number, novelty in choices]

    def write(self, selected: Sequence[Selected], folder: Path) -> None:
        """A page for each sentence, so that each keeps its patient, and is marked as reviewed for itself."""
        folder.mkdir(parents=True, exist_ok=True)
        digits = len(str(len(selected)))
        with (folder / SELECTION).open("w", encoding="utf-8") as file:
            for rank, (sentence, doubt, novelty) in enumerate(selected, 1):
                row = {
                    "note_id": f"{rank:0{digits}}-{_UNSAFE.sub('-', sentence.note_id)[-80:]}-{sentence.begin}",
                    # Two sentences of one note must not fall on both sides of a split.
                    "patient_id": sentence.patient_id or sentence.note_id,
                    "date": sentence.date,
                    "note_type": sentence.note_type,
                    "text": sentence.text,
                    "source_note_id": sentence.note_id,
                    "source_begin": sentence.begin,
                    "doubt": round(doubt, 4),
                    "novelty": round(novelty, 4),
                }
                print(json.dumps(row), file=file)
        report = run(Job(self._for_pages, ("brat",)), [folder / SELECTION], folder, LocalEngine(1))
        if report.failed:
            raise OcpipeError(f"{report.failed:,} of the pages could not be written. The first: {report.first_failure}")


def _tagged(model: FrameModel, kind: FrameKind, texts: Sequence[str]) -> Iterator[TaggedLine]:
    reader = Reader(model, kind)
    for batch in batched(map(Document, texts), _SENTENCES_AT_ONCE):
        yield from tag_lines(model, kind, reader.lines([Stretch(each, range(len(tokens_of(each)))) for each in batch]))


def _worth(doubt: float, has_trigger: bool, by: Criterion) -> float:
    """Sentences that surely hold no trigger come last."""
    worth = 1.0 if by == "diversity" else max(doubt, _LAST_RESORT)
    return worth if has_trigger or doubt >= _DOUBTFUL else worth * _LAST_RESORT
