"""Measure how far rates and verdicts that are corrected by labels can be trusted.

Run `python scripts/simulate_labels.py [realmistake.csv]`. It takes about four minutes of one core.
The file has the columns `id`, `variant`, `expert` and `judge_1` to `judge_5`, from ReaLMistake
(Kamoi and others, 2024). Without it, only the made-up runs are simulated.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import claude_evals as ce
from claude_evals.analysis.labels.attaching import attach_labels
from claude_evals.analysis.labels.progress import review_progress
from claude_evals.analysis.labels.reading import Labels, Origin, RowLabel
from claude_evals.analysis.labels.sampling import draw_order
from claude_evals.core.table import RunTable, make_table
from claude_evals.stats.agreement import later_rate
from claude_evals.stats.corrected_rates import Share, Strata
from claude_evals.stats.differences import conclude
from claude_evals.stats.intervals import ALPHA, Floats
from claude_evals.stats.looks import FINAL_SHARE, REVIEW_CHECKPOINTS, REVIEW_SHARE, Look
from claude_evals.stats.paired import paired_scores_test
from claude_evals.stats.unpaired import newcombe

ROWS = 1000
TRUE_RATE = 0.84
LATER_RATE = 0.7
# Each judge passes these shares of the good replies and of the bad ones.
JUDGES = {"accurate": (0.98, 0.1), "fair": (0.93, 0.25), "lenient": (0.97, 0.6)}
MADE_UP_DRAWS = 2000
FIXED_SIZE_DRAWS = 200
REVIEW_DRAWS = 60
FIXED_SIZE = 60
WEAKER, STRONGER = "llama-2", "gpt-4"

random = np.random.default_rng(0)


def judged_rows(rate: float, judge: tuple[float, float], size: int = ROWS) -> tuple[Floats, Floats]:
    """Return whether each made-up reply is good, and whether the judge passes it."""
    is_good = random.random(size) < rate
    passed = random.random(size) < np.where(is_good, *judge)
    return is_good.astype(float), passed.astype(float)


def labelled_strata(truth: Floats, verdicts: Floats, count: int, flagged_share: float | None) -> Strata:
    """Label `count` rows, either uniformly or with `flagged_share` of them among the judge's fails."""
    read = np.arange(count)  # The rows are already in random order.
    if flagged_share is not None:
        flagged = np.flatnonzero(verdicts == 0)[: round(flagged_share * count)]
        read = np.concatenate([flagged, np.flatnonzero(verdicts == 1)[: count - len(flagged)]])
    labels = np.full(len(truth), np.nan)
    labels[read] = truth[read]
    return Strata.of(labels, verdicts)


def coverage_table() -> pd.DataFrame:
    """Return how often the interval covers the true rate, and its mean width in points."""
    lines = {}
    for name, judge in JUDGES.items():
        for drawing, flagged_share in (("uniform", None), ("80% flagged", 0.8)):
            line = {}
            for count in (30, 60, 150):
                samples = (judged_rows(TRUE_RATE, judge) for _ in range(MADE_UP_DRAWS))
                intervals = [labelled_strata(*rows, count, flagged_share).interval() for rows in samples]
                _, low, high = np.array(intervals).T
                line[f"covers at {count}"] = 100 * np.mean((low <= TRUE_RATE) & (high >= TRUE_RATE))
                line[f"width at {count}"] = 100 * np.mean(high - low)
            lines[name, drawing] = line
    return pd.DataFrame(lines).T.round(1)


def later_coverage(judge: tuple[float, float]) -> float:
    """Return how often a calibration on 150 labels covers the rate of a later, worse run."""
    covered = []
    for _ in range(MADE_UP_DRAWS // 4):
        strata = labelled_strata(*judged_rows(TRUE_RATE, judge), 150, None)
        _, low, high = later_rate(strata, Share.of(judged_rows(LATER_RATE, judge)[1]))
        covered.append(not (low > LATER_RATE or high < LATER_RATE))
    return float(np.mean(covered))


def verdict_on_equal_variants(cases: int) -> str:
    """Review two equal variants, of which the judge favours one, and stop at the first difference."""
    sides = [judged_rows(0.7, JUDGES[name], cases) for name in ("accurate", "lenient")]
    for checkpoint in (count for count in REVIEW_CHECKPOINTS if count < cases):
        strata = [labelled_strata(*side, checkpoint, None) for side in sides]
        _, low, high = newcombe(*(side.interval(ALPHA * REVIEW_SHARE) for side in strata))
        if low > 0 or high < 0:
            return "better" if low > 0 else "worse"
    test = paired_scores_test(sides[0][0], sides[1][0])
    return conclude(test._replace(look=Look(1, FINAL_SHARE))).verdict if test else "undecided"


def recorded_run(table: pd.DataFrame, column: str, draw: int = 0) -> RunTable:
    """Return a run with the verdicts in `column`. Each `draw` has other ids, and so another order of review."""
    rows = [
        {"case_id": f"{draw} {case}", "variant": variant, "repeat": 0, "status": "ok", "output": variant}
        | {"passed": bool(verdict), "score": float(verdict)}
        for case, variant, verdict in table[["id", "variant", column]].itertuples(index=False)
    ]
    return RunTable(make_table(rows, {str(row["case_id"]): {} for row in rows}))


def experts_labels(table: pd.DataFrame, positions: list[int], origin: Origin) -> Labels:
    """Return the experts' labels for some rows."""
    expert = table["expert"].tolist()
    return Labels({position: RowLabel(bool(expert[position]), origin) for position in positions})


def corrected_verdict(run: RunTable, labels: Labels) -> str:
    """Return the verdict of `with_labels(...).compare` on the variant that the experts prefer."""
    return ce.Results.from_table(attach_labels(run, labels)).compare(WEAKER, STRONGER).verdict


def review(table: pd.DataFrame, run: RunTable) -> tuple[str, int]:
    """Label in the order of `review` until it says to stop. Return the verdict and the number of labels."""
    order = draw_order(run)
    cases = REVIEW_CHECKPOINTS[0]
    while True:
        labels = experts_labels(table, [position for case in order[:cases] for position in case], "review")
        progress = review_progress(run, labels)
        if progress.stop:
            return corrected_verdict(run, labels), len(labels.rows)
        cases = progress.next_check


def replay(table: pd.DataFrame, judge: str) -> dict[str, object]:
    """Replay the experts' labels against one judge."""
    run = recorded_run(table, judge)
    rows_by_variant = table.groupby("variant").indices.values()
    fixed = Counter[str]()
    for _ in range(FIXED_SIZE_DRAWS):
        drawn = [int(row) for rows in rows_by_variant for row in random.permutation(rows)[:FIXED_SIZE]]
        fixed[corrected_verdict(run, experts_labels(table, drawn, "sheet"))] += 1
    first_draw = int(random.integers(10**9))
    reviews = [review(table, recorded_run(table, judge, first_draw + draw)) for draw in range(REVIEW_DRAWS)]
    verdicts = Counter(verdict for verdict, _ in reviews)
    label_counts = [count for _, count in reviews]
    return {
        "the judge alone": ce.Results.from_table(run).compare(WEAKER, STRONGER).verdict,
        f"{FIXED_SIZE} labels a variant: worse": f"{fixed['worse']} of {FIXED_SIZE_DRAWS}",
        f"{FIXED_SIZE} labels a variant: better": f"{fixed['better']} of {FIXED_SIZE_DRAWS}",
        "stopping rule: worse": f"{verdicts['worse']} of {REVIEW_DRAWS}",
        "stopping rule: better": f"{verdicts['better']} of {REVIEW_DRAWS}",
        "labels to settle: median": int(np.median(label_counts)),
        "labels to settle: range": f"{min(label_counts)} to {max(label_counts)}",
        "all labels": corrected_verdict(run, experts_labels(table, list(range(len(table))), "given")),
    }


def main() -> None:
    """Print every table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("realmistake", nargs="?", type=Path)
    path = parser.parse_args().realmistake

    print(coverage_table().to_string(), flush=True)
    for name, judge in JUDGES.items():
        print(f"After a fall, the {name} judge's carried interval covers in {later_coverage(judge):.1%}.")
    for cases in (140, 1000):
        verdicts = Counter(verdict_on_equal_variants(cases) for _ in range(MADE_UP_DRAWS))
        print(f"Equal variants on {cases} cases, under the stopping rule: {dict(verdicts)}", flush=True)
    if path:
        table = pd.read_csv(path)
        table = table[table["task"] == "answerability_classification"].reset_index(drop=True)
        experts = ce.Results.from_table(recorded_run(table, "expert")).compare(WEAKER, STRONGER)
        print(f"The experts' verdict on {STRONGER} is {experts.verdict}.")
        judges = [column for column in table.columns if column.startswith("judge_")]
        print(pd.DataFrame({judge: replay(table, judge) for judge in judges}).to_string())


if __name__ == "__main__":
    main()
