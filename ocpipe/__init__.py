"""Read oncology notes: `ocpipe.load("frames.yaml")("No residual carcinoma.")`."""

from ocpipe.patients.python_api import Summary, summarize
from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.record import to_record
from ocpipe.pipeline.version import __version__
from ocpipe.python_api import Pipeline, load

__all__ = [
    "Annotator",
    "Document",
    "OcpipeError",
    "Pipeline",
    "ReadOptions",
    "Summary",
    "__version__",
    "load",
    "parameter",
    "read_notes",
    "summarize",
    "to_record",
]
