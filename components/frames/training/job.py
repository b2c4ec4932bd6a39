"""From a user's labelled passages and choices to a trained model in a folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from ocpipe.components.frames.architecture import PAPER_ARCHITECTURE, Architecture
from ocpipe.components.frames.model import FrameModel, load_model
from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.training.examples import Annotate, Example, to_examples
from ocpipe.components.frames.training.held_out import score, split_by_patient
from ocpipe.components.frames.training.loop import Epoch, Training
from ocpipe.components.frames.training.new_task import new_event_task
from ocpipe.components.frames.training.optimizer import Rows
from ocpipe.components.frames.training.pretraining import pretrain
from ocpipe.components.frames.training.recipe import FINE_TUNING, PAPER_RECIPE, Recipe
from ocpipe.components.frames.training.seen import SeenPassages
from ocpipe.components.frames.vectors import joined, normal_words, read_vectors, train_vectors
from ocpipe.pipeline.devices import usable_device
from ocpipe.pipeline.errors import OcpipeError, counted
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES, FrameKind
from ocpipe.typesystem.schema import FrameSchema

_HELD_OUT = 0.15
_FEW_FRAMES = 20


@dataclass(frozen=True, kw_only=True)
class TrainingJob:
    """Without a model to `start` from, a new one is made from `vector_files` and `unlabelled` notes."""

    schema: FrameSchema
    annotate: Annotate
    say: Callable[[str], None]
    start: str | None
    paper: bool
    vector_files: Sequence[Path]
    unlabelled: Sequence[str]
    epochs: int | None
    seed: int
    device: str

    def run(self, passages: Sequence[Passage], validation: Sequence[Passage], output: Path) -> FrameModel:
        device = usable_device(self.device)
        start = load_model(self.start) if self.start else None
        tasks = self._tasks(passages, start)
        passages, validation = self._split(*([p for p in given if p.kind in tasks] for given in (passages, validation)))
        seen = SeenPassages.of_model(self.start).plus([*passages, *validation])
        torch.manual_seed(self.seed)  # after the loading, which draws numbers unless the model is cached
        model = start.for_tasks(tasks) if start else self._new_model(tasks, passages)
        model.network.to(device)
        examples = self._examples(model, passages, "Training on")
        held_out = self._examples(model, validation, "Held out:")
        few_held_out = sum(len(example.triggers) for example in held_out) < _FEW_FRAMES
        recipe, new_rows = _recipe(model, start)
        epochs = self.epochs or recipe.epochs
        recipe = replace(recipe, epochs=epochs, patience=epochs if few_held_out else recipe.patience)
        training = Training(model, examples, held_out, recipe, output, self.seed, new_rows)
        if training.curve:
            self.say(f"Going on after epoch {training.curve[-1].number}.")
        elif self.unlabelled and not self.paper:
            pretrain(model, self.unlabelled, self.seed)
        kept = training.run(self._report)
        seen.save(output)
        self.say(f"Kept epoch {kept.number}." if kept.number else "Every epoch did worse: kept the first weights.")
        if start:
            before, after = score(start, examples).errors, score(model, examples).errors
            self.say(f"Errors on the text that it was trained on: {before:,} before, {after:,} now.")
        if few_held_out:
            self.say("So few frames were held out that their F1 does not show whether the model is better. Label more.")
        return model

    def _tasks(self, passages: Sequence[Passage], start: FrameModel | None) -> dict[FrameKind, Task]:
        """Returns a task for each kind that is labelled. The other kind is left to the shipped model."""
        known, tasks = start.tasks if start else {}, {}
        if any(passage.kind == FRAMES for passage in passages):
            if start and FRAMES not in known:
                raise OcpipeError(f"The model in {self.start} finds events alone, so it cannot be trained on frames.")
            tasks[FRAMES] = replace(known[FRAMES], schema=self.schema) if start else Task(self.schema)
        if events := [passage for passage in passages if passage.kind == EVENTS]:
            if not start and not self.paper:
                tasks[EVENTS] = new_event_task(events, self.annotate)
            elif EVENTS in known and _keeps_frames(tasks, known):
                tasks[EVENTS] = known[EVENTS]
            elif tasks:
                self.say(
                    "The events are left out, since this model has none to build on. The shipped model finds them."
                )
            else:
                raise OcpipeError("These labels are events, which this model cannot learn. Start from the shipped one.")
        return tasks

    def _split(
        self, passages: Sequence[Passage], validation: Sequence[Passage]
    ) -> tuple[Sequence[Passage], Sequence[Passage]]:
        if any(passage.patient_id is None for passage in passages):
            self.say("Each note without a patient id is taken as its own patient.")
        if not validation:
            passages, validation = split_by_patient(passages, _HELD_OUT)
            if not any(passage.frames for passage in passages):
                raise OcpipeError("Training needs frames from two patients or more, since some are held out.")
        elif both := _patients(passages) & _patients(validation):
            raise OcpipeError(
                f"The training input and --validation share {counted(len(both), 'patient')}. "
                "Give --validation other patients, or leave it out."
            )
        return passages, validation

    def _new_model(self, tasks: dict[FrameKind, Task], passages: Sequence[Passage]) -> FrameModel:
        texts = [passage.text for passage in passages]
        wanted = {word for text in texts for word in normal_words(text)}
        sets = [read_vectors(path, wanted) for path in self.vector_files]
        if self.unlabelled or not sets:
            self.say("Training word vectors.")
            sets.append(train_vectors(self.unlabelled or texts, seed=self.seed))
        return FrameModel.untrained(tasks, PAPER_ARCHITECTURE if self.paper else Architecture(), joined(sets))

    def _examples(self, model: FrameModel, passages: Sequence[Passage], purpose: str) -> list[Example]:
        left_out: Counter[str] = Counter()
        examples = to_examples(passages, model, self.annotate, left_out)
        frames = sum(len(example.triggers) for example in examples)
        of_kinds = (sum(len(e.triggers) for e in examples if e.kind == kind) for kind in model.tasks)
        labels = " and ".join(map(counted, of_kinds, (kind.name.removesuffix("s") for kind in model.tasks)))
        self.say(f"{purpose} {labels} of {counted(len(_patients(passages)), 'patient')}.")
        for what, count in left_out.most_common():
            self.say(f"  Left out: {what} ({count:,})")
        if not frames:
            raise OcpipeError("None of these frames fits the schema.")
        return examples

    def _report(self, epoch: Epoch) -> None:
        stage = f"Epoch {epoch.number}: loss {epoch.loss:.2f}," if epoch.number else "Before training:"
        self.say(f"{stage} held-out F1 {epoch.trigger_f1:.1f} for triggers and {epoch.element_f1:.1f} for elements")


def _recipe(model: FrameModel, start: FrameModel | None) -> tuple[Recipe, list[Rows]]:
    if model.architecture.paper:
        return PAPER_RECIPE, []
    if start and _keeps_frames(model.tasks, start.tasks):
        return FINE_TUNING, list(_new_rows(model, start.tasks[FRAMES].schema)) if FRAMES in model.tasks else []
    return Recipe(), []  # there is no frame to forget


def _keeps_frames(tasks: dict[FrameKind, Task], known: dict[FrameKind, Task]) -> bool:
    """Returns False where the new schema has no frame of the old one, so that the encoder must learn anew."""
    return FRAMES not in tasks or bool(tasks[FRAMES].schema.frames.keys() & known[FRAMES].schema.frames.keys())


def _new_rows(model: FrameModel, known: FrameSchema) -> Iterator[Rows]:
    """Returns the weights that score the two tags of each frame and role that the model did not have."""
    head = model.network.head(FRAMES)
    for layer, labels, old_labels in (
        (head.trigger_output, head.frames, known.frames),
        (head.element_output, head.roles, known.roles),
    ):
        new = [number for number, label in enumerate(labels) if label not in old_labels]
        if tags := [tag for number in new for tag in (2 * number + 1, 2 * number + 2)]:
            yield from ((layer.weight, tags), (layer.bias, tags))


def _patients(passages: Sequence[Passage]) -> set[str]:
    return {passage.patient for passage in passages}
