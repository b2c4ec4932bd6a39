"""What a run tells about itself in `run.json`."""

import json
import platform
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from ocpipe.pipeline.run.settings import Settings

FORMAT_VERSION = 1
REPORT_FILE = "run.json"
ERRORS_FILE = "errors.jsonl"
_LIBRARIES = ("dkpro-cassis", "numpy", "scikit-learn", "spacy", "torch")
# The user and password of a URL, and its options, which may hold a password too.
_SECRETS = re.compile(r"(?<=://).*@|\?.*", re.DOTALL)


@dataclass
class Report:
    """The counts are those of the last command. A note is read once it is written, skipped or failed."""

    descriptor: Path
    inputs: list[str]
    settings: Settings
    notices: Counter[str]
    status: Literal["running", "stopped", "finished"] = "running"
    written: int = 0
    skipped: int = 0
    failed: int = 0
    failed_earlier: int = 0  # in other commands, and not mended since
    follows_a_crash: bool = False  # the power may have failed, before the files were on the disk
    first_failure: str | None = None
    findings: Counter[str] = field(default_factory=Counter)
    started: float = field(default_factory=time.time)

    @property
    def read(self) -> int:
        return self.written + self.skipped + self.failed

    @property
    def seconds(self) -> float:
        return time.time() - self.started

    def to_json(self) -> bytes:
        content = {
            "format_version": FORMAT_VERSION,
            "status": self.status,
            "started": datetime.fromtimestamp(self.started, UTC).isoformat(timespec="seconds"),
            "seconds": round(self.seconds, 2),
            "counts": {"read": self.read, "written": self.written, "skipped": self.skipped, "failed": self.failed},
            "failed_earlier": self.failed_earlier,
            "findings": self.findings,
            "notices": self.notices,
            "inputs": [_SECRETS.sub("", source) if "://" in source else source for source in self.inputs],
            "descriptor": str(self.descriptor),
            "settings": self.settings,
            "versions": {
                "ocpipe": self.settings["ocpipe"],
                "python": platform.python_version(),
                **{name: version(name) for name in _LIBRARIES},
            },
        }
        return json.dumps(content, indent=2).encode() + b"\n"


def was_cut_off(folder: Path) -> bool:
    """Tells whether the last command in the folder had no time to say that it had ended."""
    try:
        return bool(json.loads((folder / REPORT_FILE).read_bytes())["status"] == "running")
    except (OSError, ValueError, KeyError, TypeError):
        return True
