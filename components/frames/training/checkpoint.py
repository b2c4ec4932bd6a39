"""The state of an unfinished training run."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from ocpipe.pipeline.errors import OcpipeError

Weights = dict[str, Tensor]


class Checkpoint(NamedTuple):
    """`fingerprint` stands for the labels, settings and first weights: only the same run may go on from here."""

    fingerprint: str
    curve: Sequence[Sequence[float]]
    last: Weights
    kept: Weights
    moments: dict[int, Weights]  # Adam's, by the number of the weight

    def save(self, path: Path) -> None:
        parts = {"last": self.last, "kept": self.kept} | {str(number): of for number, of in self.moments.items()}
        tensors = {f"{part}/{name}": value.cpu() for part, values in parts.items() for name, value in values.items()}
        unfinished = path.with_suffix(".part")
        save_file(tensors, unfinished, {"fingerprint": self.fingerprint, "curve": json.dumps(self.curve)})
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path, fingerprint: str) -> "Checkpoint":
        try:
            with safe_open(path, "pt") as file:
                metadata = file.metadata() or {}
            tensors = load_file(path)
        except SafetensorError:
            raise OcpipeError(f"{path} is damaged. Add --overwrite to start again.") from None
        if metadata.get("fingerprint") != fingerprint:
            raise OcpipeError(
                f"{path.parent} holds an unfinished run with other labels or settings. "
                "Repeat that run's command to finish it, or add --overwrite to start again."
            )
        parts: dict[str, Weights] = {}
        for key, value in tensors.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = value.clone()
        last, kept = parts.pop("last"), parts.pop("kept")
        moments = {int(number): values for number, values in parts.items()}
        return cls(fingerprint, json.loads(metadata["curve"]), last, kept, moments)
