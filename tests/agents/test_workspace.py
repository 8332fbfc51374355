"""Each row has a fresh folder that scorers can check, and nothing is left of it afterwards."""

import asyncio
import os
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
import pytest

import claude_evals as ce
from claude_evals.agents.workspace import Workspace
from tests.support.jobs import HAIKU, wait_until

CASES = [{"input": f"Task {number}", "repo": "repo"} for number in range(3)]
IN_REPO = ce.Prompt(workspace="{{repo}}")
SLEEP = [sys.executable, "-c", "import time; time.sleep(100)"]


@pytest.fixture(autouse=True)
def repo(tmp_path, monkeypatch):
    """A folder to copy. Afterwards it must be unchanged, and no workspace may be left."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    folder = tmp_path / "repo"
    folder.mkdir()
    (folder / "notes.txt").write_text("Start.")
    yield folder
    assert (folder / "notes.txt").read_text() == "Start."
    assert not list(temporary.glob("claude_evals-*"))


def append(request):
    with (request.workspace / "notes.txt").open("a") as notes:
        notes.write(request.text)
    return str(request.workspace)


def appended(output, case, trace):
    return (trace.workspace / "notes.txt").read_text() == f"Start.{case['input']}"


def test_each_row_has_its_own_copy_at_the_same_path_on_every_run():
    job = ce.Experiment(CASES, IN_REPO, {"a": append, "b": append}, appended, repeats=2)
    df = job.run().df
    assert df["passed"].tolist() == [True] * 12 and df["output"].nunique() == 12
    assert job.run().df["output"].tolist() == df["output"].tolist()


def test_without_a_source_the_folder_is_empty():
    def count_files(request):
        return str(len(os.listdir(request.workspace)))

    cases = [{"input": "Count.", "repo": None}]
    df = ce.Experiment(cases, {"none": ce.Prompt(), "empty cell": IN_REPO}, count_files).run().df
    assert df["output"].tolist() == ["0", "0"]


def test_a_rerun_of_a_cached_function_has_its_files_and_is_free(server):
    client = ce.track(server.client())

    def app(request):
        client.messages.create(
            model=HAIKU, max_tokens=50, messages=[{"role": "user", "content": append(request)}]
        )
        return "Done."

    # The two prompts send equal requests, which would otherwise share one call of the function.
    prompts = {"one": IN_REPO, "two": ce.Prompt(workspace=Path("repo"))}
    job = ce.Experiment(CASES, prompts, ce.Model(app, version="1"), appended)
    assert job.run().df["passed"].tolist() == [True] * 6
    assert job.run().df["passed"].tolist() == [True] * 6 and len(server.bodies) == 6


def test_a_folder_is_found_beside_the_file_of_cases(tmp_path, monkeypatch):
    (tmp_path / "cases.csv").write_text("input,repo\nTask,repo/\n")
    monkeypatch.chdir(tmp_path / "temporary")
    assert ce.Experiment(tmp_path / "cases.csv", IN_REPO, append, appended).run().df["passed"].tolist() == [
        True
    ]


@pytest.mark.parametrize(("path", "problem"), [("gone", "does not exist"), ("repo/notes.txt", "is a file")])
def test_a_missing_folder_is_refused_before_any_call(server, path, problem):
    with pytest.raises(ce.EvalError, match=problem):
        ce.Experiment([*CASES, {"input": "Last", "repo": path}], IN_REPO, HAIKU).run()
    assert not server.requests


def test_no_link_leads_out_of_the_copy(repo, tmp_path):
    shared = tmp_path / "shared"
    shared.mkdir()
    (shared / "notes.txt").write_text("Shared.")
    links = {"absolute": repo / "notes.txt", "outside": shared / "notes.txt", "broken": shared / "new.txt"}
    for name, target in {**links, "folder": shared, "loop": repo, "around": "../repo/notes.txt"}.items():
        (repo / name).symlink_to(target)
    (repo / ".git").write_text(f"gitdir: {shared}\n")

    workspace = Workspace(lambda: "links", lambda: repo)
    folder = workspace.open()
    assert (folder / "outside").read_text() == "Shared." and not (folder / ".git").exists()
    for name in (*links, "folder/notes.txt", "loop/notes.txt", "around"):
        (folder / name).write_text("Changed.")
    (folder / "folder").chmod(0o500)
    workspace.close()
    assert os.listdir(shared) == ["notes.txt"] and (shared / "notes.txt").read_text() == "Shared."


def test_the_folder_of_a_killed_run_is_taken_over():
    killed = Workspace(lambda: "row", lambda: None)
    folder = killed.open()
    (folder / "old.txt").touch()
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        (folder.parent / "owner").write_text(str(ended.pid))
    workspace = Workspace(lambda: "row", lambda: None)
    assert workspace.open() == folder and not os.listdir(folder)
    workspace.close()


def test_a_time_out_ends_the_programs_in_the_workspace():
    started = []

    def app(request):
        started.append(subprocess.Popen(SLEEP, cwd=request.workspace))
        return str(started[-1].wait())

    df = ce.Experiment(CASES[:1], IN_REPO, ce.Model(app, timeout=1)).run().df
    assert "no reply within" in df["error"][0] and started[0].wait(timeout=5) != 0


@pytest.mark.filterwarnings("ignore:The run stopped early")
def test_stop_ends_them_too():
    started = []

    def app(request):
        process = subprocess.Popen(SLEEP, cwd=request.workspace)
        started.append(psutil.Process(process.pid))
        return str(process.wait())

    async def stop_half_way():
        run = asyncio.create_task(ce.Experiment(CASES, IN_REPO, app).arun())
        await asyncio.to_thread(wait_until, lambda: len(started) == len(CASES))
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)

    asyncio.run(stop_half_way())
    wait_until(lambda: not any(process.is_running() for process in started), seconds=5)


def test_a_stored_run_says_that_its_workspaces_are_gone():
    results = ce.Experiment(CASES, IN_REPO, append).run()
    with warnings.catch_warnings(action="ignore"):
        errors = results.rescore(appended).df["error.appended"]
    assert errors.str.contains("trace.workspace exists only during a run").tolist() == [True] * 3


def test_a_worker_of_an_executor_is_told_that_it_has_none():
    with ProcessPoolExecutor(1) as executor:
        df = ce.Experiment(CASES[:1], IN_REPO, append).run(executor=executor).df
    assert "executor=" in df["error"][0]
