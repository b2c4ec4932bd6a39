from collections import Counter
from pathlib import Path

import click

from ocpipe.cli._notices import show_notices
from ocpipe.cli._options import read_options, settings_option
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes
from ocpipe.typesystem.frame_kinds import FRAME_KINDS

_INPUT = click.Path(exists=True, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("gold", type=_INPUT)
@click.option("--model", help="The folder of a frame model.  [default: the shipped one]")
@click.option("--compare", type=_INPUT, help="A second reviewer's labels, to score in place of a model.")
@click.option("--predicted", type=_INPUT, help="The output of a run, to score in place of a model.")
@click.option("--notes", multiple=True, metavar="INPUT", help="The whole notes of GOLD's passages, for the model.")
@click.option("--errors", type=_OUTPUT, help="List every error, with its text, in this CSV file.")
@click.option("--scores", type=_OUTPUT, help="Write all scores, also of each role of each frame, to this CSV file.")
@click.option("--descriptor", "-d", default="frames.yaml", help="The pipeline in which the model runs.")
@settings_option
@read_options
def command(
    gold: Path,
    model: str | None,
    compare: Path | None,
    predicted: Path | None,
    notes: tuple[str, ...],
    errors: Path | None,
    scores: Path | None,
    descriptor: str,
    settings: tuple[str, ...],
    options: ReadOptions,
) -> None:
    """Score frames and events against labelled notes: a brat folder, XMI or JSON Lines.

    Of notes that ocpipe pre-annotated, only the text marked as reviewed counts.
    """
    from ocpipe.pipeline.formats.tables.safe_csv import write_csv
    from ocpipe.review import report, trials
    from ocpipe.review.descriptors import with_model
    from ocpipe.review.evaluation import Evaluation
    from ocpipe.review.gold import read_gold, read_labels
    from ocpipe.review.mistakes import Mistake

    if sum(map(bool, (compare, predicted, model or notes or settings))) > 1:
        raise click.UsageError("Score one thing: a model (--model, --notes, --set), --compare or --predicted.")
    _check_outputs([errors, scores], inputs=[options.metadata, *notes])
    notices: Counter[str] = Counter()
    gold_labels = read_gold(gold, options, notices)
    others = read_gold(compare, options, notices) if compare else []
    others += read_labels(predicted, options, notices, need_text=False) if predicted else []
    evaluations: list[Evaluation] = []
    for kind in FRAME_KINDS:
        labels, theirs = ([each for each in read if each.content.kind == kind] for read in (gold_labels, others))
        if not labels or (evaluations and others and not any(each.content.frames for each in theirs)):
            continue
        if compare:
            evaluations.append(Evaluation.of_labels(trials.reviewer_trials(labels, theirs, notices)))
        elif predicted:
            evaluations.append(Evaluation.of_labels(trials.run_trials(labels, theirs, notices)))
        else:
            labels = trials.in_whole_notes(labels, read_notes(notes, options, notices)) if notes else labels
            evaluations.append(Evaluation.of_model(labels, with_model(descriptor, model, settings), notices))
    mistakes = [mistake for evaluation in evaluations for mistake in evaluation.mistakes]
    if scores:
        write_csv(scores, report.SCORE_COLUMNS, (row for each in evaluations for row in report.score_rows(each)))
    if errors:
        write_csv(errors, Mistake._fields, mistakes)
    click.echo("\n\n".join("\n".join(report.describe(evaluation)) for evaluation in evaluations))
    if mistakes:
        click.echo(f"The errors are listed in {errors}." if errors else "To list the errors, add --errors FILE.csv.")
    show_notices(notices)


def _check_outputs(outputs: list[Path | None], inputs: list[Path | str | None]) -> None:
    taken = {Path(path).resolve() for path in inputs if path}
    for output in filter(None, outputs):
        if output.suffix.lower() != ".csv" or not output.parent.is_dir():
            raise click.UsageError(f"{output} must be a .csv file in a folder that exists.")
        if output.resolve() in taken:
            raise click.UsageError(f"{output} is given twice, and would be overwritten. Choose another name.")
        taken.add(output.resolve())
