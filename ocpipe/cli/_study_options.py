"""What `train classifier` and `experiment` share: the options that describe a study, and reading its cohort."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ocpipe.cli._options import read_options, settings_option, workers_option
from ocpipe.pipeline.formats.reader import ReadOptions

if TYPE_CHECKING:
    from ocpipe.components.classifier.cohort.building import Cohort
    from ocpipe.components.classifier.study.settings import Study
    from ocpipe.pipeline.descriptor import Descriptor

_OPTIONS = (
    click.option("--label", metavar="COLUMN", help="The column of true labels. Notes with an empty cell are left out."),
    click.option(
        "--per", type=click.Choice(["note", "patient"]), help="What gets a label.  [default: note, or the study's]"
    ),
    click.option(
        "--structured", multiple=True, metavar="COLUMN", help="A column to use as a feature. Repeat it for several."
    ),
    click.option(
        "--table",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A second table of labels, structured data and dates, joined on note_id or else on patient_id.",
    ),
    click.option(
        "--model", "models", multiple=True, metavar="NAME", help="Only this model of the study; * is a wildcard."
    ),
    click.option("--device", default="cpu", help="Where networks train, such as cuda."),
    settings_option,
    workers_option,
)


@dataclass(frozen=True)
class StudyOptions:
    label: str | None
    per: str | None
    structured: tuple[str, ...]
    table: Path | None
    models: tuple[str, ...]
    device: str
    settings: tuple[str, ...]
    workers: int
    options: ReadOptions

    def load(self, name: str) -> tuple[Descriptor, Study]:
        from ocpipe.components.classifier.study.loading import load_study

        if self.device != "cpu":
            from ocpipe.pipeline.devices import usable_device

            usable_device(self.device)
        flags = {"label": self.label, "unit": self.per, "structured": list(self.structured)}
        return load_study(name, self.settings, {key: value for key, value in flags.items() if value}, self.models)

    def read(self, inputs: Sequence[str], pipeline: Descriptor, study: Study, cache: Path | None = None) -> Cohort:
        """Reads the cohort, and prints what was left out and what looks wrong."""
        from ocpipe.components.classifier.reading import read_cohort

        cohort = read_cohort(inputs, pipeline, study, self.options, self.table, self.workers, cache)
        for notice, count in (+cohort.notices).items():
            click.echo(f"{notice} ({count:,})", err=True)
        for warning in cohort.warnings:
            click.echo(warning, err=True)
        return cohort


def study_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them to the command as one `given: StudyOptions`."""

    @wraps(command)
    def with_options(**values: Any) -> None:
        given = StudyOptions(**{field.name: values.pop(field.name) for field in fields(StudyOptions)})
        command(given=given, **values)

    decorated = read_options(with_options)
    for option in reversed(_OPTIONS):
        option(decorated)
    return decorated
