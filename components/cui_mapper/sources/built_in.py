"""The oncology lexicon as a source of names."""

from collections.abc import Iterator

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.pipeline.lexicon.built_in import SCHEME, concepts


def read() -> Iterator[Entry]:
    for code, tui, cui, names, _ in concepts().values():
        yield Entry(Concept(names[0], cui, (tui,), code, SCHEME), names, built_in=True)
