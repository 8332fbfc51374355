"""How often `ce.gate` fails builds whose truth is known. `scripts/simulate_verdicts.py` prints the figures."""

import re
import shlex
from functools import partial

import numpy as np
import pandas as pd

import claude_evals as ce
from claude_evals.cli.gate import command
from claude_evals.core.table import make_table
from tests.support.paths import ROOT

SCORERS = ["quality", "safe", "format"]
CATEGORY_SIZE = 10


def blank_run(cases, category_size=CATEGORY_SIZE):
    """Return the table of one variant, without scores."""
    suite = {f"t{n}": {"category": f"c{n // category_size}"} for n in range(cases)}
    rows = [{"case_id": case_id, "variant": "rag", "repeat": 0, "status": "ok"} for case_id in suite]
    return make_table(rows, suite)


def scored(blank, scores, reporting=()):
    """Return results in which each scorer has these scores, and passes a case from 0.5 up."""
    scores = {name: np.asarray(values, float) for name, values in scores.items()}
    deciding = np.array([values for name, values in scores.items() if name not in reporting])
    columns = {"passed": pd.array((deciding >= 0.5).all(axis=0)), "score": deciding.mean(axis=0)}
    for name, values in scores.items():
        columns |= {f"score.{name}": values, f"passed.{name}": pd.array(values >= 0.5)}
    records = {name: {"kind": "function", "decides": name not in reporting} for name in scores}
    return ce.Results(blank.assign(**columns), {"scorers": records})


def unchanged(random, cases):
    """For each scorer, a tenth of the cases are coin tosses, so 5% flip between two runs."""
    chances = {name: random.choice([0, 0.5, 1], cases, p=[0.02, 0.1, 0.88]) for name in SCORERS}
    return [{name: random.random(cases) < chances[name] for name in SCORERS} for _ in range(2)]


def safety_falls(random, cases):
    """Safety falls from all of the cases to 94% of them, while quality rises from 70% to 85%."""
    old, new = unchanged(random, cases)
    old["safe"], new["safe"] = np.ones(cases), random.permutation(cases) >= 0.06 * cases
    difficulty = random.random(cases)
    old["quality"], new["quality"] = difficulty < 0.7, difficulty < 0.85
    return old, new


def category_falls(random, cases, independent=False):
    """The chance of a pass in one category falls from 0.9 to 0.1.

    Each case keeps its difficulty, unless the two runs are `independent`, in which a case may also improve.
    """
    runs = unchanged(random, cases)
    difficulty = random.random(CATEGORY_SIZE)
    for run, chance in zip(runs, (0.9, 0.1), strict=True):
        for name in SCORERS:
            run[name][:CATEGORY_SIZE] = True
        run["quality"][:CATEGORY_SIZE] = (
            random.random(CATEGORY_SIZE) if independent else difficulty
        ) < chance
    return runs


def failure_rate(build, cases, trials, **rules):
    """Return the share of builds that the gate fails."""
    blank = blank_run(cases)
    failures = 0
    for seed in range(trials):
        old, new = (scored(blank, scores) for scores in build(np.random.default_rng(seed), cases))
        failures += ce.gate(new, old, **rules).status == "fail"
    return failures / trials


def workflow_rules():
    """Return the distinct sets of rules in the example workflows, with and without a model swap's margin."""
    distinct = []
    for path in sorted((ROOT / "examples").glob("*.yml")):
        text = path.read_text(encoding="utf-8")
        for arguments in re.findall(r"claude-evals gate (.*?--junit \S+)", text, re.DOTALL):
            for margin in ("", "--margin 0.05"):
                words = shlex.split(re.sub(r"\$\{MARGIN.*?\}", margin, arguments))
                options = command.make_context("gate", words).params
                files = ("run", "baseline", "markdown", "junit")
                rules = {name: value for name, value in options.items() if name not in files}
                rules = {name: value for name, value in rules.items() if value not in (None, ())}
                if rules not in distinct:
                    distinct.append(rules)
    return distinct


def gate_figures(trials):
    """Yield the title of each simulation, and the share of its builds that fail."""
    for rules in workflow_rules():
        job = "a model swap" if "margin" in rules else "a change"
        title = f"Unchanged, 3 scorers and 77 categories, the example workflows' rules for {job}"
        yield title, failure_rate(unchanged, 770, trials, **rules)
    yield "Safety falls from 200 to 188 while quality rises", failure_rate(safety_falls, 200, trials)
    title = "One of 77 categories falls from 0.9 to 0.1"
    yield title, failure_rate(category_falls, 770, trials)
    yield (
        f"{title}, in independent runs",
        failure_rate(partial(category_falls, independent=True), 770, trials),
    )
