"""Run the projects in tests/promptfoo_corpus/recorded with real promptfoo, and store each one's expected.json.

promptfoo is installed into FOLDER on first use, as for benchmark.py. It runs in a network namespace that has only
loopback, so this needs Linux. The replies are scripted: they say nothing about Claude.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmark import ROOT, environment
from compare_promptfoo import restart_isolated

sys.path.insert(0, str(ROOT))


def record(folder, names):
    from tests.support.recorded import PROJECTS, cells, servers

    for project in (each for each in PROJECTS if each.name in names or not names):
        with tempfile.TemporaryDirectory() as work, servers() as variables:
            variables = (
                environment(folder, Path(work))
                | variables
                | {"HOME": work, "PROMPTFOO_PYTHON": sys.executable}
            )
            command = [folder / "promptfoo/node_modules/.bin/promptfoo", "eval", "-o", f"{work}/cells.json"]
            command += ["--no-cache", "--no-table", "--no-progress-bar", "--no-write"]
            done = subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True)
            if done.returncode not in (0, 100):
                sys.exit(f"promptfoo did not finish {project.name}:\n{(done.stdout + done.stderr)[-3000:]}")
            found = cells(f"{work}/cells.json")
        lines = ",\n".join(
            f"  {json.dumps({name: cell}, ensure_ascii=False)[1:-1]}" for name, cell in found.items()
        )
        (project / "expected.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
        print(f"{project.name}: {len(found)} cells", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "folder", metavar="FOLDER", type=lambda name: Path(name).resolve(), help="for promptfoo"
    )
    parser.add_argument("names", metavar="PROJECT", nargs="*", help="by default all")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.isolated:
        return record(options.folder, options.names)
    restart_isolated(options.folder)


if __name__ == "__main__":
    main()
