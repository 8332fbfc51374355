"""Each framework's recipe is billed once, reruns free and stops at the cap, by the stand-in's own bill."""

import pytest

import claude_evals as ce
from tests.support.recipes import recipe

ANSWER = "Billing. " * 200
REPLIES = {
    "LangGraph": ANSWER,
    "LiteLLM": ANSWER,
    "DSPy": f"<answer>\n{ANSWER}\n</answer>",
    "pydantic-ai": ANSWER,
}
CASES = [{"input": f"Ticket {number}"} for number in range(12)]


@pytest.fixture(params=REPLIES)
def job(request, server):
    server.reply = REPLIES[request.param]
    return ce.Experiment(CASES, models=recipe(request.param)["app"], scorers=ce.scorers.contains("Billing"))


def test_it_is_billed_once_and_reruns_free(server, job):
    first = job.run(budget=0.15)
    assert first.df["passed"].fillna(False).all(), first.df["error"].tolist()
    assert first.spent == pytest.approx(server.spent) and 0 < server.spent < 0.15 / 4

    again = job.run(budget=0)
    assert again.df["passed"].tolist() == [True] * len(CASES)
    assert len(server.bodies) == len(CASES) and again.spent == 0


def test_it_stops_at_the_cap(server, job):
    with pytest.warns(UserWarning, match="used up"):
        df = job.run(budget=0.015).df
    assert 0 < server.spent <= 0.015 and set(df["status"]) == {"ok", "skipped"}
    assert df.loc[df["status"] == "ok", "output"].str.strip().eq(ANSWER.strip()).all()
