"""Measure the CPU that the gateway adds to a call, and how close it keeps an application to a rate limit.

The replies come from the tests' stand-in, in a process of its own. nbs/benchmark.ipynb gives the figures.
"""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import claude_evals as ce

ROOT = Path(__file__).resolve().parents[2]
KEY = "dummy-key"
REPLY = "Billing Inquiries"
ROUNDS = 3
ROWS = 100
CALLS_IN_A_ROW = 5
TOOL = {"description": "It does one thing. " * 200, "input_schema": {"type": "object"}}
REQUESTS = {
    "3 kB": {"system": "Name the ticket's category. " * 105},
    "88 kB with tools, streamed": {
        "tools": [TOOL | {"name": f"tool_{n}"} for n in range(23)],
        "stream": True,
    },
}

LIMITED_CALLS = 1020
CALLS_A_MINUTE = 4000
LATENCY = 0.5
CALLS_A_SECOND = CALLS_A_MINUTE / 60
FLOOR = (LIMITED_CALLS - CALLS_A_SECOND) / CALLS_A_SECOND + LATENCY  # The first second's calls go at once.


@contextmanager
def stand_in(*options):
    """Point the environment at a new stand-in. The dict that is yielded gets its totals when it ends."""
    command = [sys.executable, "-m", "tests.support.stand_in", "--reply", REPLY, *map(str, options)]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        os.environ.update(ANTHROPIC_BASE_URL=server.stdout.readline().strip(), ANTHROPIC_API_KEY=KEY)
        totals = {}
        yield totals
        totals.update(json.loads(server.communicate()[0]))


def application(fields, calls, *, direct=False):
    """Return an application that makes so many calls, to the gateway or else straight to the stand-in."""

    def app(request):
        environment = os.environ if direct else request.gateway.env
        headers = {"x-api-key": environment["ANTHROPIC_API_KEY"], "anthropic-version": "2023-06-01"}
        address = urlsplit(environment["ANTHROPIC_BASE_URL"]).netloc
        with closing(http.client.HTTPConnection(address)) as connection:
            for step in range(calls):
                messages = [{"role": "user", "content": f"{request.text}, step {step}"}]
                body = {"model": "claude-haiku-4-5", "max_tokens": 100, "messages": messages, **fields}
                connection.request("POST", "/v1/messages", json.dumps(body), headers)
                response = connection.getresponse()
                text = response.read().decode()
                assert response.status == 200 and "Billing" in text, text
        return REPLY

    return app


def cpu_seconds(app, rows, **options):
    """Run `app` on an empty cache, and return the CPU time of this process."""
    cases = [{"input": f"Ticket {number}"} for number in range(rows)]
    experiment = ce.Experiment(cases, models=app, scorers=ce.scorers.equals(REPLY))
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        results = experiment.run(cache=folder, progress=False, **options)
        seconds = time.process_time() - began
    assert results.df["passed"].all(skipna=False), results.df["error"].dropna().tolist()[:1]
    return seconds


def spread(values):
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def measure_cpu():
    with stand_in():
        for name, fields in REQUESTS.items():
            routed = application(fields, CALLS_IN_A_ROW)
            direct = application(fields, CALLS_IN_A_ROW, direct=True)
            cpu_seconds(routed, 2)  # This loads the libraries.
            added = [cpu_seconds(routed, ROWS, budget=100) - cpu_seconds(direct, ROWS) for _ in range(ROUNDS)]
            milliseconds = [1000 * seconds / (ROWS * CALLS_IN_A_ROW) for seconds in added]
            print(f"CPU added to a call of {name}: {spread(milliseconds)} ms")


def measure_pace():
    ratios = []
    for _ in range(ROUNDS):
        with stand_in("--latency", LATENCY, "--requests", CALLS_A_MINUTE, "--burst", 1) as totals:
            cpu_seconds(application(REQUESTS["3 kB"], 1), LIMITED_CALLS, concurrency=64)
        assert totals["statuses"]["200"] == LIMITED_CALLS
        ratios.append(totals["seconds"] / FLOOR)
    print(f"Time for {LIMITED_CALLS:,} calls, over the rate limit's floor of {FLOOR:.1f} s: {spread(ratios)}")


if __name__ == "__main__":
    measure_cpu()
    measure_pace()
