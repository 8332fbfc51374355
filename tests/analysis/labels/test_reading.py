"""Labels come in many forms, and each reaches only the reply that was read."""

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.analysis.labels.label_file import LabelFile
from claude_evals.analysis.labels.reading import read_labels
from tests.support.made_up import conversation, lookups, make_run


def marks(results, labels):
    return {
        position: label.acceptable for position, label in read_labels(results.to_table(), labels).rows.items()
    }


def label_all(results, path="labels.jsonl", acceptable=True):
    for row in results.df.to_dict("records"):
        LabelFile(path).add(row, acceptable, sampled=True)
    return path


@pytest.mark.parametrize("ids", [True, False])
def test_every_form_gives_the_same_labels(ids):
    cases = [{"input": f"Question {n}"} | ({"id": n} if ids else {}) for n in (1, 2, 3)]
    results = ce.Experiment(cases, "{{input}}", lambda request: request.text).run(progress=False)
    frame = pd.DataFrame({"Case ID": [1.0, 3.0], "Acceptable": ["Yes", "no"]})
    frame.to_csv("own.csv", sep=";", index=False)
    frame.to_json("own.jsonl", orient="records", lines=True)
    lines = [{"case_id": 1, "acceptable": True}, {"case_id": "3", "acceptable": 0}]
    pd.DataFrame(lines).to_excel("own.xlsx", index=False)
    from_run = results.df.assign(acceptable=[True, None, False])
    series = pd.Series({1: True, 3: False})
    columns = {"case_id": [1, 3], "acceptable": [True, False]}
    for labels in (
        {1: True, 3: False},
        columns,
        series,
        lines,
        frame,
        from_run,
        "own.xlsx",
        ["own.jsonl", lines],
    ):
        assert marks(results, labels) == {0: True, 2: False}


def test_a_case_with_several_replies_needs_its_variant_and_repeat():
    results = make_run({"old": [(True, False)], "new": [(True, True)]})
    with pytest.raises(ce.EvalError, match="Add the column 'variant'"):
        marks(results, {"c0": True})
    with pytest.raises(ce.EvalError, match="Add the column 'repeat'"):
        marks(results, [{"case_id": "c0", "variant": "old", "acceptable": True}])
    assert marks(results, [{"case_id": "c0", "variant": "old", "repeat": 1, "acceptable": False}]) == {
        1: False
    }
    with pytest.raises(ce.EvalError, match="Did you mean 'old'"):
        marks(results, [{"case_id": "c0", "variant": "olde", "acceptable": True}])


def test_a_label_carries_over_to_the_same_case_and_reply_only():
    path = label_all(make_run({"old": [True, True, lookups("1"), lookups("1"), True]}))
    cases = [{"text": f"Case {n}", "tier": "gold"} for n in (0, 1, 2, 3, "edited")]
    later = make_run({"renamed": [True, False, lookups("1"), lookups("2"), True]}, cases=cases)
    with pytest.warns(UserWarning, match="3 labels.*'c1': the reply has changed"):
        assert marks(later, path) == {0: True, 2: True}


def test_an_unknown_id_is_named():
    results = make_run({"only": [True, False]})
    with pytest.warns(UserWarning, match="row 2: this run has no answer with the id 'c9'"):
        assert marks(results, {"c0": True, "c9": False}) == {0: True}
    with pytest.raises(ce.EvalError, match="the reply has changed"):
        marks(results, [{"case_id": "c0", "output": "other", "acceptable": True}])
    with pytest.raises(ce.EvalError, match="Give the labels as"):
        marks(results, [True, False])


def test_the_majority_decides_between_people_and_a_tie_is_left_out():
    results = make_run({"only": [True]})
    files = [label_all(results, f"{name}.jsonl", name != "b") for name in "abc"]
    assert marks(results, files) == {0: True}
    tied = read_labels(results.to_table(), files[:2])
    assert tied.rows[0].acceptable is None
    assert tied.disputes[files[:2]].to_numpy().tolist() == [[True, False]]


@pytest.mark.filterwarnings("error")
def test_labels_still_fit_after_the_run_is_saved_and_loaded():
    values = [0.1, (1, 2), {"b": 1, "a": [None]}, pd.Timestamp("2026-01-02"), float("nan"), 10**20, {"x"}]
    cases = [{"input": "Hello", "value": value} for value in values]
    results = ce.Experiment(cases, "{{input}}", lambda request: "Hi").run(progress=False)
    assert len(marks(ce.load_results(results.save("run.jsonl")), label_all(results))) == len(values)
    agent = make_run({"only": [conversation("7")]})
    assert marks(ce.load_results(agent.save("agent.jsonl")), label_all(agent, "other.jsonl")) == {0: True}


def test_ids_and_variants_may_be_typed_as_people_type_them():
    results = make_run({"old": [(True, False)], "new": [(True, True)]})
    assert marks(results, [{"case_id": "C0", "variant": " OLD", "repeat": "1.0", "acceptable": "no"}]) == {
        1: False
    }
    numbered = ce.Experiment([{"id": 7, "input": "Hi"}], "{{input}}", lambda request: "Hello").run(
        progress=False
    )
    assert marks(numbered, {"7.0": True}) == {0: True}
