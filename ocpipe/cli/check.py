import click

from ocpipe.cli._options import settings_option
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.reference import show_value


@click.command()
@click.argument("descriptor")
@settings_option
def command(descriptor: str, settings: tuple[str, ...]) -> None:
    """Check a descriptor, and show its annotators with their settings."""
    steps = load_descriptor(descriptor, settings).steps
    click.echo(f"{descriptor} is valid." if steps else f"{descriptor} is valid, and has no annotator.")
    for step in steps:
        shown = (f"{name}={show_value(value)}" for name, value in step.settings.items() if value not in (None, ()))
        click.echo(" ".join(["  -", step.reference, *shown]))
