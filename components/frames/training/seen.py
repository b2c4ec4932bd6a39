"""Which passages a model was trained on, so that a score on them is not taken for a fair one."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ocpipe.components.frames.description import model_folder
from ocpipe.components.frames.passage import Passage
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.version import check_format_version

FILE_NAME = "trained_on.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class SeenPassages:
    """A hash of each passage's note id and text. A patient id is left out, since its hash could be guessed."""

    hashes: frozenset[str] = frozenset()

    @classmethod
    def of_model(cls, model: str | None) -> "SeenPassages":
        """The shipped model, which None stands for too, lists none."""
        path = model_folder(model) / FILE_NAME
        if not path.exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            check_format_version(stored["format_version"], FORMAT_VERSION, path)
            return cls(frozenset(stored["passages"]))
        except (ValueError, KeyError, TypeError):
            raise OcpipeError(f"{path} is damaged. The model works without it, so you may remove it.") from None

    def __contains__(self, passage: Passage) -> bool:
        return _hash(passage) in self.hashes

    def plus(self, passages: Iterable[Passage]) -> "SeenPassages":
        return SeenPassages(self.hashes.union(map(_hash, passages)))

    def save(self, folder: Path) -> None:
        stored = {"format_version": FORMAT_VERSION, "passages": sorted(self.hashes)}
        (folder / FILE_NAME).write_text(json.dumps(stored) + "\n", encoding="utf-8")


def _hash(passage: Passage) -> str:
    return hashlib.blake2b(ascii((passage.note_id, passage.text)).encode(), digest_size=8).hexdigest()
