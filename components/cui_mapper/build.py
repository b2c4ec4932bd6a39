"""From what a user names to lexicons."""

from collections.abc import Sequence
from functools import cache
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
    for are_sources, group in groupby(names, key=lambda name: name != BUILT_IN and not is_built(Path(name))):
        if are_sources:
            lexicons.append(build_lexicon(list(group), Filters())[0])
        else:
            lexicons += (_built_in() if name == BUILT_IN else _up_to_date(name) for name in group)
    return lexicons


def _up_to_date(built: str) -> Lexicon:
    lexicon = open_built(Path(built))
    return build_lexicon([built], Filters())[0] if lexicon.is_outdated else lexicon


@cache
def _built_in() -> Lexicon:
    return build_lexicon([BUILT_IN], Filters())[0]
