import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ocpipe.cli._study_options import StudyOptions, study_options
from ocpipe.pipeline.errors import counted

_PRINTED_CLASSES = 40


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="MODEL",
    help="The folder for the classifier.",
)
@click.option("--descriptor", "-d", default="frames.yaml", help="The pipeline whose findings are features, or a study.")
@click.option("--overwrite", is_flag=True, help="Replace the classifier in the output folder.")
@study_options
def command(inputs: tuple[str, ...], output: Path, descriptor: str, overwrite: bool, given: StudyOptions) -> None:
    """Train a classifier of notes or patients.

    Apply it with: ocpipe process --descriptor classify.yaml --set classifier.model=MODEL NOTES
    """
    pipeline, study = given.load(descriptor)

    from ocpipe.components.classifier.training import FEATURES_FILE, check_trainable, train_classifier

    check_trainable(study, output, overwrite)
    cohort = given.read(inputs, pipeline, study)
    manifest = train_classifier(cohort, study, pipeline, output, given.device)
    click.echo("\n".join(_summary(manifest.training, study.unit)))
    if study.reads_whole_records:
        click.echo("This is detection, not prediction: it labels a patient by what all their notes already report.")
    click.echo(f"The words and findings that it leans on are in {output / FEATURES_FILE}.")
    if manifest.annotated_input:
        click.echo("It learned from annotated notes, and will refuse plain ones. For those, train on the plain text.")
    click.echo("\n".join(_how_to_use(manifest.pipeline, output, descriptor)))


def _how_to_use(steps: list[dict[str, Any]], model: Path, descriptor: str) -> Iterator[str]:
    from ocpipe.components.classifier.stored.upstream import imported_annotators, user_files

    settings = f"--set classifier.model={shlex.quote(str(model))}"
    if imported_annotators(steps):
        settings += f" --set classifier.pipeline={shlex.quote(descriptor)}"
        yield f"It needs {descriptor} and the files that this names. To move it, take them along."
    elif files := user_files(steps):
        yield f"It needs {', '.join(files)}. To move it, copy these into its folder."
    yield f"Use it with: ocpipe process --descriptor classify.yaml {settings} --to csv NOTES"


def _summary(training: dict[str, Any], unit: str) -> Iterator[str]:
    yield f"Trained on the {training['labels']} labels of {counted(training['examples'], unit)}."
    if len(classes := training["by_class"]) <= _PRINTED_CLASSES:
        width = max(map(len, ["class", *classes]))
        yield f"  {'class':<{width}}  {unit + 's':>8}  precision  recall"
        for name, row in classes.items():
            yield f"  {name:<{width}}  {row['examples']:>8,}  {row['precision']:>9.2f}  {row['recall']:>6.2f}"
    yield (
        f"Accuracy {training['validation_accuracy']:.3f} and macro-F1 {training['validation_macro_f1']:.3f}, on the "
        "validation patients that also chose the settings. `ocpipe experiment` gives test figures with intervals."
    )
