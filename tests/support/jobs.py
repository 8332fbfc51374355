"""Small experiments that the runner's tests share."""

import subprocess
import sys
import time

import claude_evals as ce
from tests.support.paths import ROOT

HAIKU = "claude-haiku-4-5"


def echo_job(size, models=HAIKU, **options):
    """Every row passes if the model repeats its prompt, as the stand-in does."""
    cases = [{"id": f"c{number}", "input": f"Ticket {number}"} for number in range(size)]
    return ce.Experiment(cases, **{"models": models, "scorers": ce.scorers.equals("{{input}}"), **options})


def start(code):
    """Another process that runs `code`, with `echo_job` imported."""
    prelude = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from tests.support.jobs import *\n"
    return subprocess.Popen([sys.executable, "-c", prelude + code], stdout=subprocess.PIPE, text=True)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
