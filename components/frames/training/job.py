"""From a user's labelled passages and choices to a trained model in a folder."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from ocpipe.components.frames.architecture import PAPER_ARCHITECTURE, Architecture
from ocpipe.components.frames.description import CURVE
from ocpipe.components.frames.model import FrameModel, load_model
from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.training.examples import Example, SentenceSplitter, to_examples
from ocpipe.components.frames.training.loop import Epoch, Training, best_of, split_by_patient
from ocpipe.components.frames.training.pretraining import pretrain
from ocpipe.components.frames.training.recipe import FINE_TUNING, PAPER_RECIPE, Recipe
from ocpipe.components.frames.vectors import joined, normal_words, read_vectors, train_vectors
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem.schema import FrameSchema

_HELD_OUT = 0.15
_PRETRAINING_EPOCHS = 2


@dataclass(frozen=True)
class TrainingJob:
    """Without a model to `start` from, a new one is made from `vector_files` and `unlabelled` notes."""

    schema: FrameSchema
    split_sentences: SentenceSplitter
    say: Callable[[str], None]
    start: str | None = None
    paper: bool = False
    vector_files: Sequence[Path] = ()
    unlabelled: Sequence[str] = ()
    epochs: int | None = None
    seed: int = 0
    device: str = "cpu"

    def run(self, passages: Sequence[Passage], validation: Sequence[Passage], output: Path) -> None:
        device = _usable_device(self.device)
        passages, validation = self._split(passages, validation)
        torch.manual_seed(self.seed)
        model = load_model(self.start).for_schema(self.schema) if self.start else self._new_model(passages)
        model.network.to(device)
        examples, held_out = (
            self._examples(model, passages, "Training on"),
            self._examples(model, validation, "Held out:"),
        )
        if self.unlabelled and not self.paper:
            pretrain(model, self.unlabelled, epochs=_PRETRAINING_EPOCHS, seed=self.seed)
        curve = Training(model, examples, held_out, self._recipe(model), self.seed).run(output, self._report)
        rows = [",".join(Epoch._fields), *(",".join(f"{number:g}" for number in epoch) for epoch in curve)]
        (output / CURVE).write_text("\n".join(rows) + "\n", encoding="utf-8")
        best = best_of(curve).number
        self.say(f"Kept epoch {best}." if best else "No epoch did better on the held-out text: kept the first weights.")

    def _split(
        self, passages: Sequence[Passage], validation: Sequence[Passage]
    ) -> tuple[Sequence[Passage], Sequence[Passage]]:
        if any(passage.patient_id is None for passage in passages):
            self.say("Each note without a patient id is taken as its own patient.")
        if not validation:
            passages, validation = split_by_patient(passages, _HELD_OUT)
            if not any(passage.frames for passage in passages):
                raise OcpipeError("Training needs frames from two patients or more, since some are held out.")
        elif both := {p.patient for p in passages} & {p.patient for p in validation}:
            raise OcpipeError(f"{len(both):,} patients are in both the training input and --validation.")
        return passages, validation

    def _new_model(self, passages: Sequence[Passage]) -> FrameModel:
        texts = [passage.text for passage in passages]
        wanted = {word for text in texts for word in normal_words(text)}
        sets = [read_vectors(path, wanted) for path in self.vector_files]
        if self.unlabelled or not sets:
            self.say("Training word vectors.")
            sets.append(train_vectors(self.unlabelled or texts, seed=self.seed))
        architecture = PAPER_ARCHITECTURE if self.paper else Architecture()
        return FrameModel.untrained(self.schema, architecture, joined(sets))

    def _examples(self, model: FrameModel, passages: Sequence[Passage], purpose: str) -> list[Example]:
        left_out: Counter[str] = Counter()
        examples = to_examples(passages, model, self.split_sentences, left_out)
        frames = sum(len(example.triggers) for example in examples)
        self.say(f"{purpose} {frames:,} frames of {len({passage.patient for passage in passages}):,} patients.")
        for what, count in left_out.most_common():
            self.say(f"  Left out: {what} ({count:,})")
        if not frames:
            raise OcpipeError("None of these frames fits the schema.")
        return examples

    def _recipe(self, model: FrameModel) -> Recipe:
        if model.architecture.paper:
            recipe = PAPER_RECIPE
        elif self.start and set(self.schema.frames) <= set(load_model(self.start).schema.frames):
            # Halfway back, a new role would be half forgotten.
            known_roles = set(self.schema.roles) <= set(load_model(self.start).schema.roles)
            recipe = replace(FINE_TUNING, pull_back=known_roles)
        else:
            recipe = Recipe()
        return replace(recipe, epochs=self.epochs or recipe.epochs)

    def _report(self, epoch: Epoch) -> None:
        stage = f"Epoch {epoch.number}: loss {epoch.loss:.2f}," if epoch.number else "Before training:"
        self.say(f"{stage} held-out F1 {epoch.trigger_f1:.1f} for triggers and {epoch.element_f1:.1f} for elements")


def _usable_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError):
        raise OcpipeError(
            f"torch cannot use the device '{name}' here. Try cpu, or cuda with a CUDA build of torch."
        ) from None
    return device
