"""A search's verdict is the same in its report, in its held-out run, and after that run is saved."""

import re
from html import unescape

import pytest

import claude_evals as ce
from tests.support.searches import START, made_up_cases


def search(helped_share, monkeypatch):
    """Search in a task where the one proposal fixes this share of the cases, and breaks none."""
    monkeypatch.setattr("claude_evals.views.report.writer.suitable_plots", lambda *_, **__: [])

    def model(request):
        place = int(request.case["id"]) / 60
        is_helped = "<b>" in request.system and place < helped_share
        return "right" if is_helped or place >= 0.5 else "wrong"

    def proposer(request):
        return f"```\n{START}\nBe <b>careful</b>.\n```"

    prompt, scorer = ce.Prompt("{{text}}", system=START), ce.scorers.equals("{{reference}}")
    experiment = ce.Experiment(made_up_cases(60, 0), prompt, model, scorer)
    return experiment.improve(proposer=proposer, budget=0, tune="system", cache=False, progress=False)


def headline(path):
    return unescape(re.search("<h1>(.*)</h1>", path.read_text("utf-8"))[1])


@pytest.mark.parametrize(
    ("helped_share", "advice", "variant"),
    [(0.12, "Keep your prompt", "original"), (0.5, "Use the new prompt", "new")],
)
def test_one_search_has_one_verdict(helped_share, advice, variant, monkeypatch):
    better = search(helped_share, monkeypatch)
    assert better.comparison.difference > 0 and repr(better).startswith(advice)
    better.results.save("held_out.jsonl")
    for source in (better, better.results, ce.load_results("held_out.jsonl")):
        path = source.report("report.html")
        assert headline(path) == advice and advice in repr(source)
        assert '"added">+ Be &lt;b&gt;careful&lt;/b&gt;.' in path.read_text("utf-8")
    assert better.results.recommend().variant == variant

    part = better.results.where(case_id=list(better.results.df["case_id"].unique()[:10]))
    assert advice not in repr(part.recommend())


def test_a_search_that_tested_nothing_still_has_a_report(monkeypatch):
    better = search(0, monkeypatch)
    path = better.report("report.html")
    assert better.results is None and headline(path) == "Keep your prompt"
    assert "were not used" in path.read_text("utf-8")
