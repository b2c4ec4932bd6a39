"""Read oncology notes: `ocpipe.load("frames.yaml")("No residual carcinoma.")`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import to_record
from ocpipe.pipeline.version import __version__

__all__ = [
    "Annotator",
    "Document",
    "OcpipeError",
    "Pipeline",
    "ReadOptions",
    "__version__",
    "load",
    "parameter",
    "read_notes",
    "to_record",
]


def load(descriptor: str | Path, settings: Mapping[str, Any] | None = None) -> Pipeline:
    """The pipeline of a descriptor file or a built-in one. `settings` are like `{"cui_mapper.lexicon": PATH}`."""
    return Pipeline(load_descriptor(descriptor, settings or {}))
