from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ocpipe.cli._study_options import StudyOptions, study_options
from ocpipe.pipeline.errors import counted

_PRINTED_CLASSES = 40


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--output", "-o", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="MODEL")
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
    training = train_classifier(cohort, study, pipeline, output, given.device).training
    click.echo("\n".join(_summary(training, study.unit)))
    click.echo(f"The words and findings that it leans on are in {output / FEATURES_FILE}.")
    click.echo(f"Use it with: ocpipe process --descriptor classify.yaml --set classifier.model={output} NOTES")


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
