"""Each chapter of the manual, run as JupyterLab's Run All does, by a reader who has set a key."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.paths import ROOT

CHAPTERS = sorted((ROOT / "nbs").glob("*.ipynb"))
INVITATION = re.compile(r"change one line, to `(([^`=]+) = [^`]+)`")


def read(path):
    return nbformat.read(path, as_version=4)


def cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def invited_changes(path):
    """Return each line that the chapter invites its reader to write, with the names that it assigns."""
    return [found for cell in cells(read(path), "markdown") for found in INVITATION.findall(cell.source)]


@pytest.fixture
def run_all(server, tmp_path):
    def run(notebook):
        client = NotebookClient(notebook, timeout=200, record_timing=False)
        client.create_kernel_manager()
        if os.name == "posix":  # A socket file cannot clash with another kernel's port.
            client.km.transport, client.km.ip = "ipc", str(tmp_path / "kernel")
        client.execute(cleanup_kc=True, cwd=ROOT / "nbs")

    return run


@pytest.mark.slow
@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_run_all_makes_no_call(path, server, run_all, request, monkeypatch):
    if path.stem == "cookbook_results":
        monkeypatch.setenv("CLAUDE_EVALS_COOKBOOK", str(request.getfixturevalue("shared_data") / "cookbook"))
    run_all(read(path))
    assert server.requests == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "line", "names"),
    [pytest.param(path, *change, id=path.stem) for path in CHAPTERS for change in invited_changes(path)],
)
def test_a_chapter_survives_the_change_that_it_invites(path, line, names, server, run_all):
    notebook = read(path)
    assignment = re.compile(rf"^{re.escape(names)} = .*", re.MULTILINE)
    [cell] = [cell for cell in cells(notebook, "code") if assignment.search(cell.source)]
    cell.source = assignment.sub(line, cell.source, count=1)
    server.reply = "I would rather talk about the weather."
    run_all(notebook)
    assert set(server.statuses) == {200}


def test_no_cell_relies_on_a_directive_that_jupyter_ignores():
    for path in (ROOT / "nbs").rglob("*.ipynb"):
        assert not re.search(r"#\s?\|\s*(eval:\s*false|notest)", path.read_text(encoding="utf-8")), path


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_no_price_turns_into_a_formula(path):
    for cell in cells(read(path), "markdown"):
        prose = re.sub(r"```.*?```|`[^`]*`", "", cell.source, flags=re.DOTALL)
        assert not re.search(r"\$\d[^$]*\$\d", prose), "Write these prices in words."
