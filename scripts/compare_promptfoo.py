"""Run the ticket project in data/promptfoo with promptfoo and with claude_evals, and compare every cell.

promptfoo is installed into FOLDER on first use, as for benchmark.py. Both tools run against the tests' stand-in,
with no cache, in a network namespace that has only loopback, so this needs Linux. The stand-in's replies are
made up from the requests: they say nothing about Claude. The exit code is 1 if any cell differs.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

from benchmark import PORT, ROOT, environment, install

sys.path.insert(0, str(ROOT))

COMPARED = ["status", "output", "passed", "score", "input_tokens", "output_tokens"]


def reply(body):
    """An example's label or any other, by a hash of the request, so that columns differ and some cells fail."""
    text = json.dumps([body["system"], body["messages"]])
    labels = re.findall(r"<category>([\w ]+)</category>", text)[:2] or re.findall(r"\\n- ([\w ]+):", text)
    ticket = re.search("<ticket>.*</ticket>", text)[0]
    label = [*labels, "None of these"][
        zlib.crc32(f"{ticket} {body['temperature']:g}".encode()) % (len(labels) + 1)
    ]
    reasoning = f"<scratchpad>It may be {labels[0]}.</scratchpad>\n" if "<scratchpad>" in text else ""
    return f"{reasoning}<category>{label}</category>"


def run(program, tickets, options, work):
    """One whole process: its seconds, its seconds of CPU, and its cells."""
    from claude_evals.promptfoo import read_results
    from tests.support.stand_in import StandIn

    command = [
        program,
        "eval",
        "-n",
        str(tickets),
        "-j",
        str(options.concurrency),
        "-o",
        "cells.json",
    ]
    command += ["--no-cache", "--no-table", "--no-progress-bar", "--no-write"]
    variables = environment(options.folder, work) | {
        "PROMPTFOO_PYTHON": sys.executable,
        "PYTHONPATH": str(ROOT),
    }
    with StandIn(reply=reply, port=PORT) as server, open(work / "log.txt", "w+", encoding="utf-8") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=work, env=variables, stdout=log, stderr=log) as process:
            _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 100):
        sys.exit(f"{program.name} did not finish:\n{(work / 'log.txt').read_text(encoding='utf-8')[-3000:]}")
    cells = read_results(work / "cells.json").df.set_index(["case_id", "variant"]).sort_index()[COMPARED]
    (work / "cells.json").unlink()
    print(
        f"{program.name}: {seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, "
        f"{len(server.bodies)} calls, {cells['passed'].sum()} of {len(cells)} cells passed",
        flush=True,
    )
    return seconds, used.ru_utime + used.ru_stime, cells


def compare(options):
    (options.folder / "home").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        work = shutil.copytree(ROOT / "data", Path(name) / "data") / "promptfoo"
        our_program = Path(sys.executable).with_name("claude-evals")
        their_program = options.folder / "promptfoo/node_modules/.bin/promptfoo"
        for program in (our_program, their_program):  # compiles bytecode and fills the file cache
            run(program, 1, options, work)
        pairs = [
            [run(program, options.tickets, options, work) for program in (our_program, their_program)]
            for _ in range(options.repeats)
        ]
    for column, clock in enumerate(("Wall clock", "CPU time")):
        ratios = sorted(theirs[column] / ours[column] for ours, theirs in pairs)
        print(
            f"{clock}: {statistics.median(ratios):.0f} times as fast ({ratios[0]:.0f} to {ratios[-1]:.0f})."
        )
    for (*_, ours), (*_, theirs) in pairs:
        if len(differences := ours.compare(theirs, result_names=("claude-evals", "promptfoo"))):
            sys.exit(differences.to_string())
    print(f"All {len(ours)} cells agree in {', '.join(COMPARED)}.")


def restart_isolated(folder):
    """Install promptfoo, then run this script again with --isolated, where there is only loopback."""
    folder.mkdir(parents=True, exist_ok=True)
    install("promptfoo", folder)
    isolate = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    os.execvp("unshare", [*isolate, sys.executable, *sys.argv, "--isolated"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "folder", metavar="FOLDER", type=lambda name: Path(name).resolve(), help="for promptfoo"
    )
    parser.add_argument("--tickets", type=int, default=20, help="each makes 15 cells")
    parser.add_argument("--concurrency", type=int, default=4, help="promptfoo's own default")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each tool, after a warm-up")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.isolated:
        return compare(options)
    restart_isolated(options.folder)


if __name__ == "__main__":
    main()
