import click

from ocpipe.pipeline.descriptor import built_in_descriptors
from ocpipe.pipeline.reference import describe, summary_of
from ocpipe.pipeline.registry import annotator_names, find_annotator


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def command(names: tuple[str, ...]) -> None:
    """List the annotators, or show the types and parameters of some."""
    if names:
        click.echo("\n".join(describe(find_annotator(name)) for name in names), nl=False)
        return
    width = max(map(len, annotator_names()))
    for name in annotator_names():
        click.echo(f"{name:{width}}  {summary_of(find_annotator(name))}")
    click.echo(f"\nBuilt-in descriptors: {', '.join(built_in_descriptors())}")
