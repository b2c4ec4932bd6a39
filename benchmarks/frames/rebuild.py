"""Rebuilds the shipped frame model from the public texts and corpora/frames. It takes an hour or more on one core.

python -m benchmarks.frames.rebuild WORK_FOLDER

A large teacher learns the labels, then labels the unlabelled notes for the small model that is shipped. Each stage
is kept in WORK_FOLDER, and the same command goes on where it stopped. Dev and test notes are never read.
"""

import random
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import torch

from benchmarks.frames import data
from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import Line, read_line
from ocpipe.components.frames.description import CHECKPOINT, DESCRIPTION, SHIPPED, WEIGHTS, model_folder
from ocpipe.components.frames.gate import Gate
from ocpipe.components.frames.model import FrameModel, load_model
from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.tagging import tag_lines
from ocpipe.components.frames.topic import topic_of
from ocpipe.components.frames.training.examples import Example, to_examples
from ocpipe.components.frames.training.loop import Training
from ocpipe.components.frames.training.pretraining import pretrain
from ocpipe.components.frames.training.recipe import Recipe
from ocpipe.components.frames.vectors import Vectors, normal_form, train_vectors
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.pipeline.sentences import split_sentences
from ocpipe.pipeline.tokens import tokenize

TEACHER = Architecture(spelling=64, word=128, hidden=256, context=160, element_hidden=128, element_layers=2)
TEACHING = Recipe(epochs=14, rate=3e-3, dropout=0.3, batch_tokens=1200)
DISTILLING = Recipe(epochs=11, rate=4e-3, dropout=0.12, batch_tokens=2000, weight_decay=0.03)
FINISHING = Recipe(epochs=2, rate=5e-4, dropout=0.15)
_HARD_ROLES = {"CERTAINTY", "DATETIME", "STAGE"}
_VARIANTS = 4
_SWAPPED = 0.5


@cache
def vectors() -> Vectors:
    return train_vectors(note.text for note in data.unlabelled_notes())


def pretrained(architecture: Architecture, folder: Path) -> None:
    torch.manual_seed(0)
    model = FrameModel.untrained(load_schema(), architecture, vectors())
    notes = data.unlabelled_notes()
    pretrain(model, [n.text for n in notes for _ in range(1 if data.is_pathology(n.note_id) else 2)])
    model.save(folder)


def clinical_passages() -> list[Passage]:
    return [passage for passage in data.training_and_held_out()[0] if not data.is_pathology(passage.note_id)]


def labelled() -> list[Passage]:
    """Pathology reports are most of the labels, so the other real notes count twice."""
    training, _ = data.training_and_held_out()
    return training + data.passages("written") + clinical_passages() + data.negatives()


def emphasized() -> list[Passage]:
    """What the small model needs to see more often."""
    passages = data.training_and_held_out()[0] + data.passages("written")
    hard = [p for p in passages if any(e.role in _HARD_ROLES for frame in p.frames for e in frame.elements)]
    return hard + data.lookalikes() * 3


def trained(start: Path, recipe: Recipe, folder: Path, teacher: Path | None = None) -> None:
    model = load_model(start).for_schema(load_schema())
    examples = to_examples(labelled(), model, split_sentences, Counter())
    held_out = to_examples(data.training_and_held_out()[1], model, split_sentences, Counter())
    if recipe is not TEACHING:
        examples += to_examples(emphasized(), model, split_sentences, Counter())
    if teacher:
        examples += taught(load_model(teacher), examples + held_out)
    print(f"{len(examples):,} lines of {sum(len(example.line.words) for example in examples):,} tokens", flush=True)
    Training(model, examples, held_out, recipe, folder).run(lambda epoch: print(epoch, flush=True))


def taught(teacher: FrameModel, known: list[Example]) -> Iterator[Example]:
    """The teacher's labels for each new wording."""

    def wording(line: Line) -> tuple[str, ...]:
        return tuple(map(normal_form, line.words))

    distinct = {wording(line): line for line in (*unlabelled_lines(teacher), *varied_lines())}
    for example in known:
        distinct.pop(wording(example.line), None)
    lines = list(distinct.values())
    return (Example(line, found.triggers) for line, found in zip(lines, tag_lines(teacher, lines), strict=True))


def unlabelled_lines(teacher: FrameModel) -> Iterator[Line]:
    """The sentences that pass the gate, except from patients on whom a model is later scored."""
    scored = {passage.patient for passage in data.corrected_notes() + data.training_and_held_out()[1]}
    gate = Gate(teacher)
    for note in data.unlabelled_notes():
        if data.patient_of(note.note_id) not in scored:
            tokens, topic = tokenize(note.text), topic_of(note.text)
            candidates = set(gate.candidates([(note.text, tokens)])[0].tolist())
            for sentence in split_sentences(note.text):
                if candidates.intersection(span := tokens.covering(*sentence)) and len(span) <= 100:
                    yield read_line(note.text, tokens, span.start, span.stop, topic)


def varied_lines() -> Iterator[Line]:
    """Unlabelled clinic sentences are few, so more are made, by swapping elements for others of their role."""
    passages = clinical_passages() + data.passages("written")
    spans = [
        sorted({(e.begin - p.begin, e.end - p.begin, e.role) for frame in p.frames for e in frame.elements})
        for p in passages
    ]
    by_role = defaultdict(list)
    for passage, elements in zip(passages, spans, strict=True):
        for begin, end, role in elements:
            by_role[role].append(passage.text[begin:end])
    chance = random.Random(0)
    for passage, elements in list(zip(passages, spans, strict=True)) * _VARIANTS:
        text, done = "", 0
        for begin, end, role in elements:
            if begin >= done and chance.random() < _SWAPPED:
                text, done = text + passage.text[done:begin] + chance.choice(by_role[role]), end
        tokens = tokenize(text := text + passage.text[done:])
        yield read_line(text, tokens, 0, len(tokens), topic_of(passage.note))


def rebuild(work: Path) -> None:
    def stage(name: str, make: Callable[[Path], None]) -> Path:
        if not (work / name / DESCRIPTION).exists() or (work / name / CHECKPOINT).exists():
            print(f"Stage: {name}", flush=True)
            make(work / name)
        return work / name

    large = stage("large", lambda folder: pretrained(TEACHER, folder))
    teacher = stage("teacher", lambda folder: trained(large, TEACHING, folder))
    small = stage("small", lambda folder: pretrained(Architecture(), folder))
    student = stage("student", lambda folder: trained(small, DISTILLING, folder, teacher))
    final = stage("final", lambda folder: trained(student, FINISHING, folder))
    for name in (DESCRIPTION, WEIGHTS):
        shutil.copyfile(final / name, model_folder(SHIPPED) / name)


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))
