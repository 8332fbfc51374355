"""Every verdict on cases that a model wrote says so."""

import pytest

import claude_evals as ce

NOTE = "A model wrote 30 of the 40 cases."


def run(marks):
    cases = [{"text": f"ticket {n}", "label": "a", "model_written": mark} for n, mark in enumerate(marks)]
    models = {"right": lambda request: "a", "wrong": lambda request: "b"}
    return ce.Experiment(cases, "{{text}}", models, ce.scorers.equals("{{label}}")).run(progress=False)


@pytest.fixture
def results():
    return run(["claude-haiku-4-5"] * 29 + [True] + [None, "", False, "no", 0] * 2)


def test_each_verdict_says_it_once(results, tmp_path):
    results.report(tmp_path / "report.html")
    shown = [
        results,
        results.recommend(),
        results.compare("wrong", "right"),
        ce.gate(results, min_pass_rate=0),
    ]
    texts = [*map(repr, shown), (tmp_path / "report.html").read_text(encoding="utf-8")]
    assert [" ".join(text.split()).count(NOTE) for text in texts] == [1] * 5


def test_real_cases_get_no_note():
    assert "model wrote" not in repr(run([None] * 10))
