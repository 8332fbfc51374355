"""The pairwise judge is asked in both orders."""

import json
import re

import pandas as pd
import pytest

import claude_evals as ce

HAIKU = "claude-haiku-4-5"


CASES = [{"id": f"q{n}", "input": f"Question {n}", "reference": f"Reference {n}"} for n in range(3)]


def section(name, text):
    return re.search(rf"<{name}-(\w+)>\n(.*)\n</{name}-\1>", text, re.S)[2]


def two_variants(cases=CASES):
    return ce.Experiment(cases, {"a": "A: {{input}}", "b": "B: {{input}}"}, lambda request: request.text).run(
        progress=False
    )


def prefers(position):
    return json.dumps({"comment": "So it seems.", "better": position})


def test_a_judge_that_goes_by_position_yields_only_ties(server):
    server.reply = prefers("first")
    results = two_variants()
    found = results.pairwise("a", "b", judge=HAIKU)
    assert (found.ties, found.flips, found.flip_rate, found.verdict) == (3, 3, 1, "undecided")
    assert found.spent == pytest.approx(server.spent)
    assert "barely reading" in repr(found)
    assert results.pairwise("a", "b", judge=HAIKU).spent == 0
    assert len(server.bodies) == 6


def test_pairs_without_a_verdict_are_left_out_and_identical_answers_are_not_judged():
    results = two_variants([{"id": f"q{n}", "input": str(n)} for n in range(12)])
    results.df.loc[results.df["case_id"] == "q0", "output"] = "The same."
    results.df.loc[(results.df["case_id"] == "q1") & (results.df["variant"] == "a"), "output"] = None

    def likes_b(request):
        assert request.case["id"] not in ("q0", "q1")
        if request.case["id"] == "q2":
            return "Both are nice."
        return prefers("first" if section("first", request.text).startswith("B") else "second")

    found = results.pairwise("a", "b", judge=likes_b)
    assert (found.wins, found.losses, found.ties, found.errors, found.verdict) == (9, 0, 1, 2, "better")
    assert found.p_value == pytest.approx(2 / 2**9)
    assert "Left out for errors: 2 pairs" in repr(found)


def test_a_pairwise_comparison_that_cannot_be_made_says_why():
    results = two_variants()
    with pytest.raises(ce.EvalError, match="two different variants"):
        results.pairwise("a", "a", judge=str)
    with pytest.raises(ce.EvalError, match=r"No pair was judged.*not a JSON object"):
        results.pairwise("a", "b", judge=lambda request: "Hmm.")
    results.df["output"] = None
    with pytest.raises(ce.EvalError, match="no case that both"):
        results.pairwise("a", "b", judge=str)


@pytest.mark.parametrize(("name", "kept", "agreed"), [("gpt4", 174, 159), ("chatgpt", 115, 140)])
def test_mt_bench_flips_and_agreement(shared_data, name, kept, agreed):
    votes = pd.read_csv(shared_data / "mt-bench-judges.csv")

    def replay(request):
        swapped = section("first", request.text).startswith("B")
        winner = request.case[f"{name}_swapped" if swapped else name]
        return prefers("first" if (winner == 1) != swapped else "second")

    found = two_variants(votes.assign(input=votes["pair"])).pairwise("a", "b", judge=replay)
    assert found.flips == found.ties == 200 - kept
    assert (found.df["a_first"] == votes["human"].map({1: "a", 2: "b"})).sum() == agreed
