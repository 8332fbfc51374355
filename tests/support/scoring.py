"""Helpers for the tests of scorers."""

import csv

import claude_evals as ce
from claude_evals.core.reply import Reply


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


def tone(output, case):
    if not output.isalpha():
        raise ValueError("No words.")
    return ce.Score(0.4, reason="Curt; too short.")


def run_with_reasons():
    """Run the experiment that is stored in `formats/run-2-reasons.jsonl` and `formats/run-3.jsonl`."""
    scorers = {"city": ce.scorers.equals("Paris"), "tone": tone}
    return score_outputs(["Lyon", "Paris", "?"], scorers, **{"error.code": 404})
