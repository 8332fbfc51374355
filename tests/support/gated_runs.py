"""Made-up runs for a gate, and the ways in which one can differ from its baseline."""

import claude_evals as ce
from claude_evals.core.table import make_table

SCORERS = {"correct": {"kind": "equals", "decides": True, "threshold": 0.5}}


def made_up(
    scores=None,
    *,
    failing=range(10),
    cases=range(100),
    variants=("rag",),
    info=None,
    label="Billing",
    **columns,
):
    """A run in ten categories. `scores` overrides some cases' scores, with `None` for a call that failed."""
    rows = []
    for n in cases:
        score = (scores or {}).get(n, float(n not in failing))
        row = {"status": "error", "error": "Timed out."}
        if score is not None:
            row = {
                "status": "ok",
                "output": f"Reply {score}",
                "passed": score >= 0.5,
                "cost": 0.01,
                "latency": 1,
            }
            row |= {"score": score, "score.correct": score}
        rows += [{"case_id": f"t{n}", "variant": name, "repeat": 0} | row | columns for name in variants]
    suite = {f"t{n}": {"category": f"c{n // 10}", "label": label, "half": n % 2} for n in cases}
    return ce.Results(make_table(rows, suite), {"scorers": SCORERS} | (info or {}))


NOISE = {"failing": [*range(2, 10), 20, 30, 40]}


BROKEN = {"failing": range(25)}


SWAPPED = {"failing": range(10, 20)}


SLIPPED = {"scores": dict.fromkeys(range(10, 40), 0.8)}


TIMED_OUT = {"scores": dict.fromkeys(range(40))}


RESCORED = {"info": {"scorers": {"correct": SCORERS["correct"] | {"threshold": 0.1}}}}
