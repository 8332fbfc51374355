"""These tests check the notes on a row."""

import claude_evals as ce
from tests.support.stand_in import Answer


def test_an_agent_that_runs_out_of_turns_says_so(server):
    def find(number: int):
        """Find an order."""

    server.reply = Answer("Looking.", tools=[("find", {"number": 17})])
    text = repr(
        ce.Experiment([{"input": "Hi"}], ce.Prompt(tools=[find], max_turns=2), "claude-haiku-4-5")
        .run()
        .show()
    )
    assert "reached max_turns" in text and text.count("Calls find") == 2 and "tool_use" not in text
