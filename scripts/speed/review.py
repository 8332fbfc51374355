"""How long a review of 10,000 rows takes to open, and to go from one reply to the next.

The times are the kernel's, on the processor. The first opening includes importing the widget.
"""

import random
import statistics
import tempfile
import time
from pathlib import Path

import claude_evals as ce
from claude_evals.core.table import make_table

CASES = 5_000
MARKS = 100

rng = random.Random(0)
rows = [
    {"case_id": f"c{n}", "variant": name, "repeat": 0, "status": "ok"}
    | {"output": f"Reply {n} of {name}. " * 20, "passed": rng.random() < 0.8}
    for n in range(CASES)
    for name in ("old", "new")
]
results = ce.Results(make_table(rows, {f"c{n}": {"input": f"Question {n}"} for n in range(CASES)}))


def timed(function, *arguments):
    start = time.process_time()
    value = function(*arguments)
    return value, time.process_time() - start


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "labels.jsonl"
    widget, opening = timed(results.review, path)
    messages = [{"action": rng.choice(["good", "bad"]), "turn": turn} for turn in range(MARKS)]
    marking = [timed(widget._receive, widget, message, [])[1] for message in messages]
    _, reopening = timed(results.review, path)
print(f"It opens in {opening:.2f} s, and again after {MARKS} marks in {reopening:.2f} s.")
print(f"A mark takes {statistics.median(marking):.2f} s (median; at most {max(marking):.2f} s).")
