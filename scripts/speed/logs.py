"""Time score_logs on 4,000 and on 40,000 conversations, in CPU seconds. Name formats to time only those.

Run it from the project's root: python scripts/speed/logs.py [FORMAT...]
"""

import gc
import sys
import tempfile
import time
from pathlib import Path

import claude_evals as ce

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.support import log_writers

SIZES = (4_000, 40_000)
FORMATS = sys.argv[1:] or ["anthropic", "sharegpt", "claude_code", "otlp_genai", "langfuse"]


def conversation(number):
    """Return a question, one tool call and its result, and a reply."""
    call = log_writers.Call("c1", "find", {"order": number}, "Oslo")
    asking = log_writers.Step(f"Where is order {number}?", "", [call], 500, 20)
    return log_writers.Chat(f"chat{number}", [asking, log_writers.Step(None, "In Oslo.", [], 550, 10)])


def cpu_seconds(write, size, folder):
    records = (record for number in range(size) for record in write(conversation(number)))
    path = log_writers.write_lines(Path(folder) / "log.jsonl", records)
    gc.collect()
    start = time.process_time()
    results = ce.score_logs(path, ce.scorers.contains("Oslo"), progress=False)
    seconds = time.process_time() - start
    assert results.df["passed"].sum() == results.df["trace.tool_calls"].sum() == size
    return seconds


with tempfile.TemporaryDirectory() as folder:
    for name in FORMATS:
        write = getattr(log_writers, name)
        cpu_seconds(write, 10, folder)  # The first call pays for the imports.
        small, large = (cpu_seconds(write, size, folder) for size in SIZES)
        print(f"{name}: {small:.1f} s and {large:.1f} s, {large / small:.1f} times as long", flush=True)
