import sys
from pathlib import Path

import click

from ocpipe.cli._study_options import StudyOptions, study_options


@click.command()
@click.argument("descriptor", metavar="NAME.yaml")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder for the report.",
)
@study_options
def command(descriptor: str, inputs: tuple[str, ...], output: Path, given: StudyOptions) -> None:
    """Run a study: train and test every model, and write a report.

    NAME.yaml is a study, such as treatment-change.yaml or recurrence.yaml; with frames.yaml, the default classifier is
    tested. Change a setting like this: --set study.evaluation.repeats=10. The same command again goes on with a
    stopped study.
    """
    pipeline, study = given.load(descriptor)
    study.check_task()

    from ocpipe.experiment.report import write_report
    from ocpipe.experiment.trials import run_trials, study_folder

    try:
        with study_folder(output) as cache:
            cohort = given.read(inputs, pipeline, study, cache / "records.sqlite")
            trials = run_trials(cohort, study, cache, given.workers, given.device)
        click.echo(write_report(cohort, study, trials, output))
    except KeyboardInterrupt:
        click.echo("Stopped. Run the same command again to go on.", err=True)
        sys.exit(130)
