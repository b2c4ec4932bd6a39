"""The oncology lexicon: a file for each category, a line for each concept."""

from collections.abc import Iterator
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Concept, Entry

FOLDER = Path(__file__).parent.parent / "oncology"
SCHEME = "OCPIPE"


def read() -> Iterator[Entry]:
    for path in sorted(FOLDER.glob("*.tsv")):
        category = path.stem
        for line in path.read_text(encoding="utf-8").splitlines()[1:]:
            if not line.startswith("#"):
                slug, tui, cui, _, name, *synonyms = line.replace("|", "\t").split("\t")
                yield Entry(Concept(name, cui, (tui,), f"{category}:{slug}", SCHEME), [name, *synonyms], built_in=True)
