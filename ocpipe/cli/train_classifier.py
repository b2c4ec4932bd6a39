from pathlib import Path

import click

from ocpipe.cli._study_options import StudyOptions, study_options, tell


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--output", "-o", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="MODEL")
@click.option("--descriptor", "-d", default="frames.yaml", help="The pipeline whose findings are features, or a study.")
@study_options
def command(inputs: tuple[str, ...], output: Path, descriptor: str, given: StudyOptions) -> None:
    """Train a classifier of notes or patients.

    Apply it with: ocpipe process --descriptor classify.yaml --set classifier.model=MODEL NOTES
    """
    from ocpipe.components.classifier.cohort import build_cohort
    from ocpipe.components.classifier.reading import Reading
    from ocpipe.components.classifier.training import check_trainable, train_classifier

    pipeline, study = given.load(descriptor)
    check_trainable(study, output)
    reading = Reading(inputs, study, given.options, given.table)
    cohort = build_cohort(reading.records(pipeline, given.workers), study, reading.notices, given.options.date_order)
    tell(reading.notices)
    training = train_classifier(cohort, study, pipeline, output, reading.annotated, given.device).training
    click.echo(
        f"Trained on the {cohort.train_on} labels of {training['examples']:,} {study.unit}s "
        f"in {len(cohort.classes)} classes, and wrote {output}.\n"
        f"On validation patients: accuracy {training['validation_accuracy']:.3f}, "
        f"macro-F1 {training['validation_macro_f1']:.3f}. These also chose the settings; "
        "`ocpipe experiment` gives test figures with intervals."
    )
