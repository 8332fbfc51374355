"""These helpers save cases in each format, and record the requests that they give."""

from pathlib import Path

import pandas as pd

import claude_evals as ce


def requests(cases, prompt=None, scorers=None):
    seen = []
    ce.Experiment(cases, prompt, lambda request: seen.append(request) or "x", scorers).run()
    return seen


def saved(rows, suffix):
    frame, path = pd.DataFrame(rows), Path(f"cases.{suffix}")
    writers = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}
    writers.get(suffix, lambda path: frame.to_json(path, orient="records", lines=True))(path)
    return path
