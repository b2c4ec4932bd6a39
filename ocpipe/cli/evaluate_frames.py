from collections import Counter
from pathlib import Path

import click

from ocpipe.cli._options import read_options, settings_option
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes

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
    """Score frames against labelled notes: a brat folder, XMI or JSON Lines.

    Of notes that ocpipe pre-annotated, only the text marked as reviewed counts.
    """
    from ocpipe.pipeline.formats.tables.safe_csv import write_csv
    from ocpipe.review import report, trials
    from ocpipe.review.gold import read_gold, read_labels
    from ocpipe.review.mistakes import Mistake, list_mistakes
    from ocpipe.review.tagger import with_model

    if sum(map(bool, (compare, predicted, model or notes or settings))) > 1:
        raise click.UsageError("Score one thing: a model (--model, --notes, --set), --compare or --predicted.")
    for output in filter(None, (errors, scores)):
        if output.suffix.lower() != ".csv" or not output.parent.is_dir():
            raise click.UsageError(f"{output} must be a .csv file in a folder that exists.")
    notices: Counter[str] = Counter()
    labels = read_gold(gold, options, notices)
    if compare or predicted:
        if compare:
            whole = trials.reviewer_trials(labels, read_gold(compare, options, notices), notices)
        elif predicted:
            whole = trials.run_trials(labels, read_labels(predicted, options, notices, need_text=False), notices)
        second = report.Setting.of("On shared triggers", trials.on_shared_triggers(whole), triggers_given=True)
    else:
        if notes:
            labels = trials.in_whole_notes(labels, read_notes(notes, options, notices))
        tagger = with_model(descriptor, model, settings)
        whole = trials.model_trials(labels, tagger, notices)
        given = trials.model_trials(labels, tagger, Counter(), gold_triggers=True)
        second = report.Setting.of("From gold triggers", given, triggers_given=True)
    first = report.Setting.of("End to end", whole)
    mistakes = list_mistakes(whole)
    click.echo("\n".join([*first.table(), "", *second.table(), "", *report.describe_gold(whole)]))
    click.echo("\n".join(report.describe_mistakes(mistakes)))
    if scores:
        write_csv(scores, report.SCORE_COLUMNS, [*first.rows(), *second.rows()])
    if errors:
        write_csv(errors, Mistake._fields, mistakes)
    if mistakes:
        click.echo(f"They are listed in {errors}." if errors else "To list them, add --errors FILE.csv.")
    for notice, count in notices.most_common():
        click.echo(f"{notice} ({count:,})", err=True)
