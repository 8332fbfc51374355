"""Two chapters rebuild other people's results from tables of counts. These tests check the tables."""

import ast
from collections import Counter

import nbformat
import pandas as pd

from tests.support.paths import ROOT


def constant(chapter, name):
    """Return the literal value that a chapter gives to `name`."""
    notebook = nbformat.read(ROOT / "nbs" / f"{chapter}.ipynb", as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    [value] = [
        statement.value
        for statement in ast.parse(code).body
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name
    ]
    return ast.literal_eval(value)


def joint_counts(table):
    return Counter(table.itertuples(index=False, name=None))


def test_the_counts_of_changing_model_are_those_of_zeroeval(shared_data):
    problems = pd.read_csv(shared_data / "zeroeval.csv").query("category == 'gsm'")
    columns = [f"{model}:correct" for model in constant("changing_model", "MODELS")]
    assert constant("changing_model", "COUNTS") == joint_counts(problems[columns])


def test_the_counts_of_judging_are_those_of_realmistake(shared_data):
    answers = pd.read_csv(shared_data / "realmistake.csv").query("task == 'answerability_classification'")
    questions = answers.pivot(index="id", columns="variant", values=["expert", "judge_1"])
    columns = [(marker, model) for model in ("gpt-4", "llama-2") for marker in ("expert", "judge_1")]
    assert constant("judging", "COUNTS") == joint_counts(questions[columns])
