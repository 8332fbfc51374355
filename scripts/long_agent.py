"""Kill a long agent run half way, resume it, and count what the stand-in was asked twice.

python scripts/long_agent.py [CASES] [TURNS]
"""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import claude_evals as ce
from tests.support.agents import counting, counting_job
from tests.support.jobs import start, wait_until
from tests.support.stand_in import StandIn
from tests.support.stand_in.wire import blocks, turn


def main(cases=1000, turns=20):
    asked = Counter()

    def reply(body):
        asked[blocks(body["messages"][0]["content"])[0]["text"], turn(body)] += 1
        return counting(body)

    with StandIn(reply=reply, record=False) as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            ANTHROPIC_BASE_URL=server.url, ANTHROPIC_API_KEY=server.key, CLAUDE_EVALS_CACHE=folder
        )
        with start(
            f"from tests.support.agents import *; counting_job({cases}, {turns}).run(progress=False)"
        ) as process:
            wait_until(lambda: len(asked) >= cases * turns / 2, seconds=1800)
            process.kill()
        time.sleep(1)  # for the server to finish what had arrived
        ce.Cache().export(exported := Path(folder) / "replies.jsonl")
        before, stored = asked.total(), len(exported.read_bytes().splitlines()) - 1
        print(f"Killed after {before:,} requests, with {stored:,} replies stored.")

        results = counting_job(cases, turns).run(progress=False)
        paid = asked.total() - before
        print(f"Resumed with {paid:,} requests; {results.df['passed'].sum():,} of {cases:,} rows passed.")
        print(f"Stored replies that were paid for again: {stored + paid - cases * turns:,}.")
        assert stored + paid == cases * turns and results.df["passed"].all()

        others = (counting_job(20, length).run(progress=False) for length in (10, 20, 40, 80))
        for run in (results, *others):
            size, replies = run.save(Path(folder) / "run.jsonl").stat().st_size, run.df["trace.turns"].sum()
            print(
                f"{len(run.df):,} cases, {replies:,.0f} turns: {size:,} bytes, {size / replies:.0f} a turn."
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
