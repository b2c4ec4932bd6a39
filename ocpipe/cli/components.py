from pathlib import Path

import click

from ocpipe.pipeline.descriptor import built_in_descriptors
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.reference import describe, summary_of
from ocpipe.pipeline.registry import annotator_names, find_annotator
from ocpipe.pipeline.yaml_files import read_yaml


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def command(names: tuple[str, ...]) -> None:
    """List the annotators and built-in descriptors.

    With a NAME, or the module:Class of your own annotator, show its types and parameters.
    """
    if names:
        click.echo("\n".join(describe(find_annotator(name, Path.cwd())) for name in names), nl=False)
        return
    _show("Annotators (ocpipe components NAME shows the parameters)", {n: _summary(n) for n in annotator_names()})
    descriptions = {name: read_yaml(path)["description"] for name, path in built_in_descriptors().items()}
    _show("\nBuilt-in descriptors", descriptions)


def _summary(name: str) -> str:
    try:
        return summary_of(find_annotator(name))
    except OcpipeError as error:  # one broken plug-in must not hide the rest
        return f"Unusable: {error}"


def _show(title: str, summaries: dict[str, str]) -> None:
    click.echo(f"{title}:")
    width = max(map(len, summaries))
    for name, summary in summaries.items():
        click.echo(f"  {name:{width}}  {summary.strip()}")
