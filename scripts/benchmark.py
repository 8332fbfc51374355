"""Time claude_evals beside a bare SDK loop, pydantic-evals, Inspect and promptfoo.

The peers are installed into FOLDER on first use (uv, and micromamba for Node). Every tool then runs against the
tests' stand-in, in a network namespace that has only loopback, so this needs Linux. The figures are merged into
scripts/benchmark/results.json, which nbs/benchmark.ipynb shows with the method.
"""

import argparse
import csv
import json
import math
import os
import platform
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HERE = ROOT / "scripts" / "benchmark"
PEERS = {"pydantic-evals": "2.82.0", "inspect-ai": "0.3.298", "promptfoo": "0.126.0"}
OURS, COMMAND = "claude_evals", "claude-evals-run"
TOOLS = (OURS, "bare-loop", COMMAND, *PEERS)
SCRIPTS = {
    OURS: "run_claude_evals.py",
    "bare-loop": "run_bare_loop.py",
    "pydantic-evals": "run_pydantic_evals.py",
    "inspect-ai": "run_inspect.py",
}
IMPORTS = {
    OURS: ["import claude_evals", "from claude_evals import Experiment"],
    "bare-loop": ["import anthropic"],
    "pydantic-evals": ["import pydantic_evals"],
    "inspect-ai": ["import inspect_ai"],
}

PORT = 8765  # fixed, since caches are keyed on the endpoint; nothing else listens in the namespace
REPLY = "Billing Inquiries"
TEMPERATURES = [0, 0.2, 0.4, 0.6, 0.8]
LIMITED = ("--latency", "0.5", "--requests", "4000", "--burst", "1")
REPEATS = 3
LONG_RUN = 60  # seconds; a run that takes longer is not repeated


@dataclass(frozen=True)
class Row:
    cases: int  # each makes a call for every prompt and temperature
    tools: tuple = TOOLS
    prompts: int = 3
    concurrency: int | None = 25  # None: a tool's own choice, or 100 where it needs a number
    server: tuple = ()
    rerun: str | None = None  # after a first run that is "finished", or "interrupted" half way
    repeats: int = REPEATS
    time_limit: int = 600  # seconds; a process that takes longer is stopped

    @property
    def calls(self):
        return self.cases * self.prompts * len(TEMPERATURES)


def bad_day(*server, rerun=None):
    """500 calls of one second. Every tool may make 100 at a time, so that only its handling of the fault differs."""
    tools = (OURS, "pydantic-evals", "inspect-ai")
    return Row(100, tools, 1, 100, ("--latency", "1", *server), rerun, time_limit=120)


ROWS = {
    "large": Row(680),
    "huge": Row(6667, (OURS,), repeats=1, time_limit=3600),
    "limited": Row(68, (OURS, "bare-loop", *PEERS), concurrency=None, server=LIMITED),
    "tuned": Row(68, ("bare-loop", *PEERS), concurrency=34, server=LIMITED),  # the limit's rate × the latency
    "cached": Row(68, (OURS, "inspect-ai", "promptfoo"), rerun="finished"),
    "500s": bad_day("--fault-rate", "0.05", "--faults", "500"),
    "529s": bad_day("--fault-rate", "0.05", "--faults", "529"),
    "outage": bad_day("--outage", "30"),
    "interrupt": bad_day(rerun="interrupted"),
}


def install(tool, folder):
    """Put a peer in a folder of its own, with the same SDK as ours."""
    home = folder / tool
    done = home / f"installed-{PEERS[tool]}"
    if done.exists():
        return
    if tool == "promptfoo":
        if not (folder / "node").exists():
            node = ["-p", folder / "node", "-c", "conda-forge", "nodejs>=22.22,<23"]
            subprocess.run(["micromamba", "create", "-qy", "-r", folder / "mamba", *node], check=True)
        path = {"PATH": f"{folder}/node/bin:{os.environ['PATH']}"}
        command = ["npm", "install", "--prefix", home, f"promptfoo@{PEERS[tool]}"]
        subprocess.run(command, env=os.environ | path, check=True)
    else:
        packages = [f"{tool}=={PEERS[tool]}", f"anthropic[aiohttp]=={version('anthropic')}"]
        subprocess.run(["uv", "venv", "-q", "--allow-existing", "-p", sys.executable, home], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "-p", home, *packages], cwd=folder, check=True)
    done.touch()


def read_sample(name):
    with open(ROOT / "data" / "tickets" / name, encoding="utf-8", newline="") as file:
        return [{k: " ".join(v.split()) for k, v in row.items()} for row in csv.DictReader(file)]


def make_prompts():
    """Three prompts of about 3 kB. None has a blank or indented line, which promptfoo would remove."""
    categories = [f"- {row['label']}: {row['description']}" for row in read_sample("categories.csv")]
    examples = iter(read_sample("train.csv"))
    prompts = []
    for _ in range(3):
        lines = ["Name the category of the last ticket.", *categories]
        while sum(map(len, lines)) < 2800:
            lines.append("<example>{text} => {label}</example>".format(**next(examples)))
        prompts.append("\n".join([*lines, "<ticket>{{text}}</ticket>"]))
    return prompts


def write_job(row, work):
    """Write what the contenders read. Returns what an honest run of it must add up to."""
    prompts = make_prompts()[: row.prompts]
    cases = [
        {"id": f"case-{number}", "text": f"Ticket {number}. {ticket['text']}", "label": ticket["label"]}
        for number, ticket in enumerate(islice(cycle(read_sample("test.csv")), row.cases))
    ]
    cases[0]["label"] = REPLY  # so that even the shortest run has a pass to count
    with open(work / "cases.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "text", "label"])
        writer.writeheader()
        writer.writerows(cases)
    job = {"model": "claude-haiku-4-5", "max_tokens": 100, "retries": 20, "guess": 100}
    job |= {"prompts": prompts, "temperatures": TEMPERATURES, "concurrency": row.concurrency}
    (work / "job.json").write_text(json.dumps(job), encoding="utf-8")
    (work / "promptfooconfig.json").write_text(json.dumps(promptfoo_config(job)), encoding="utf-8")
    texts = (prompt.replace("{{text}}", case["text"]) for case in cases for prompt in prompts)
    return {
        "calls": row.calls,
        "passed": sum(case["label"] == REPLY for case in cases) * len(prompts) * len(TEMPERATURES),
        "input_tokens": sum(math.ceil(len(text.encode()) / 4) for text in texts) * len(TEMPERATURES),
    }


def promptfoo_config(job):
    settings = {"max_tokens": job["max_tokens"], "maxRetries": job["retries"]}
    return {
        "prompts": [{"raw": prompt, "label": f"prompt {i}"} for i, prompt in enumerate(job["prompts"], 1)],
        "providers": [
            {
                "id": f"anthropic:messages:{job['model']}",
                "label": f"T={t}",
                "config": settings | {"temperature": t},
            }
            for t in job["temperatures"]
        ],
        "tests": "file://cases.csv",
        "defaultTest": {"assert": [{"type": "equals", "value": "{{label}}"}]},
        "evaluateOptions": {"maxConcurrency": job["concurrency"] or job["guess"]},
    }


def python_for(tool, folder):
    return folder / tool / "bin" / "python" if tool in PEERS else sys.executable


def command_for(tool, folder):
    if tool == "promptfoo":
        program = folder / tool / "node_modules" / ".bin" / "promptfoo"
        return [program, "eval", "--no-table", "--no-progress-bar", "--no-write"]
    if tool == COMMAND:
        return [Path(sys.executable).with_name("claude-evals"), "run", "--no-table", "--no-progress-bar"]
    return [python_for(tool, folder), HERE / SCRIPTS[tool]]


def environment(folder, work):
    """Nothing is inherited: no key, no proxy, no settings in a home folder."""
    caches = ("CLAUDE_EVALS_CACHE", "INSPECT_CACHE_DIR", "PROMPTFOO_CACHE_PATH")
    switches = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
    return {
        "PATH": f"{folder}/node/bin:/usr/bin:/bin",
        "HOME": str(folder / "home"),
        "PYTHONPATH": str(ROOT),  # this checkout, whichever is installed
        "LANG": "C.UTF-8",
        "NO_COLOR": "1",
        "ANTHROPIC_API_KEY": "dummy-key",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}",
        **dict.fromkeys(caches, str(work / "cache")),
        **{f"PROMPTFOO_DISABLE_{name}": "1" for name in switches},
    }


def run_process(tool, row, folder, work, interrupt_on=None):
    """One whole process: its figures and what it printed. A line on `interrupt_on` brings one Ctrl-C."""
    command = ["timeout", "--foreground", "-k", "5", str(row.time_limit), *command_for(tool, folder)]
    with open(work / "log.txt", "w+", encoding="utf-8") as log:
        start, variables = time.perf_counter(), environment(folder, work)
        with subprocess.Popen(command, cwd=work, env=variables, stdout=log, stderr=log) as process:
            if interrupt_on and select.select([interrupt_on], [], [], row.time_limit)[0]:
                os.kill(process.pid, signal.SIGINT)
            _, _, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        figures = {
            "seconds": round(seconds, 2),
            "cpu_seconds": round(used.ru_utime + used.ru_stime, 2),
            "peak_mb": round(used.ru_maxrss * 1024 / 1e6),
            "stopped": seconds >= row.time_limit,
        }
        return figures, log.read()


def run_job(tool, row, folder, work, seed):
    """A job against a fresh server: its figures, and the server's totals."""
    serve = [
        sys.executable,
        "-m",
        "tests.support.stand_in",
        "--port",
        str(PORT),
        "--reply",
        REPLY,
        *row.server,
    ]
    serve += ["--seed", str(seed), "--after", str(row.calls // 2)]
    with subprocess.Popen(serve, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        if not server.stdout.readline():
            sys.exit("The stand-in did not start.")
        if row.rerun == "interrupted":
            first, _ = run_process(tool, row, folder, work, interrupt_on=server.stdout)
        figures, output = run_process(tool, row, folder, work)
        totals = json.loads(server.communicate()[0].splitlines()[-1])
    if row.rerun == "interrupted":
        figures |= {name: round(first[name] + figures[name], 2) for name in ("seconds", "cpu_seconds")}
    counts = {word: int(n.replace(",", "")) for n, word in re.findall(r"([\d,]+) (passed|failed)", output)}
    if figures["stopped"]:
        counts = {"passed": 0, "failed": 0}
    elif len(counts) < 2:
        sys.exit(f"{tool} did not finish:\n{output[-3000:]}")
    figures |= {
        "server_seconds": totals["seconds"] and round(totals["seconds"], 2),
        "requests": sum(totals["statuses"].values()),
        "rejected": sum(count for status, count in totals["statuses"].items() if status != "200"),
        "billed": sum(count for _, count in totals["temperatures"]),
        "dollars": round(totals["spent"], 4),
        "scored": counts["passed"] + counts["failed"],
        "passed": counts["passed"],
    }
    return figures, totals


def verify(tool, row, expected, figures, totals):
    """Stop unless the tool really did the work. Under faults, a row that is lost or paid for twice is a result."""
    if figures["stopped"] or (row.server and figures["scored"] < expected["calls"]):
        return
    found = {
        "calls": figures["scored"],
        "passed": figures["passed"],
        "input_tokens": totals["usage"].get("input_tokens", 0),
        "temperatures": Counter(dict(totals["temperatures"])),
    }
    expected = expected | {"temperatures": Counter(TEMPERATURES * (expected["calls"] // len(TEMPERATURES)))}
    if row.server:
        found["input_tokens"] = min(found["input_tokens"], expected["input_tokens"])
        found["temperatures"] &= expected["temperatures"]
    if found != expected:
        sys.exit(f"{tool} did other work than it was given: {found}, not {expected}.")


def measure(tool, row, folder, seed=0):
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        expected = write_job(row, work)
        figures, totals = run_job(tool, row, folder, work, seed)
        if row.rerun == "finished":  # the totals stay those of the run that filled the cache
            figures, _ = run_job(tool, row, folder, work, seed)
        verify(tool, row, expected, figures, totals)
    return {"calls": expected["calls"], **figures}


def measure_import(tool, statement, folder):
    code = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    command = [python_for(tool, folder), "-c", code]
    return {"seconds": round(float(subprocess.check_output(command, env=environment(folder, folder))), 4)}


def record(path, stamp, name, tool, runs):
    """Keep the median run, and every run's times and bill in the order of the rounds.

    The file is written after each run, so a benchmark can be done in parts.
    """
    median = sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]
    spread = [
        figure for figure in ("seconds", "cpu_seconds", "server_seconds", "dollars") if figure in median
    ]
    entry = {"row": name, "tool": tool, **stamp, **median}
    entry |= {f"all_{figure}": [run[figure] for run in runs] for figure in spread}
    print(name, tool, json.dumps(runs[-1]), flush=True)
    if path:
        earlier = json.loads(path.read_text(encoding="utf-8"))["runs"] if path.exists() else []
        entries = {(each["row"], each["tool"]): each for each in [*earlier, entry]}
        content = {"setting": setting(), "runs": list(entries.values())}
        path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def setting():
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return {
        "processor": name[1] if name else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "python": platform.python_version(),
        **{package: version(package) for package in (OURS, "anthropic")},
        **PEERS,
    }


def benchmark(options):
    folder, output = options.folder.resolve(), options.output
    (folder / "home").mkdir(exist_ok=True)
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, text=True).strip()
    stamp = {"measured": time.strftime("%Y-%m-%d %H:%M"), "commit": commit}
    warm = set()
    for name in filter(ROWS.get, options.rows):
        row = replace(ROWS[name], cases=options.cases or ROWS[name].cases)
        runs = {tool: [] for tool in row.tools if tool in options.tools}
        for tool in runs.keys() - warm:
            measure(tool, Row(1), folder)  # compiles bytecode and fills the file cache
            warm.add(tool)
        # The tools take turns, so that a slow spell falls on all of them.
        for seed in range(options.repeats or row.repeats):
            for tool, done in runs.items():
                if not done or done[0]["seconds"] < LONG_RUN:
                    done.append(measure(tool, row, folder, seed))
                    record(output, stamp, name, tool, done)
    for tool in options.tools if "import" in options.rows else ():
        for statement in IMPORTS.get(tool, ()):
            runs = [measure_import(tool, statement, folder) for _ in range(options.repeats or REPEATS)]
            record(output, stamp, "import", statement, runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="for the peers and scratch files")
    parser.add_argument("--rows", nargs="+", choices=[*ROWS, "import"], default=[*ROWS, "import"])
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--repeats", type=int, help=f"of each run shorter than {LONG_RUN} s")
    parser.add_argument("--cases", type=int, help="a trial on this many cases, saved only with --output")
    parser.add_argument("--output", type=Path, help="in place of scripts/benchmark/results.json")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not (options.output or options.cases):
        options.output = HERE / "results.json"
    if options.isolated:
        return benchmark(options)
    options.folder.mkdir(parents=True, exist_ok=True)
    for tool in PEERS.keys() & options.tools:
        install(tool, options.folder.resolve())
    isolate = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    os.execvp("unshare", [*isolate, sys.executable, *sys.argv, "--isolated"])


if __name__ == "__main__":
    main()
