import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from ocpipe.cli._notices import show_notices
from ocpipe.cli._options import read_options, settings_option
from ocpipe.components.frames.description import CHECKPOINT, DESCRIPTION, SHIPPED, model_folder, read_description
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.frame_kinds import FRAME_KINDS, FRAMES

_MOST_UNLABELLED = 100_000_000  # characters
_PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("inputs", nargs=-1, required=True, type=_PATH, metavar="INPUT...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="MODEL",
    help="The folder for the model.",
)
@click.option("--from", "start", metavar="MODEL", help="The model to start from.  [default: the shipped one]")
@click.option(
    "--preset",
    type=click.Choice(["shared", "paper"]),
    help="Train a new model instead: of the shipped design, or that of Si and Roberts.",
)
@click.option(
    "--schema",
    "schema_name",
    metavar="SCHEMA",
    help="cancer, paper, a YAML file or an annotation.conf.  [default: INPUT's annotation.conf, or the model's]",
)
@click.option(
    "--vectors",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="With --preset: a GloVe or word2vec file. Repeat it to join several.",
)
@click.option("--unlabelled", multiple=True, metavar="NOTES", help="With --preset: notes to learn word vectors from.")
@click.option("--validation", multiple=True, type=_PATH, help="Labels to stop by.  [default: 15% of the patients]")
@click.option("--epochs", type=click.IntRange(min=1), help="The most passes over the labels.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
@click.option("--device", default="cpu", help="A torch device, such as cuda.")
@click.option("--overwrite", is_flag=True, help="Replace the model, or the unfinished run, in the output folder.")
@click.option("--only", type=click.Choice([kind.name for kind in FRAME_KINDS]), help="Learn one kind of label alone.")
@click.option("--descriptor", "-d", default="frames.yaml", help="The pipeline in which the model will run.")
@settings_option
@read_options
def command(
    inputs: tuple[Path, ...],
    output: Path,
    start: str | None,
    preset: str | None,
    schema_name: str | None,
    vectors: tuple[Path, ...],
    unlabelled: tuple[str, ...],
    validation: tuple[Path, ...],
    epochs: int | None,
    seed: int,
    device: str,
    overwrite: bool,
    only: str | None,
    descriptor: str,
    settings: tuple[str, ...],
    options: ReadOptions,
) -> None:
    """Train a model on notes with labelled frames, events or both.

    INPUT is brat folders, XMI or JSON Lines. The same command again goes on with a stopped run.
    """
    from ocpipe.components.frames.training import schemas
    from ocpipe.review.gold import read_passages

    if start and preset:
        raise click.UsageError("--preset makes a new model, so it does not go with --from.")
    if (vectors or unlabelled) and not preset:
        raise click.UsageError("A trained model keeps its word vectors. For new ones, add --preset shared.")
    if (output / DESCRIPTION).exists() and not (output / CHECKPOINT).exists() and not overwrite:
        raise OcpipeError(f"{output} already holds a model. Choose another folder, or add --overwrite.")
    start = None if preset else start or SHIPPED
    tasks = read_description(model_folder(start)).tasks if start else {}
    known = tasks[FRAMES].schema if FRAMES in tasks else load_schema()

    notices: Counter[str] = Counter()
    passages, held_out = read_passages(inputs, options, notices), read_passages(validation, options, notices)
    passages = [passage for passage in passages if only in (None, passage.kind.name)]
    if not passages:
        raise OcpipeError(f"These notes have no labelled {only}.")
    texts = _unlabelled_texts(unlabelled, replace(options, metadata=None), notices) if unlabelled else []
    show_notices(notices)
    frames = [frame for passage in passages if passage.kind == FRAMES for frame in passage.frames]
    schema = known
    if frames:
        schema = schemas.named_schema(schema_name) if schema_name else schemas.schema_of_labels(inputs, frames, known)
    if start:
        for change in schemas.describe_changes(known, schema, frames):
            click.echo(change)

    from ocpipe.components.frames.training.job import TrainingJob
    from ocpipe.pipeline.descriptor import load_descriptor
    from ocpipe.review.descriptors import annotators_before

    job = TrainingJob(
        schema=schema,
        annotate=annotators_before(load_descriptor(descriptor, settings)),
        say=click.echo,
        start=start,
        paper=preset == "paper",
        vector_files=vectors,
        unlabelled=texts,
        epochs=epochs,
        seed=seed,
        device=device,
    )
    if overwrite:
        (output / CHECKPOINT).unlink(missing_ok=True)
    try:
        model = job.run(passages, held_out, output)
    except KeyboardInterrupt:
        click.echo("Stopped. To go on, run the same command again, without --overwrite.", err=True)
        sys.exit(130)
    annotator = "lexical_units" if FRAMES in model.tasks else "events"
    click.echo(f"Use it with: ocpipe process --set {annotator}.model={shlex.quote(str(output))} NOTES")


def _unlabelled_texts(sources: Sequence[str], options: ReadOptions, notices: Counter[str]) -> list[str]:
    texts, size = [], 0
    for note in read_notes(sources, options, notices):
        texts.append(note.open().text)
        if (size := size + len(texts[-1])) > _MOST_UNLABELLED:
            notices[f"Of the unlabelled notes, only the first {len(texts):,} are used"] += 1
            break
    return texts
