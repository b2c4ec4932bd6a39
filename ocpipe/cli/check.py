import click

from ocpipe.cli._options import settings_option
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.reference import show_value


@click.command()
@click.argument("name", metavar="DESCRIPTOR")
@settings_option
def command(name: str, settings: tuple[str, ...]) -> None:
    """Check a descriptor, and show its settings.

    DESCRIPTOR is a YAML file, or the name of a built-in one. No note is read and no model is loaded.
    """
    pipeline_settings = tuple(setting for setting in settings if not setting.startswith("study."))
    descriptor = load_descriptor(name, pipeline_settings)
    has_study = settings != pipeline_settings or descriptor.has_study()
    models = _study_models(name, settings) if has_study else []
    click.echo(f"{name} is valid." if descriptor.steps else f"{name} is valid, and has no annotator.")
    for step in descriptor.steps:
        shown = (f"{key}={show_value(value)}" for key, value in step.settings.items() if value not in (None, ()))
        click.echo(" ".join(["  -", step.reference, *shown]))
    if models:
        click.echo("\n  - ".join(["The models of its study:", *models]))
    for remark in descriptor.remarks():
        click.echo(remark, err=True)


def _study_models(name: str, settings: tuple[str, ...]) -> list[str]:
    from ocpipe.components.classifier.study.loading import load_study

    _, study = load_study(name, settings)
    return list(study.models)
