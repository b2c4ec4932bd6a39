"""Rebuilds the shipped model from the public texts and our labels. It takes about an hour and a half on one core.

python -m benchmarks.frames.rebuild WORK_FOLDER

A large teacher learns the labels, then labels more text for the small model that is shipped. That learns frames first,
and then events on the fixed encoder. Each stage is kept in WORK_FOLDER, and the same command goes on where it stopped.
Dev and test notes are never read.
"""

import random
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch

from benchmarks.frames import data, transfer
from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.description import CHECKPOINT, DESCRIPTION, SHIPPED, WEIGHTS, model_folder
from ocpipe.components.frames.model import FrameModel, load_model
from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.training.examples import Annotate, Example, to_examples, trigger_words
from ocpipe.components.frames.training.loop import Training
from ocpipe.components.frames.training.new_task import new_event_task
from ocpipe.components.frames.training.pretraining import pretrain
from ocpipe.components.frames.training.recipe import PRETRAINING, Recipe
from ocpipe.components.frames.vectors import Vectors, joined, normal_form, train_vectors
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.review.descriptors import annotators_before
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES, FrameKind

TEACHER = Architecture(
    False, 64, 128, 256, 160, element_hidden=128, element_layers=2, event_context=160, event_hidden=128
)
TEACHING = Recipe(epochs=10, patience=10, rate=3e-3, dropout=0.25, batch_tokens=1600, half_precision=True)
DISTILLING = Recipe(epochs=11, rate=4e-3, dropout=0.12, batch_tokens=2000, weight_decay=0.03)
FINISHING = Recipe(epochs=2, rate=5e-4, dropout=0.15)
DISTILLING_EVENTS = Recipe(epochs=22, patience=22, rate=5e-3, dropout=0.12, batch_tokens=2500, weight_decay=0.03)
_HARD_ROLES = {"CERTAINTY", "DATETIME", "STAGE"}
# How often an epoch holds a sentence without an event: one with a word like a trigger, and one without.
_IN_LABELLED_NOTES, _IN_NOTES_WITHOUT_CANCER = (0.6, 0.05), (0.25, 0.01)
# For each kind: the share of the teacher's lines in an epoch, and how many are crossed and how many swapped.
_TRANSFER = {FRAMES: (1.0, 0, 30_000), EVENTS: (0.25, 90_000, 40_000)}


@cache
def annotate() -> Annotate:
    return annotators_before(load_descriptor("frames.yaml"))


def narratives() -> list[str]:
    return [*data.case_reports("train").values(), *(note.text for note in data.event_notes("written"))]


@cache
def vectors(with_narratives: bool) -> Vectors:
    texts = [note.text for note in data.unlabelled_notes()] + narratives() * with_narratives
    random.Random(0).shuffle(texts)
    return train_vectors(texts)


def pretrained(architecture: Architecture, with_narratives: bool, folder: Path) -> None:
    torch.manual_seed(0)
    model = FrameModel.untrained({}, architecture, vectors(with_narratives))
    texts = [note.text for note in data.unlabelled_notes()]
    clinical = [note.text for note in data.unlabelled_notes() if not data.is_pathology(note.note_id)]
    more = 2 * narratives() if with_narratives else clinical
    pretrain(model, texts + more, recipe=replace(PRETRAINING, half_precision=True))
    model.save(folder)


@cache
def tasks() -> dict[FrameKind, Task]:
    return {FRAMES: Task(load_schema()), EVENTS: new_event_task(data.event_training_and_held_out()[0], annotate())}


def examples_of(passages: Iterable[Passage], model: FrameModel) -> list[Example]:
    return to_examples(passages, model, annotate(), Counter())


def labelled_frames(model: FrameModel) -> tuple[list[Example], list[Example]]:
    """Returns the examples from pathology, which are most, and the others, of which the real ones count twice."""
    training, written = data.training_and_held_out()[0], data.passages("written")
    hard = [p for p in training + written if any(e.role in _HARD_ROLES for f in p.frames for e in f.elements)]
    pathology = [passage for passage in training + hard if data.is_pathology(passage.note_id)]
    clinical = [passage for passage in 2 * training + written + hard if not data.is_pathology(passage.note_id)]
    return examples_of(pathology + data.negatives() + 3 * data.lookalikes(), model), examples_of(clinical, model)


def labelled_events(model: FrameModel) -> list[Example]:
    labelled = examples_of(data.event_training_and_held_out()[0], model)
    likely = trigger_words(labelled, EVENTS, rarest=0.02)

    def thinned(examples: Sequence[Example], shares: tuple[float, float]) -> list[Example]:
        return [
            e if e.triggers else replace(e, share=shares[likely.isdisjoint(map(normal_form, e.line.words))])
            for e in examples
        ]

    without_cancer = examples_of(data.notes_without_cancer("train"), model)
    mended = examples_of(data.event_notes("passages") + 2 * data.event_notes("wordings"), model)
    return thinned(labelled, _IN_LABELLED_NOTES) + thinned(without_cancer, _IN_NOTES_WITHOUT_CANCER) + 2 * mended


def taught(teacher: FrameModel, kind: FrameKind, varied: Sequence[Example], known: Sequence[Example]) -> list[Example]:
    chance = random.Random(0)
    share, crossed, swapped = _TRANSFER[kind]
    real = transfer.taught(teacher, kind, list(transfer.unlabelled_lines(teacher, kind, annotate())), known)
    made = [*transfer.crossed(varied, crossed, chance), *transfer.swapped(varied, swapped, chance)]
    real_share = share if kind == FRAMES else 2 * share
    return [replace(example, share=real_share) for example in real] + [
        replace(example, share=share) for example in transfer.taught(teacher, kind, made, known)
    ]


def train(model: FrameModel, examples: list[Example], held_out: list[Example], recipe: Recipe, folder: Path) -> None:
    print(f"{sum(example.share * len(example.line.words) for example in examples):,.0f} tokens an epoch", flush=True)
    Training(model, examples, held_out, recipe, folder).run(lambda epoch: print(epoch, flush=True))


def train_teacher(start: Path, folder: Path) -> None:
    torch.manual_seed(0)
    model = load_model(start).for_tasks(tasks())
    (pathology, clinical), events = labelled_frames(model), labelled_events(model)
    held_out = examples_of(data.training_and_held_out()[1] + data.event_training_and_held_out()[1], model)
    train(model, pathology + clinical + events, held_out, TEACHING, folder)


def train_frames(start: Path, recipe: Recipe, folder: Path, teacher: Path | None = None) -> None:
    torch.manual_seed(0)
    first = load_model(start)
    model = first.for_tasks(first.tasks or {FRAMES: Task(load_schema())})
    pathology, clinical = labelled_frames(model)
    examples, held_out = pathology + clinical, examples_of(data.training_and_held_out()[1], model)
    if teacher:
        examples += taught(load_model(teacher), FRAMES, clinical, examples + held_out)
    train(model, examples, held_out, recipe, folder)


def with_event_head(frames: FrameModel, teacher: FrameModel) -> FrameModel:
    """Returns the frame model with a new event head, which has the teacher's word vectors and alone is trained."""
    torch.manual_seed(0)
    old, new = (Vectors(each.words, each.network.vectors[1:].float().numpy()) for each in (frames, teacher))
    sizes = replace(frames.architecture, own_event_vectors=new.table.shape[1])
    event_task = replace(teacher.tasks[EVENTS], trigger_words=set(), calibration=(1.0, 0.0))
    model = FrameModel.untrained({FRAMES: frames.tasks[FRAMES], EVENTS: event_task}, sizes, joined([old, new]))
    model.network.load_state_dict(dict(frames.network.named_parameters()), strict=False)
    model.network.requires_grad_(False).head(EVENTS).requires_grad_(True)
    return model


def train_events(start: Path, teacher: Path, folder: Path) -> None:
    model = with_event_head(load_model(start), load_model(teacher))
    examples, held_out = labelled_events(model), examples_of(data.event_training_and_held_out()[1], model)
    examples += taught(load_model(teacher), EVENTS, examples, examples + held_out)
    train(model, examples, held_out, DISTILLING_EVENTS, folder)


def rebuild(work: Path) -> None:
    def stage(name: str, make: Callable[[Path], None]) -> Path:
        if not (work / name / DESCRIPTION).exists() or (work / name / CHECKPOINT).exists():
            print(f"Stage: {name}", flush=True)
            make(work / name)
        return work / name

    large = stage("large", lambda folder: pretrained(TEACHER, True, folder))
    teacher = stage("teacher", lambda folder: train_teacher(large, folder))
    small = stage("small", lambda folder: pretrained(Architecture(), False, folder))
    student = stage("student", lambda folder: train_frames(small, DISTILLING, folder, teacher))
    frames = stage("frames", lambda folder: train_frames(student, FINISHING, folder))
    final = stage("events", lambda folder: train_events(frames, teacher, folder))
    for name in (DESCRIPTION, WEIGHTS):
        shutil.copyfile(final / name, model_folder(SHIPPED) / name)


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))
