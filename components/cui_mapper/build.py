"""From what a user names to lexicons."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from ocpipe.components.cui_mapper import BUILT_IN
from ocpipe.components.cui_mapper.compiler import Compiler, Counts
from ocpipe.components.cui_mapper.lexicon import Lexicon, is_built, open_built
from ocpipe.components.cui_mapper.sources import Filters, read_sources


def build_lexicon(sources: Sequence[str], filters: Filters) -> tuple[Lexicon, Counts]:
    compiler = Compiler()
    for entries in read_sources(sources, filters):
        compiler.add_source(entries)
    return compiler.finish(), compiler.counts


def open_lexicons(names: Sequence[str]) -> list[Lexicon]:
    """Source files that stand together are compiled together, since one may be another's CUI map."""
    lexicons: list[Lexicon] = []
    for built, group in groupby(names, key=lambda name: name != BUILT_IN and is_built(Path(name))):
        if built:
            lexicons += (open_built(Path(name)) for name in group)
        else:
            lexicons.append(build_lexicon(list(group), Filters())[0])
    return lexicons
