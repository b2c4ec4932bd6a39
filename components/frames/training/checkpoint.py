"""The state of an unfinished training run."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from ocpipe.components.frames.description import CHECKPOINT
from ocpipe.pipeline.errors import OcpipeError


class Checkpoint:
    """`fingerprint` stands for the data, settings and first weights: only the same run may go on from here."""

    def __init__(self, folder: Path, fingerprint: str, network: nn.Module, optimizer: Optimizer) -> None:
        self.path = folder / CHECKPOINT
        self.fingerprint = fingerprint
        self.network = network
        self.optimizer = optimizer
        self.best: dict[str, Tensor] = {}

    def keep_as_best(self) -> None:
        self.best = {name: weight.clone() for name, weight in self.network.state_dict().items()}

    def return_to_best(self) -> None:
        self.network.load_state_dict(self.best)

    def save(self, curve: Sequence[Sequence[float]]) -> None:
        parts = {"last": self.network.state_dict(), "best": self.best} | self.optimizer.state_dict()["state"]
        tensors = {f"{part}/{name}": value.cpu() for part, values in parts.items() for name, value in values.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = self.path.with_suffix(".part")
        save_file(tensors, unfinished, {"fingerprint": self.fingerprint, "curve": json.dumps(curve)})
        unfinished.replace(self.path)

    def restore(self) -> list[Any]:
        """Gives the learning curve so far."""
        if not self.path.exists():
            return []
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
            tensors = load_file(self.path)
        except SafetensorError:
            raise OcpipeError(f"{self.path} is damaged. Add --overwrite to start again.") from None
        if metadata.get("fingerprint") != self.fingerprint:
            raise OcpipeError(
                f"{self.path.parent} holds an unfinished run with other labels or settings. "
                "Repeat that run's command to finish it, or add --overwrite to start again."
            )
        parts: dict[str, dict[str, Tensor]] = {}
        for key, value in tensors.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = value.clone()
        self.network.load_state_dict(parts.pop("last"))
        self.best = parts.pop("best")
        moments = {int(number): values for number, values in parts.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        return list(json.loads(metadata["curve"]))

    def remove(self) -> None:
        self.path.unlink()
