"""Check the export, run the linters, run each notebook, and run the tests that are not marked as slow.

With `lint`, it stops after the linters. With `all`, it runs the slow tests too, and measures the coverage.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COOKBOOK = ROOT.parent / "shared" / "data" / "cookbook"
VENDORS = ("ANTHROPIC_", "VOYAGE_", "OPENAI_", "AWS_", "GOOGLE_")
PYTEST = ("pytest", "-q", "-n", "3", "--dist", "worksteal", "--durations=15")
failed = []


def run(*command, variables=None):
    """Several commands run at once, so each prints its output whole when it ends."""
    started, line = time.monotonic(), " ".join(map(str, command))
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    # nbdev_test has no time limit of its own.
    done = subprocess.run(command, cwd=ROOT, env=os.environ | (variables or {}), timeout=1800, **output)
    print(f"$ {line}  # {time.monotonic() - started:.0f} s\n{done.stdout}", flush=True)
    if done.returncode:
        failed.append(line)


def install_browser():
    """The report's tests take Chromium from the PATH, or else Playwright's own."""
    if any(map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"])):
        return
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:  # as in a container
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell")
    else:
        run("playwright", "install", "--only-shell", "chromium")


def install_actionlint():
    """It checks the example workflow. Without it and without micromamba, that one test is skipped."""
    home = ROOT / ".tools" / "actionlint"
    os.environ["PATH"] += f"{os.pathsep}{home / 'bin'}"
    if not shutil.which("actionlint") and shutil.which("micromamba"):
        run("micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", "actionlint")


def install():
    install_browser()
    install_actionlint()


def lint():
    run("ruff", "format", "--check")
    run("ruff", "check")
    run("mypy")
    run("lint-imports")
    run("npx", "--yes", "@biomejs/biome@2.6.9", "ci", "--error-on-warnings")


def notebooks():
    """Run every notebook as a reader who has set keys would. None of them may make a call."""
    sys.path.insert(0, str(ROOT))
    from tests.support.stand_in import StandIn

    skipped = "^[_.]"
    if not COOKBOOK.is_dir():
        print("Skipping cookbook_results.ipynb, which would download its data.")
        skipped += "|^cookbook_results"
    with StandIn(key="key-of-a-reader-0123456789") as server:
        variables = {
            "ANTHROPIC_API_KEY": server.key,
            "ANTHROPIC_BASE_URL": server.url,
            "OPENAI_API_KEY": server.key,
            "OPENAI_BASE_URL": f"{server.url}/v1",
        }
        run("nbdev_test", "--n_workers", "1", "--skip_file_re", skipped, variables=variables)
    if server.requests:
        failed.append(f"the notebooks made {len(server.requests)} calls, which a reader would pay for")


def quick_tests():
    run(*PYTEST, "-m", "not slow")


def all_tests(folder):
    # Slipcover takes out each probe once it has fired. On Python 3.11, coverage.py doubles the tests' time.
    report = Path(folder) / "coverage.json"
    coverage = ["slipcover", "--source", "claude_evals", "--omit", "*/_modidx.py", "--json", "--out", report]
    run(*coverage, "-m", *PYTEST)
    covered = json.loads(report.read_bytes())["summary"]["percent_covered"]
    print(f"The tests cover {covered:.2f}% of the lines.")
    if covered < 95:  # its own --fail-under loses the workers' figures from the report
        failed.append("coverage of 95%")


def main(folder, extent):
    for name in [name for name in os.environ if name.startswith(VENDORS)]:
        del os.environ[name]
    os.environ.update(CLAUDE_EVALS_CACHE=folder, TQDM_DISABLE="1", OMP_NUM_THREADS="1")
    if COOKBOOK.is_dir():
        os.environ["CLAUDE_EVALS_COOKBOOK"] = str(COOKBOOK)
    # Containers often set this, and every kernel and subprocess would then compile its imports anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with ThreadPoolExecutor(4) as pool:
        installed = None if extent == "lint" else pool.submit(install)
        run(sys.executable, "scripts/notebooks.py", "check")  # alone, since it writes the package anew
        jobs = [pool.submit(lint)]
        if installed:
            jobs.append(pool.submit(notebooks))
            installed.result()
            jobs.append(pool.submit(all_tests, folder) if extent == "all" else pool.submit(quick_tests))
        for job in jobs:
            job.result()
    if failed:
        sys.exit("Failed:\n" + "\n".join(failed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extent", nargs="?", choices=["lint", "all"])
    with tempfile.TemporaryDirectory() as folder:
        main(folder, parser.parse_args().extent)
