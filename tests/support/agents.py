"""An agent that takes as many turns as it is told to, for the tests and for scripts/long_agent.py."""

import claude_evals as ce
from tests.support.stand_in import Answer
from tests.support.stand_in.wire import blocks, turn


class Counter:
    def __init__(self):
        self.total = 0

    def add(self, amount: int):
        """Add to the total."""
        self.total += amount
        return {"total": self.total}


def counting(body):
    """The stand-in's side: a task such as "c7: 20" takes 20 replies, all but the last with a call."""
    task = next(blocks(m["content"])[-1]["text"] for m in body["messages"] if m["role"] == "user")
    more = turn(body) + 1 < int(task.rpartition(" ")[2])
    return Answer("Adding one.", tools=[("add", {"amount": 1})]) if more else "Done."


def counted_right(output, case, trace):
    return trace.tools.total == case["turns"] - 1


def counting_job(size, turns, models="claude-haiku-4-5", **settings):
    cases = [{"id": f"c{number}", "turns": turns} for number in range(size)]
    prompt = ce.Prompt("{{id}}: {{turns}}", **{"tools": Counter, "max_turns": turns} | settings)
    return ce.Experiment(cases, prompt, models, counted_right)
