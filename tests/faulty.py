"""An annotator that misbehaves where a note tells it to, for the tests of the runner."""

import os
import signal
import time
from pathlib import Path

from ocpipe import Annotator, parameter
from ocpipe.typesystem import own


class Faulty(Annotator):
    """Marks each note's first word."""

    name = "faulty"
    adds = (own.SPAN,)

    label: str = parameter("Word", help="The label of the mark.")
    pause: float = parameter(0.0, help="Seconds for each batch.")
    rules: Path | None = parameter(None, help="A file that is never read.")

    def process(self, documents):
        time.sleep(self.pause)
        for document in documents:
            if "RAISE" in document.text:
                raise ValueError(document.text)
            if "CRASH" in document.text:
                os.kill(os.getpid(), signal.SIGSEGV)
            if "HANG" in document.text:
                time.sleep(600)
            if document.text.startswith("DIE ONCE ") and not Path(document.text[9:]).exists():
                Path(document.text[9:]).touch()
                os.kill(os.getpid(), signal.SIGKILL)
            document.add(own.SPAN, 0, len(document.text.partition(" ")[0]), label=self.label)
            document.add_label("threads", os.environ.get("OMP_NUM_THREADS", "unset"))
