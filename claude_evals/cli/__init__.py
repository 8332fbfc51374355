"""The command line: a thin shell over the library. Exit code 1 means that a command could not run."""

import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import click

from ..core.errors import EvalError

_COMMANDS = ("demo", "run", "compare", "gate", "report", "history")


@contextmanager
def _as_exit_code_1() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:  # click's own code for it is 2
        error.show()
        raise SystemExit(1) from None
    except EvalError as error:
        raise click.ClickException(str(error)) from error


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "run" if cmd_name == "eval" else cmd_name  # promptfoo's word for it
        return import_module(f".{name}", __name__).command if name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _as_exit_code_1():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # A run makes many objects and little garbage. Only a command may tune this: a library is a guest.
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(50_000)
        with _as_exit_code_1():
            return super().invoke(ctx)


@click.group(cls=_Commands)
@click.version_option(package_name="claude_evals")
def main() -> None:
    """Which Claude prompt should I ship, how sure can I be, and what will it cost?"""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a reply may hold letters that the terminal lacks
        sys.stdout.reconfigure(errors="backslashreplace")
