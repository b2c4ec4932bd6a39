from __future__ import annotations

import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ocpipe.cli._notices import show_notices
from ocpipe.cli._options import read_options
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes

if TYPE_CHECKING:
    from ocpipe.review.selection import Criterion


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--count", "-n", type=click.IntRange(min=1), required=True, help="How many sentences.")
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    default="ocpipe-selection",
    help="A new or empty folder.",
)
@click.option("--model", help="The folder of a frame model.  [default: the shipped one]")
@click.option(
    "--by",
    type=click.Choice(["both", "diversity", "doubt"]),
    default="both",
    help="Prefer sentences that are unlike each other, those that the model is unsure of, or both.",
)
@click.option(
    "--labelled",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Labels that you have already. Their sentences, and ones like them, are avoided.",
)
@click.option("--pool", type=click.IntRange(min=1), default=30_000, help="Distinct sentences drawn to choose from.")
@click.option("--seed", type=int, default=0, help="The seed of that draw.")
@read_options
def command(
    inputs: tuple[str, ...],
    count: int,
    output: Path,
    model: str | None,
    by: Criterion,
    labelled: tuple[Path, ...],
    pool: int,
    seed: int,
    options: ReadOptions,
) -> None:
    """Pick the sentences most worth labelling.

    Each gets a page for brat, pre-annotated by the model.
    """
    if output.exists() and any(output.iterdir()):
        raise OcpipeError(f"{output} is not empty, and may hold a reviewer's work. Choose another --output.")
    notices: Counter[str] = Counter()
    notes = read_notes(inputs, options, notices)

    from tqdm import tqdm

    from ocpipe.review.gold import read_passages
    from ocpipe.review.selection import Selector

    selector = Selector(model)
    known = selector.split(passage.text for passage in read_passages(labelled))
    with tqdm(notes, unit=" notes", disable=None, leave=False) as progress:
        sentences = selector.pool(progress, max(pool, count), seed, known, notices)
    selected = selector.select(sentences, count, by, known)
    selector.write(selected, output)
    click.echo(f"Chose {len(selected):,} of {len(sentences):,} distinct sentences, the most useful first.")
    if any(chosen.sentence.patient_id is None for chosen in selected):
        click.echo("Each note without a patient id is taken as its own patient.")
    click.echo(f"Open {output / 'brat'} in brat. Correct each page, and label any of its words as Reviewed_note.")
    click.echo(f"Then train on them: ocpipe train frames {shlex.quote(str(output))} --output MODEL")
    show_notices(notices)
