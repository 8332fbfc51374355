"""The tests: every notebook under nbdev_test, the guide on a real Jupyter kernel, and pytest."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COOKBOOK = ROOT.parent / "shared" / "data" / "cookbook"


def run(*command):
    print("$", *command, flush=True)
    if subprocess.run(command, cwd=ROOT, timeout=900).returncode:  # nbdev_test has no time limit of its own
        sys.exit(1)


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


def main(cache):
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "VOYAGE_", "OPENAI_"))]:
        del os.environ[name]
    os.environ.update(CLAUDE_EVALS_CACHE=cache, TQDM_DISABLE="1")
    # Containers often set this, and every kernel and subprocess would then compile its imports anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install_browser()
    install_actionlint()
    skipped = []
    if COOKBOOK.is_dir():
        os.environ["CLAUDE_EVALS_COOKBOOK"] = str(COOKBOOK)
    else:
        print("Skipping cookbook_results.ipynb, which would download its data.")
        skipped = ["--skip_file_re", "^[_.]|^cookbook_results"]
    run("nbdev_test", "--n_workers", "2", *skipped)
    run(sys.executable, "scripts/notebooks.py", "run", "nbs/guide.ipynb")
    run("pytest", "-q", "-n", "2", "--cov", "--cov-report=term:skip-covered", "--cov-fail-under=90")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
