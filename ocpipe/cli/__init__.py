"""The command line. The command `train frames` is `command` in `train_frames.py`, imported only when it is needed."""

import importlib
import pkgutil
from typing import Any

import click

from ocpipe import OcpipeError, __version__

_GROUPS = {
    "train": "Train a frame model or a classifier.",
    "evaluate": "Score a model against labelled notes.",
    "lexicon": "Build a lexicon for the CUI mapper.",
}


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def __init__(self, *arguments: Any, prefix: str = "", **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.prefix = prefix

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
        return sorted({m.removeprefix(self.prefix).partition("_")[0] for m in modules if m.startswith(self.prefix)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if cmd_name in _GROUPS:
            return _Commands(cmd_name, prefix=f"{cmd_name}_", help=_GROUPS[cmd_name])
        command: click.Command = importlib.import_module(f"{__name__}.{self.prefix}{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OcpipeError as error:
            raise _Refusal(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise _Refusal(f"{error.filename or 'A file'}: {error.strerror or type(error).__name__}.") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__)
def main() -> None:
    """Read oncology notes: cancer frames, concepts, values and tumour tables.

    Start with: ocpipe process --descriptor frames.yaml NOTES
    """
