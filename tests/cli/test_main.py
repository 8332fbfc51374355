"""What all commands share: the help, and exit code 1 for a command that cannot run."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from claude_evals.cli import main

PRINT_THE_PACKAGES_THAT_HELP_IMPORTS = """
import contextlib, io, sys
before = set(sys.modules)
from claude_evals.cli import main
for command in [[], *([name] for name in main.list_commands(None))]:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main([*command, "--help"], standalone_mode=False)
    assert "Usage:" in output.getvalue()
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""


def test_help_imports_no_heavy_package():
    command = [sys.executable, "-c", PRINT_THE_PACKAGES_THAT_HELP_IMPORTS]
    packages = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert set(packages) - {"colorama"} == {"claude_evals", "click", "lazy_loader"}


@pytest.mark.slow
def test_what_cannot_run_exits_with_1_and_a_message():
    for arguments, message in {
        "demo --model claude-haiku-4-5 -n 1": "ANTHROPIC_API_KEY",
        "demo --cases none": "not a valid integer",
        "dmeo": "No such command",
        "--verbose": "No such option",
    }.items():
        done = CliRunner().invoke(main, arguments.split())
        assert done.exit_code == 1 and message in done.output and "Traceback" not in done.output


def test_help_lists_every_command():
    text = CliRunner().invoke(main, ["--help"]).output
    assert all(f"  {name} " in text for name in ("demo", "run", "compare", "gate", "report", "history"))
