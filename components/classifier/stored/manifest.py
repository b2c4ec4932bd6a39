"""The readable half of a stored classifier. It is quick to load, so a descriptor can be checked against it."""

import dataclasses
import json
from pathlib import Path
from typing import Any, Self

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.version import check_format_version

# Raise it also when terms or findings are read differently, since a stored vocabulary would no longer match.
FORMAT_VERSION = 2
# Release 0.1.0 wrote it. `read_weights` migrates it.
FIRST_FORMAT = 1
MANIFEST_FILE = "classifier.json"


@dataclasses.dataclass
class Manifest:
    label: str
    unit: str
    classes: list[str]
    structured: list[str]
    timeline: dict[str, Any]
    # Whether it reads findings that came with the training notes, such as cTAKES's.
    annotated_input: bool
    pipeline: list[dict[str, Any]]
    ocpipe: str
    scikit_learn: str
    weights_sha256: str
    training: dict[str, Any]
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        content = {"format_version": self.format_version} | dataclasses.asdict(self)
        (folder / MANIFEST_FILE).write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST_FILE
        if not path.is_file():
            raise OcpipeError(
                f"{folder} is not a classifier: it has no {MANIFEST_FILE}. Make one with `ocpipe train classifier`."
            )
        try:
            content = json.loads(path.read_bytes())
            if content["format_version"] != FIRST_FORMAT:
                check_format_version(content["format_version"], FORMAT_VERSION, folder)
            return cls(**content)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise OcpipeError(f"{path} is damaged or cut short. Copy or train the classifier again.") from None
