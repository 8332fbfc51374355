"""Small experiments that the runner's tests share."""

import json
import subprocess
import sys
import time

import claude_evals as ce
from tests.support.paths import ROOT
from tests.support.stand_in import user_text

HAIKU = "claude-haiku-4-5"
SONNET = "claude-sonnet-5-6"
GOOD_MARKS = json.dumps({"comment": "Fine.", "quality": 9})  # A judge's reply.


def echo(request):
    return request.text


def ticket_number(body):
    """Return the number of the case of an `echo_job` that a request is about."""
    return int(user_text(body).split()[1])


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
