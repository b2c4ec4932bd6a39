"""The public corpora, which lie beside the repository."""

import random
import sys
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
NAMES = SHARED / "terminology" / "cui_reference.tsv"


def public_notes() -> list:
    """Every note, each with its note_id, source, split and text."""
    sys.path.append(str(SHARED / "corpora"))
    from notes import notes

    return list(notes())


def public_texts() -> list[str]:
    """The TCGA and MTSamples notes outside the test split, shuffled."""
    texts = [note.text for note in public_notes() if note.source.startswith(("tcga", "mt")) and note.split != "test"]
    random.Random(0).shuffle(texts)
    return texts
