"""The command line: a thin shell over the library. Exit code 1 means that a command could not run."""

from importlib import import_module
from typing import Any

import click

from ..errors import EvalError

_COMMANDS = ("demo", "run", "compare", "gate", "report", "history")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "run" if cmd_name == "eval" else cmd_name  # promptfoo's word for it
        return import_module(f".{name}", __name__).command if name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            error.exit_code = 1
            raise

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            error.exit_code = 1
            raise
        except EvalError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="claude_evals")
def main() -> None:
    """Which Claude prompt should I ship, how sure can I be, and what will it cost?"""
