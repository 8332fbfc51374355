"""Run `claude-evals` in this process."""

from click.testing import CliRunner

from claude_evals.cli import main


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
