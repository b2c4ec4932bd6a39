"""The sizes of a network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """Hidden sizes count one direction. `paper` selects the two separate taggers of Si and Roberts.

    Where `own_event_vectors` is not 0, so many of each word vector's last numbers are the event head's alone.
    """

    paper: bool = False
    spelling: int = 48
    word: int = 64
    hidden: int = 96
    context: int = 64
    element_hidden: int = 48
    element_layers: int = 1
    event_context: int = 96
    event_hidden: int = 64
    own_event_vectors: int = 0


PAPER_ARCHITECTURE = Architecture(paper=True, spelling=100, hidden=400, element_hidden=400)
