"""The command line. The command `train frames` is `command` in `train_frames.py`, imported only when it is needed."""

import importlib
import os
import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any, cast

import click

from ocpipe import OcpipeError, __version__
from ocpipe.pipeline.errors import is_full_disk

_GROUPS = {
    "train": "Train a frame model or a classifier.",
    "evaluate": "Score a model against labelled notes, or a summary against verdicts.",
    "lexicon": "Build a lexicon from UMLS or your own terms.",
}
_FULL_DISK = (
    "A file could not be written: the disk is full, or a quota is used up. Make room where the output goes and in "
    "TMPDIR, and run the command again."
)


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(Mapping[str, click.Command]):
    """The commands whose modules begin with `prefix`. Click lists and suggests them without importing any."""

    def __init__(self, prefix: str = "") -> None:
        modules = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
        self._prefix = prefix
        self._names = {name.removeprefix(prefix).partition("_")[0] for name in modules if name.startswith(prefix)}

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> click.Command:
        if name not in self._names:
            raise KeyError(name)
        if name in _GROUPS:
            return click.Group(name, cast(Any, _Commands(f"{name}_")), help=_GROUPS[name])
        command: click.Command = importlib.import_module(f"{__name__}.{self._prefix}{name}").command
        command.name = name
        return command


class _Main(click.Group):
    """Keeps what a command writes private, and shows an error that the user can mend as a message."""

    def invoke(self, ctx: click.Context) -> Any:
        umask = os.umask(0o077)  # nearly every file holds note text
        try:
            return super().invoke(ctx)
        except OcpipeError as error:
            raise _Refusal(str(error)) from None
        except BrokenPipeError:
            raise
        except Exception as error:
            if is_full_disk(error):
                raise _Refusal(_FULL_DISK) from None
            if isinstance(error, OSError):
                raise _Refusal(f"{error.filename or 'A file'}: {error.strerror or type(error).__name__}.") from None
            raise
        finally:
            os.umask(umask)


@click.group(
    cls=_Main, commands=_Commands(), context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__)
def main() -> None:
    """Read oncology notes: cancer frames, concepts, values and tumour tables.

    \b
    Start with a folder of .txt files or a CSV file:
      ocpipe process NOTES --to html --to csv
      ocpipe summarize ocpipe-output
    """
