"""What a summary is set up with: a descriptor's `summary` settings, its annotators, and the user's tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, cast

from ocpipe.pipeline.crosswalk import Crosswalk, read_crosswalks
from ocpipe.pipeline.descriptor import SUMMARY_DESCRIPTOR, Descriptor, load_descriptor
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.formats.tables.columns import column_key
from ocpipe.pipeline.parameters import parameters_of
from ocpipe.pipeline.yaml_files import LinedDict, read_yaml
from ocpipe.typesystem import own


@dataclass(frozen=True)
class Options:
    """The keys under `summary` in a descriptor."""

    leave_out_sections: tuple[str, ...] = ()
    leave_out_note_types: tuple[str, ...] = ()
    diagnosis_dates: Path | None = None
    date_order: Literal["dmy", "mdy"] | None = None

    def leaves_out(self, note_type: str | None) -> bool:
        return bool(note_type) and column_key(note_type or "") in map(column_key, self.leave_out_note_types)

    @property
    def section_names(self) -> frozenset[str]:
        """The sections to leave out as records name them, so that a user may write "Problem List"."""
        return frozenset("_".join(name.lower().split()) for name in self.leave_out_sections)


@dataclass(frozen=True)
class Settings:
    """With `annotate_all`, every note goes through the descriptor's annotators, and not only those that lack them."""

    descriptor: Descriptor
    options: Options = field(default_factory=Options)
    crosswalk: Crosswalk = field(default_factory=Crosswalk)
    annotate_all: bool = False


def load_settings(name: str | Path = SUMMARY_DESCRIPTOR, crosswalks: Iterable[str | Path] = ()) -> Settings:
    descriptor = load_descriptor(name)
    added = {type_name for step in descriptor.steps for type_name in step.annotator.adds}
    if not added >= {own.EVENT, own.NOTE_KIND, own.DIAGNOSIS}:
        raise OcpipeError(
            f"{name} lacks annotators that a summary needs. Begin it with 'extends: {SUMMARY_DESCRIPTOR}', "
            "and leave none of them out."
        )
    return Settings(descriptor, read_options(descriptor), read_crosswalks([Path(path) for path in crosswalks]))


def read_options(descriptor: Descriptor) -> Options:
    """A descriptor's settings win over those of the one that it extends."""
    parameters = parameters_of(cast(Any, Options))
    options = {}
    for path in descriptor.files:
        content = read_yaml(path)
        given = content.get("summary") or LinedDict()
        if not isinstance(given, LinedDict):
            raise OcpipeError(f"{path}:{content.lines['summary']}: 'summary' must hold lines 'SETTING: VALUE'.")
        for key, value in given.items():
            place = f"{path}:{given.lines[key]}"
            if key not in parameters:
                raise OcpipeError(f"{place}: a summary has no setting '{key}'. {suggest(str(key), parameters)}")
            try:
                options[key] = parameters[key].convert(value, path.parent)
            except OcpipeError as error:
                raise OcpipeError(f"{place}: {key}: {error}") from None
    return Options(**options)
