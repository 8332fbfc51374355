"""Helpers for the tests of scorers."""

import csv

import claude_evals as ce
from claude_evals.core.records import Reply


def score_outputs(outputs, scorers, status="ok", **columns):
    """Score each output as the reply to a case of its own, and return the results."""
    cases = [{"id": f"c{number}", "input": output, **columns} for number, output in enumerate(outputs)]
    experiment = ce.Experiment(
        cases, "{{input}}", lambda request: Reply(request.text, status=status), scorers
    )
    return experiment.run(progress=False)


def stsb_pairs(shared_data):
    """Return the sentence pairs of the STS benchmark, each with the similarity that people gave it."""
    with (shared_data / "stsb" / "stsb-en-test.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))
