"""Trains the model of Si and Roberts (AMIA 2018) on our labels.

python -m benchmarks.frames.paper model VOCAB WORK_FOLDER [EPOCHS]    at the paper's size, with both sets of vectors
python -m benchmarks.frames.paper vectors VOCAB WORK_FOLDER          general, domain and both, at a smaller size

VOCAB is the `vocab` folder of spaCy's en_core_web_md, whose vectors stand in for GloVe's. Those of the shipped model,
trained on the unlabelled notes, stand in for MIMIC-III's.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import torch
from spacy.vocab import Vocab

from benchmarks.frames import data
from benchmarks.frames.rebuild import examples_of
from ocpipe.components.frames.architecture import PAPER_ARCHITECTURE, Architecture
from ocpipe.components.frames.model import FrameModel, load_model
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.training.held_out import score
from ocpipe.components.frames.training.loop import Training
from ocpipe.components.frames.training.recipe import PAPER_RECIPE, Recipe
from ocpipe.components.frames.vectors import Vectors, joined, read_vectors
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.frame_kinds import FRAMES

SMALLER = replace(PAPER_ARCHITECTURE, spelling=50, hidden=64, element_hidden=64)
QUICKER = replace(PAPER_RECIPE, rate=3e-3, epochs=4, decay=0.7)


def general_and_domain(vocab_folder: Path, work: Path) -> tuple[Vectors, Vectors]:
    shipped = load_model()
    glove = work / "general.txt"
    if not glove.exists():
        vocab = Vocab().from_disk(vocab_folder)
        lines = [
            f"{w} {' '.join(map('{:.3f}'.format, vocab.get_vector(w)))}\n" for w in shipped.words if vocab.has_vector(w)
        ]
        work.mkdir(parents=True, exist_ok=True)
        glove.write_text("".join(lines), encoding="utf-8")
    return read_vectors(glove, shipped.vocabulary), Vectors(shipped.words, shipped.network.vectors[1:].float().numpy())


def train(vectors: Vectors, architecture: Architecture, recipe: Recipe, folder: Path, every: int = 1) -> None:
    torch.manual_seed(0)
    model = FrameModel.untrained({FRAMES: Task(load_schema())}, architecture, vectors)
    training, held_out = data.training_and_held_out()
    training = (training + data.passages("written") + data.negatives())[::every]
    examples, stop_by, dev = (examples_of(passages, model) for passages in (training, held_out, data.passages("dev")))
    Training(model, examples, stop_by, recipe, folder).run(
        lambda epoch: print(folder.name, epoch, f"{time.process_time():.0f} s", flush=True)
    )
    print(folder.name, "on the dev passages: triggers {:.1f}, elements {:.1f}".format(*score(model, dev)), flush=True)


def main(task: str, vocab_folder: str, work: str, epochs: str = str(PAPER_RECIPE.epochs)) -> None:
    general, domain = general_and_domain(Path(vocab_folder), Path(work))
    both = joined([general, domain])
    if task == "model":
        train(both, PAPER_ARCHITECTURE, replace(PAPER_RECIPE, epochs=int(epochs)), Path(work) / "paper")
    else:
        for name, vectors in {"general": general, "domain": domain, "both": both}.items():
            train(vectors, SMALLER, QUICKER, Path(work) / name, every=3)


if __name__ == "__main__":
    main(*sys.argv[1:])
