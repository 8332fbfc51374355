"""Measure how far rates and verdicts that are corrected by labels can be trusted.

`python scripts/simulate_labels.py` simulates made-up runs. `python scripts/simulate_labels.py realmistake.csv`
replays the experts' labels of ReaLMistake (Kamoi and others, 2024), from a file with the columns `task`, `id`,
`variant`, `expert` and `judge_1` to `judge_5`. Each takes about a minute of one core.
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
REPLAY_DRAWS = 1000
REVIEW_DRAWS = 20  # These go through the whole of the widget's rule, which is much slower.
FIXED_SIZE = 60
WEAKER, STRONGER = "llama-2", "gpt-4"

Sides = list[tuple[Floats, Floats]]  # Each of two variants has its labels and its verdicts.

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


def verdict_on_first(sides: Sides, cases: int, alpha: float) -> str:
    """Return the verdict on the second side, when the first `cases` of both are labelled."""
    _, low, high = newcombe(*(labelled_strata(*side, cases, None).interval(alpha) for side in sides))
    if low > 0:
        return "better"
    return "worse" if high < 0 else "undecided"


def verdict_at_checkpoints(sides: Sides) -> str:
    """Return the first verdict that a checkpoint of a review gives, or else the one on all labels."""
    (truth_a, _), (truth_b, _) = sides
    for checkpoint in (cases for cases in REVIEW_CHECKPOINTS if cases < len(truth_a)):
        if (verdict := verdict_on_first(sides, checkpoint, ALPHA * REVIEW_SHARE)) != "undecided":
            return verdict
    test = paired_scores_test(truth_a, truth_b)
    return conclude(test._replace(look=Look(1, FINAL_SHARE))).verdict if test else "undecided"


def equal_variants(cases: int) -> Sides:
    """Return two equal variants, of which the judge favours the second."""
    return [judged_rows(0.7, JUDGES[name], cases) for name in ("accurate", "lenient")]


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
    by_case = table.pivot(index="id", columns="variant", values=["expert", judge]).astype(float)
    sides = [
        (by_case["expert", name].to_numpy(), by_case[judge, name].to_numpy()) for name in (WEAKER, STRONGER)
    ]
    fixed, stopped = Counter[str](), Counter[str]()
    for _ in range(REPLAY_DRAWS):
        order = random.permutation(len(by_case))
        shuffled = [(labels[order], verdicts[order]) for labels, verdicts in sides]
        fixed[verdict_on_first(shuffled, FIXED_SIZE, ALPHA)] += 1
        stopped[verdict_at_checkpoints(shuffled)] += 1
    first_draw = int(random.integers(10**9))
    reviews = [review(table, recorded_run(table, judge, first_draw + draw)) for draw in range(REVIEW_DRAWS)]
    verdicts = Counter(verdict for verdict, _ in reviews)
    label_counts = [count for _, count in reviews]
    return {
        "the judge alone": ce.Results.from_table(run).compare(WEAKER, STRONGER).verdict,
        f"{FIXED_SIZE} labels a variant: worse": f"{fixed['worse']} of {REPLAY_DRAWS}",
        f"{FIXED_SIZE} labels a variant: better": f"{fixed['better']} of {REPLAY_DRAWS}",
        "at any checkpoint: worse": f"{stopped['worse']} of {REPLAY_DRAWS}",
        "stopping rule: worse": f"{verdicts['worse']} of {REVIEW_DRAWS}",
        "stopping rule: better": f"{verdicts['better']} of {REVIEW_DRAWS}",
        "labels to settle: median": int(np.median(label_counts)),
        "labels to settle: range": f"{min(label_counts)} to {max(label_counts)}",
        "all labels": corrected_verdict(run, experts_labels(table, list(range(len(table))), "given")),
    }


def simulate_made_up_runs() -> None:
    """Print the coverage of the intervals, and the false verdicts of a review."""
    print(coverage_table().to_string(), flush=True)
    for name, judge in JUDGES.items():
        print(f"After a fall, the {name} judge's carried interval covers in {later_coverage(judge):.1%}.")
    for cases in (140, 1000):
        verdicts = Counter(verdict_at_checkpoints(equal_variants(cases)) for _ in range(MADE_UP_DRAWS))
        print(f"Equal variants on {cases} cases, stopping at any checkpoint: {dict(verdicts)}", flush=True)


def replay_realmistake(path: Path) -> None:
    """Print what each recorded judge gives once the experts' labels correct it."""
    table = pd.read_csv(path)
    table = table[table["task"] == "answerability_classification"].reset_index(drop=True)
    experts = ce.Results.from_table(recorded_run(table, "expert")).compare(WEAKER, STRONGER)
    print(f"The experts' verdict on {STRONGER} is {experts.verdict}.")
    for judge in (column for column in table.columns if column.startswith("judge_")):
        print(judge, replay(table, judge), flush=True)


def main() -> None:
    """Replay the file that is named on the command line, or else simulate."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("realmistake", nargs="?", type=Path)
    path = parser.parse_args().realmistake
    if path:
        replay_realmistake(path)
    else:
        simulate_made_up_runs()


if __name__ == "__main__":
    main()
