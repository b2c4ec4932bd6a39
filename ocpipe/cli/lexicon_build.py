from pathlib import Path

import click

from ocpipe.cli._options import _encoding as check_encoding
from ocpipe.components.cui_mapper import BUILT_IN, wanted_types
from ocpipe.pipeline.errors import OcpipeError, counted


def _names(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name.strip().upper() for names in given for name in names.split(",") if name.strip()]


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "--output", "-o", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write."
)
@click.option("--source", "vocabularies", multiple=True, callback=_names, help="Keep these UMLS sources, such as NCI.")
@click.option(
    "--language", "languages", multiple=True, callback=_names, help="Keep these UMLS languages [default: ENG]."
)
@click.option("--type", "types", multiple=True, callback=_names, help="Keep these TUIs or groups, such as T191,drug.")
@click.option("--encoding", callback=check_encoding, help="The encoding of tables that are not UTF-8: windows-1252.")
def command(
    sources: list[str],
    output: Path,
    vocabularies: list[str],
    languages: list[str],
    types: list[str],
    encoding: str | None,
) -> None:
    """Compile terminologies into one lexicon of concepts.

    A SOURCE is a UMLS folder or MRCONSO.RRF, the NCI Thesaurus's Thesaurus.txt or its CUI map, an OBO file, OncoTree's
    JSON, a cTAKES BSV file, a table with a `name` column, a built lexicon, or `oncology`, the built-in one.
    Where two have the same name, the first wins.
    """
    from ocpipe.components.cui_mapper.build import build_lexicon
    from ocpipe.components.cui_mapper.lexicon import is_built
    from ocpipe.components.cui_mapper.sources import Filters

    if output.exists() and output.stat().st_size and not is_built(output):
        raise OcpipeError(f"{output} exists and is no lexicon, so it is left alone. Choose another --output.")
    filters = Filters(
        wanted_types(types), frozenset(vocabularies), frozenset(languages) or Filters().languages, encoding
    )
    lexicon, counts = build_lexicon(sources, filters)
    lexicon.save(output)
    click.echo(
        f"{counted(counts.concepts, 'concept')} with {counted(counts.names, 'name')}. "
        f"Concepts without a CUI: {counts.without_cui:,}. Without a semantic type: {counts.without_type:,}."
    )
    if counts.unusable_names:
        click.echo(f"Left out: {counted(counts.unusable_names, 'name')} with one character or no letter.")
    click.echo(f"Use it with: --set cui_mapper.lexicon={output}")
    if BUILT_IN not in sources:
        click.echo(f"To keep the built-in names too: --set cui_mapper.lexicon={output},{BUILT_IN}")
