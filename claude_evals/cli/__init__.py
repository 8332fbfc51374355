"""The command line. Each command is a module here that reads its options and calls the library.

A command imports the library only when it runs, so that `--help` starts quickly. Exit code 1 means that a
command could not run.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

import claude_evals as ce
from claude_evals.cli.hints import with_hints
from claude_evals.core.garbage import collecting_rarely

_COMMANDS = ("demo", "run", "compare", "gate", "report", "history")
_ALIASES = {"eval": "run"}  # promptfoo calls it eval.


@contextmanager
def _as_exit_code_1() -> Iterator[None]:
    """Turn a wrong option into a message and exit code 1."""
    try:
        yield
    except click.UsageError as error:  # By itself, click would exit with 2.
        error.show()
        raise SystemExit(1) from None


class _Commands(click.Group):
    """A group that loads each command from the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = _ALIASES.get(cmd_name, cmd_name)
        return import_module(f".{name}", __name__).command if name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _as_exit_code_1():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        ctx.with_resource(collecting_rarely())  # This speeds up the command's imports too.
        with _as_exit_code_1():
            try:
                return super().invoke(ctx)
            except ce.EvalError as error:
                command = self.get_command(ctx, ctx.invoked_subcommand or "") or self
                raise click.ClickException(with_hints(error, command)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="claude_evals")
def main() -> None:
    """Which Claude prompt should I ship, how sure can I be, and what will it cost?"""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A reply may hold letters that the terminal lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
