from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ocpipe.cli._options import read_options
from ocpipe.components.frames.description import CHECKPOINT, DESCRIPTION, SHIPPED, model_folder, read_description
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat.configuration import find_configuration, read_schema
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.schema import FrameSchema

if TYPE_CHECKING:
    from ocpipe.components.frames.passage import Passage

_MOST_UNLABELLED = 100_000_000  # characters
_PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("inputs", nargs=-1, required=True, type=_PATH, metavar="INPUT...")
@click.option("--output", "-o", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="MODEL")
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
    options: ReadOptions,
) -> None:
    """Train the frame taggers on labelled notes: brat folders, XMI or JSON Lines.

    The same command again goes on with a stopped run.
    """
    from ocpipe.review.gold import read_passages

    if start and preset:
        raise click.UsageError("--preset makes a new model, so it does not go with --from.")
    if (vectors or unlabelled) and not preset:
        raise click.UsageError("A trained model keeps its word vectors. For new ones, add --preset shared.")
    start = None if preset else start or SHIPPED
    if (output / DESCRIPTION).exists() and not (output / CHECKPOINT).exists() and not overwrite:
        raise OcpipeError(f"{output} already holds a model. Choose another folder, or add --overwrite.")
    notices: Counter[str] = Counter()
    passages, held_out = read_passages(inputs, options, notices), read_passages(validation, options, notices)
    texts = _unlabelled_texts(unlabelled, replace(options, metadata=None), notices) if unlabelled else []
    for notice, count in notices.most_common():
        click.echo(f"{notice} ({count:,})", err=True)
    schema = _named_schema(schema_name) if schema_name else _default_schema(inputs, start, passages)

    from ocpipe.components.frames.training.job import TrainingJob
    from ocpipe.components.sentences.splitter import split_sentences

    output.mkdir(parents=True, exist_ok=True)
    if overwrite:
        (output / CHECKPOINT).unlink(missing_ok=True)
    job = TrainingJob(
        schema, split_sentences, click.echo, start, preset == "paper", vectors, texts, epochs, seed, device
    )
    try:
        job.run(passages, held_out, output)
    except KeyboardInterrupt:
        click.echo("Stopped. To go on, run the same command again, without --overwrite.", err=True)
        sys.exit(130)
    click.echo(f"Use it with: ocpipe process --set lexical_units.model={output} NOTES")


def _named_schema(name: str) -> FrameSchema:
    return read_schema(Path(name)) if name.lower().endswith(".conf") else load_schema(name)


def _default_schema(inputs: Sequence[Path], start: str | None, passages: Sequence[Passage]) -> FrameSchema:
    """Refuses labels that it has no place for, since the user has not asked to leave any out."""
    schema = read_description(model_folder(start))[0] if start else load_schema()
    confs = [find_configuration(path / "brat") for path in inputs if path.is_dir()]  # a run's, or the folder's own
    roles: dict[str, dict[str, None]] = {}
    for conf in filter(None, confs):
        for name, listed in read_schema(conf).frames.items():
            roles.setdefault(name, {}).update(dict.fromkeys(listed))
    if roles:
        lexical_units = {name: units for name, units in schema.lexical_units.items() if name in roles}
        schema = FrameSchema({name: tuple(listed) for name, listed in roles.items()}, lexical_units)
    frames = [frame for passage in passages for frame in passage.frames]
    unknown = {frame.frame for frame in frames} - set(schema.frames)
    unknown |= {element.role for frame in frames for element in frame.elements} - set(schema.roles)
    if unknown:
        raise OcpipeError(
            f"The labels have frames or roles that the schema lacks: {', '.join(sorted(unknown)[:20])}. Give --schema "
            "a YAML file or an annotation.conf that has them, or --schema cancer to leave them out."
        )
    return schema


def _unlabelled_texts(sources: Sequence[str], options: ReadOptions, notices: Counter[str]) -> list[str]:
    from ocpipe.pipeline.inputs import read_notes

    texts, size = [], 0
    for note in read_notes(sources, options, notices):
        texts.append(note.open().text)
        if (size := size + len(texts[-1])) > _MOST_UNLABELLED:
            notices[f"Of the unlabelled notes, only the first {len(texts):,} are used"] += 1
            break
    return texts
