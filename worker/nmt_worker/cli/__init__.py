"""The `nmt` command. Each subcommand is the `command` of the module with its name."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from nmt.errors import NmtError

EXIT_REJECTED = 3  # done, but some values were rejected
_COMMANDS = ("date", "translate", "csv", "models", "worker", "status", "train", "evaluate")


class _Commands(click.Group):
    """Imports only the subcommand that runs, and shows its failures as one sentence."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone
        except (NmtError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="nmt-bot")
def main() -> None:
    """Translate text, and turn human-written dates into ISO 8601."""


def run() -> None:
    """Run the command as a process of its own. Left alone, the collector spends a fifth of a short run on modules."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    main()
