"""A frame model: a network with its tasks and vocabulary, kept as JSON and safetensors in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.description import DESCRIPTION, WEIGHTS, Description, model_folder, read_description
from ocpipe.components.frames.network import Head, Network
from ocpipe.components.frames.paper_network import PaperNetwork
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.vectors import Vectors
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem.frame_kinds import FRAMES, FrameKind

# Format version 1 kept the weights of its embedder and its only head beside the encoder's.
_PREFIXES = ("", "embedder.", f"heads.{FRAMES.name}.")


@dataclass(eq=False)
class FrameModel:
    tasks: dict[FrameKind, Task]
    architecture: Architecture
    words: list[str]
    network: Network

    @classmethod
    def untrained(cls, tasks: dict[FrameKind, Task], architecture: Architecture, vectors: Vectors) -> "FrameModel":
        table = torch.from_numpy(vectors.table)
        # Rounded as the saved model will be. Row 0 serves the words that have no vector.
        table = torch.cat([torch.zeros_like(table[:1]), table]).half()
        return cls(tasks, architecture, vectors.words, _network(tasks, architecture, table))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    @property
    def device(self) -> torch.device:
        return self.network.vectors.device

    def for_tasks(self, tasks: dict[FrameKind, Task]) -> "FrameModel":
        """Returns a copy for other tasks, which keeps all it knows of the frames and roles that both have."""
        network = _network(tasks, self.architecture, self.network.vectors)
        kept = self.network.state_dict()
        network.load_state_dict({name: kept[name] for name in kept if not name.startswith("heads.")}, strict=False)
        for kind in tasks.keys() & self.tasks.keys():
            _copy_by_label(self.network.head(kind), network.head(kind))
        copies = {kind: replace(task, trigger_words=set(task.trigger_words)) for kind, task in tasks.items()}
        return replace(self, tasks=copies, network=network)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: weight.half().cpu() for name, weight in self.network.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(weights))  # save_file would make it unreadable to other users
        Description(self.tasks, self.architecture, self.words).save(folder)


def load_model(path: str | Path | None = None) -> FrameModel:
    """Returns the model in a folder, or else the shipped one. It is shared between callers: train only a copy."""
    folder = model_folder(path).resolve()
    return _load(folder, tuple(file.stat().st_mtime_ns for file in sorted(folder.glob("*")) if file.is_file()))


@lru_cache(maxsize=3)
def _load(folder: Path, _saved_at: tuple[int, ...]) -> FrameModel:
    description = read_description(folder)
    try:
        weights = load_file(folder / WEIGHTS)
        network = _network(description.tasks, description.architecture, weights["vectors"].clone())
        names = network.state_dict()
        network.load_state_dict(
            {at + name: weights[name] for name in weights for at in _PREFIXES if at + name in names}
        )
        if len(description.words) + 1 != len(network.vectors):
            raise ValueError("the words do not fit the vectors")
        return FrameModel(description.tasks, description.architecture, description.words, network)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise OcpipeError(
            f"The frame model in {folder} is damaged: {WEIGHTS} is missing, cut short, or does not fit {DESCRIPTION}."
        ) from error


def _network(tasks: dict[FrameKind, Task], architecture: Architecture, vectors: Tensor) -> Network:
    return (PaperNetwork if architecture.paper else SharedNetwork)(vectors, tasks, architecture).eval()


def _copy_by_label(old: Head, new: Head) -> None:
    trigger_tags = _same_tags(_same_labels(old.task.trigger_labels, new.task.trigger_labels))
    element_tags = _same_tags(_same_labels(old.roles, new.roles))
    by_label = {"frame": _same_labels(old.frames, new.frames)}
    by_label |= {"trigger_output": trigger_tags, "trigger_chain": trigger_tags}
    by_label |= {"element_output": element_tags, "element_chain": element_tags}
    fresh = new.state_dict()
    for name, weight in old.state_dict().items():
        if (pairs := by_label.get(name.split(".")[0])) is None:
            fresh[name].copy_(weight)
        elif name.endswith(".transitions"):
            fresh[name][pairs[1, :, None], pairs[1]] = weight[pairs[0, :, None], pairs[0]]
        else:
            fresh[name][pairs[1]] = weight[pairs[0]]


def _same_labels(old: Sequence[object], new: Sequence[object]) -> Tensor:
    """Returns two rows: the old and the new number of each label that is in both."""
    pairs = [(old.index(label), number) for number, label in enumerate(new) if label in old]
    return torch.tensor(pairs, dtype=torch.long).view(-1, 2).T


def _same_tags(labels: Tensor) -> Tensor:
    return torch.cat([torch.zeros(2, 1, dtype=torch.long), 2 * labels + 1, 2 * labels + 2], 1)
