"""This module makes up a run for the examples of the plots and the report. No model was called."""

import numpy as np

from claude_evals.core.table import RunTable, make_table

LABELS = ["Billing", "Claims", "Coverage", "Account"]
PROMPTS = {"simple": (0.72, 700, 12), "rag": (0.91, 1000, 12), "rag+cot": (0.92, 1100, 240)}


def simulated_run():
    """Return a run of 3 prompts at 3 temperatures on 60 tickets."""
    random = np.random.default_rng(3)
    cases = {f"t{n}": {"text": f"Ticket {n}", "label": LABELS[n % 4]} for n in range(60)}
    rows = []
    for case_id, case in cases.items():
        difficulty = random.random()
        for prompt, (skill, input_tokens, output_tokens) in PROMPTS.items():
            for temperature in (0, 0.4, 0.8):
                margin = skill - difficulty + random.normal(0, 0.02 + temperature / 10)
                output = case["label"] if margin > 0 else LABELS[LABELS.index(case["label"]) - 1]
                rows.append(
                    {"case_id": case_id, "variant": f"{prompt} | T={temperature}", "prompt": prompt}
                    | {"model": "simulated", "temperature": temperature, "repeat": 0, "status": "ok"}
                    | {"raw": output, "output": output, "passed": margin > 0, "score": float(margin > 0)}
                    | {"score.correct": float(margin > 0), "score.tone": np.clip(0.5 + margin / 2, 0, 1)}
                    | {"input_tokens": input_tokens, "output_tokens": output_tokens}
                    | {"cost": (input_tokens + 5 * output_tokens) / 1e6}
                )
    scorers = {
        "correct": {"kind": "equals", "expected": "{{label}}", "decides": True, "threshold": 0.5},
        "tone": {"kind": "function", "decides": False, "threshold": 0.6},
    }
    return RunTable(make_table(rows, cases), {"scorers": scorers})
