"""The history of a folder of runs, and its plot."""

import json
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.command_line import cli
from tests.support.gated_runs import made_up
from tests.support.judged import backwards_run, true_labels


def dated(day, prompt="p", model="m", name="rag", **info):
    created = f"2026-03-{day:02}T02:00:00+00:00"
    return made_up(
        variants=[name],
        info={"created": created, "variants": {name: {"prompt": prompt, "model": model}}} | info,
    )


@pytest.mark.slow
def test_an_archived_run_has_its_provenance_and_each_change_is_marked():
    def archive(prompt="{{n}}", version="1", size=5, expected="1"):
        model = ce.Model(lambda request: request.text, version=version)
        results = ce.Experiment(
            [{"n": n} for n in range(size)], prompt, model, ce.scorers.equals(expected)
        ).run(progress=False)
        results.save(f"runs/{len(list(Path('runs').glob('*')))}.jsonl")
        return results

    settings = {}
    for change in ({}, {}, {"prompt": "{{n}}."}, {"version": "2"}, {"size": 6}, {"expected": "2"}):
        settings |= change
        last = archive(**settings)
    last.archive("runs")
    df = ce.history("runs").df
    assert df["changed"].tolist() == ["", "", "prompt", "model", "suite", "scorers", ""]
    assert df["pass_rate"].tolist() == [1 / 5] * 4 + [1 / 6] * 3
    assert set(df["package_version"]) == {ce.__version__}
    assert ce.load_results(df["path"].iloc[-1]).df.equals(last.df)


def test_runs_are_in_order_of_time_and_a_renamed_variant_is_followed():
    dated(2, model="other", name="sonnet", git_commit="0123456789").save("runs/a.jsonl")
    dated(1, name="haiku").save("runs/b.jsonl")
    runs = ce.history("runs")
    assert runs.df[["variant", "changed"]].to_numpy().tolist() == [["haiku", ""], ["sonnet", "model"]]
    assert "0123456 " in repr(runs)
    assert ce.history("runs", variant="sonnet").df["run"].tolist() == [2]
    with pytest.raises(ce.EvalError, match="no variant 'opus'"):
        ce.history("runs", variant="opus")


def test_other_and_damaged_files_are_named_and_left_out():
    with pytest.raises(ce.EvalError, match="not a folder"):
        ce.history("runs")
    dated(1, created="last week").save("runs/odd.jsonl")
    Path("runs/suite.jsonl").write_text('{"input": "Hello"}\n')
    with pytest.raises(ce.EvalError, match=r"holds no runs.*odd\.jsonl is damaged"):
        ce.history("runs")
    made_up().save("runs/undated.jsonl")
    assert "Left out 2 files" in repr(ce.history("runs"))


def test_200_runs_of_1020_rows_are_listed_from_their_first_lines():
    results = made_up(cases=range(68), variants=[f"v{n}" for n in range(15)])
    header = results.save("whole.jsonl").read_text(encoding="utf-8").partition("\n")[0]
    assert json.loads(header)["rows"] == 1020
    for number in range(200):
        Path(f"runs/{number}").mkdir(parents=True)
        Path(f"runs/{number}/run.jsonl").write_text(f"{header}\n" + "unreadable\n" * 1020, encoding="utf-8")
    runs = ce.history("runs")
    assert len(runs.df) == 3000
    assert set(runs.df["pass_rate"]) == {58 / 68}
    assert len(runs.plot().collections) == 15


def test_the_trend_marks_changes_and_the_command_writes_it():
    for day, prompt in enumerate("aabb", 1):
        dated(day, prompt).save(f"runs/{day}.jsonl")
    runs = ce.history("runs")
    assert [text.xy[0] for text in runs.plot("cost").texts if text.get_text() == "prompt"] == [2]
    with pytest.raises(ce.EvalError, match="no measure"):
        runs.plot("speed")
    result = cli("history", "runs", "--plot", "trend.png", "-o", "history.xlsx")
    assert "4 runs." in result.output
    assert Path("trend.png").read_bytes().startswith(b"\x89PNG")
    assert ce.read_cases("history.xlsx")["changed"].tolist() == [None, None, "prompt", None]
    assert cli("history", "runs", "--plot", "trend.pdf").exit_code == 1


def test_a_day_of_edits_shows_notes_and_prompt_changes_and_any_two_runs_compare(monkeypatch):
    monkeypatch.setattr("claude_evals.views.plots.collection.save_plots", lambda *_: None)  # They are slow.
    monkeypatch.setattr(ce.Results, "report", lambda *_: None)

    def model(request):
        return "yes" if "Say yes." in request.system or int(request.text) % 2 else "no"

    edits = [
        ("Be brief.", 20, None),
        ("Be <b>kind</b>.", 20, "A softer tone"),
        ("Be <b>kind</b>.\nSay yes.", 30, None),
    ]
    for system, size, note in edits:
        prompts = {"support": ce.Prompt("{{n}}", system=system)}
        experiment = ce.Experiment([{"n": n} for n in range(size)], prompts, model, ce.scorers.equals("yes"))
        results = experiment.run(progress=False, cache=False)
        results.archive("runs", note=note)
        assert "note" not in results.info

    runs = ce.history("runs")
    assert runs.df["note"].fillna("").tolist() == ["", "A softer tone", ""]
    assert repr(runs).endswith(
        'Run 2: A softer tone\n\nIn run 2, the prompt of "support" changed:\n- Removed: Be brief.\n'
        '- Added: Be <b>kind</b>.\n\nIn run 3, the prompt of "support" changed:\n- Added: Say yes.'
    )
    assert "<b>" not in runs._repr_html_()
    with pytest.warns(UserWarning, match="10 cases were added"):
        comparison = runs.compare(1, 3)
    assert (comparison.a, comparison.b, comparison.cases, comparison.difference) == (
        "run 1",
        "run 3",
        20,
        0.5,
    )
    for numbers, message in (
        ((1, 4), "no run number 4"),
        (("1", 2), "no run number"),
        ((2, 2), "match itself"),
    ):
        with pytest.raises(ce.EvalError, match=message):
            runs.compare(*numbers)


def test_a_rate_that_moves_because_of_labels_is_marked_as_such():
    results = backwards_run(40).where(variant="old")
    for number, run in enumerate([results, results.with_labels(true_labels(results.df)), results]):
        run.save(f"runs/{number}.jsonl")
    assert ce.history("runs").df["changed"].tolist() == ["", "labels", "labels"]


def test_a_log_of_other_cases_is_a_change_of_suite():
    for number, (first, reply) in enumerate([(0, "yes"), (0, "yes"), (0, "no"), (5, "no")]):
        log = [{"input": f"Ticket {n}", "reply": reply} for n in range(first, first + 5)]
        results = ce.score_logs(log, ce.scorers.equals("yes"))
        if number == 0:  # Earlier releases did not record a log's cases.
            results.info.pop("cases", None)
        results.save(f"runs/{number}.jsonl")
    assert ce.history("runs").df["changed"].tolist() == ["", "", "", "suite"]
