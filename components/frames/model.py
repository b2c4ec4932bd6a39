"""A frame model: a network with its schema and vocabulary, kept as JSON and safetensors in a folder."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.description import DESCRIPTION, FORMAT, WEIGHTS, model_folder, read_description
from ocpipe.components.frames.network import Network
from ocpipe.components.frames.paper_network import PaperNetwork
from ocpipe.components.frames.shared_network import SharedNetwork
from ocpipe.components.frames.vectors import Vectors
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem.schema import FrameSchema


@dataclass(eq=False)
class FrameModel:
    schema: FrameSchema
    architecture: Architecture
    words: list[str]
    network: Network
    trigger_words: set[str] = field(default_factory=set)  # always let through the gate
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and shift of a trigger's log odds

    @classmethod
    def untrained(cls, schema: FrameSchema, architecture: Architecture, vectors: Vectors) -> "FrameModel":
        table = torch.from_numpy(vectors.table)
        # Rounded as the saved model will be. Row 0 serves the words that have no vector.
        table = torch.cat([torch.zeros_like(table[:1]), table]).half()
        return cls(schema, architecture, vectors.words, _network(schema, architecture, table))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    @property
    def device(self) -> torch.device:
        return self.network.vectors.device

    def confidence(self, log_odds: float) -> float:
        """Rounded, so that the last bits, which vary with the size of a batch, do not show."""
        slope, shift = self.calibration
        return min(round(1 / (1 + math.exp(-slope * log_odds - shift)), 3), 0.999)

    def may_evoke(self, frame: str, words: list[str]) -> bool:
        """False where the schema lists the frame's lexical units, and these words are none of them."""
        listed = self._lexical_units.get(frame)
        return listed is None or "".join(words).lower() in listed

    @cached_property
    def _lexical_units(self) -> dict[str, set[str]]:
        units = self.schema.lexical_units
        return {frame: {"".join(unit.lower().split()) for unit in units[frame]} for frame in units}

    def for_schema(self, schema: FrameSchema) -> "FrameModel":
        """A copy for another schema, which keeps all it knows of the frames and roles that both have."""
        old, new = self.network, _network(schema, self.architecture, self.network.vectors)
        frames = _same_labels(old.frames, new.frames)
        trigger_tags, element_tags = _same_tags(frames), _same_tags(_same_labels(old.roles, new.roles))
        by_label = {"frame": frames, "trigger_output": trigger_tags, "trigger_chain": trigger_tags}
        by_label |= {"element_output": element_tags, "element_chain": element_tags}
        fresh = new.state_dict()
        for name, weight in old.state_dict().items():
            if (pairs := by_label.get(name.split(".")[0])) is None:
                fresh[name].copy_(weight)
            elif name.endswith(".transitions"):
                fresh[name][pairs[1, :, None], pairs[1]] = weight[pairs[0, :, None], pairs[0]]
            else:
                fresh[name][pairs[1]] = weight[pairs[0]]
        return replace(self, schema=schema, network=new, trigger_words=set(self.trigger_words))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: weight.half().cpu() for name, weight in self.network.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(weights))  # save_file would make it unreadable to other users
        description = {
            "format": FORMAT,
            "schema": self.schema.to_data(),
            "architecture": asdict(self.architecture),
            "calibration": self.calibration,
            "trigger_words": sorted(self.trigger_words),
            "words": self.words,
        }
        (folder / DESCRIPTION).write_text(json.dumps(description) + "\n", encoding="utf-8")


def load_model(path: str | Path | None = None) -> FrameModel:
    """The model in a folder, or else the shipped one. It is shared between callers: train only a copy."""
    folder = model_folder(path).resolve()
    return _load(folder, tuple(file.stat().st_mtime_ns for file in sorted(folder.glob("*")) if file.is_file()))


@lru_cache(maxsize=2)
def _load(folder: Path, _saved_at: tuple[int, ...]) -> FrameModel:
    schema, description = read_description(folder)
    try:
        weights = load_file(folder / WEIGHTS)
        architecture = Architecture(**description["architecture"])
        network = _network(schema, architecture, weights["vectors"].clone())
        network.load_state_dict(weights)
        slope, shift = description["calibration"]
        words = description["words"]
        if len(words) + 1 != len(network.vectors):
            raise ValueError("the words do not fit the vectors")
        return FrameModel(schema, architecture, words, network, set(description["trigger_words"]), (slope, shift))
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise OcpipeError(
            f"The frame model in {folder} is damaged: {WEIGHTS} is missing, cut short, or does not fit {DESCRIPTION}."
        ) from error


def _network(schema: FrameSchema, architecture: Architecture, vectors: Tensor) -> Network:
    return (PaperNetwork if architecture.paper else SharedNetwork)(vectors, schema.frames, architecture).eval()


def _same_labels(old: list[str], new: list[str]) -> Tensor:
    """Two rows: the old and the new number of each label that is in both."""
    pairs = [(old.index(label), number) for number, label in enumerate(new) if label in old]
    return torch.tensor(pairs, dtype=torch.long).view(-1, 2).T


def _same_tags(labels: Tensor) -> Tensor:
    return torch.cat([torch.zeros(2, 1, dtype=torch.long), 2 * labels + 1, 2 * labels + 2], 1)
