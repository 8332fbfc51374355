"""Cases have plain values and lasting ids."""

import json

import numpy as np
import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.inputs.cases import as_cases
from tests.support.case_files import read


def test_words_for_nothing_stay_words_also_after_save_and_load():
    read("input,label\na,None\nb,NA\nc,null\nd,\n")
    ce.Experiment("cases.csv", models=lambda request: "x").run().save("run.jsonl")
    assert list(ce.load_results("run.jsonl").df["label"]) == ["None", "NA", "null", None]


def test_ids_come_from_content_so_that_order_does_not_matter():
    rows = [{"input": "a"}, {"input": "b"}, {"input": "a"}]
    assert len(as_cases(rows)) == 3 and as_cases(rows) == as_cases(rows[::-1]) == as_cases(pd.DataFrame(rows))


def test_a_dataframe_gives_plain_values():
    frame = pd.DataFrame(
        {"id": [1.0, 2.0], "size": [np.int64(3), 4], "day": [pd.Timestamp("2026-01-02"), pd.NaT]}
    )
    assert json.loads(json.dumps(as_cases(frame.set_index("id"))))["2"] == {"id": 2.0, "size": 4, "day": None}
    for bad in (["text"], {"input": "a"}, 7, pd.DataFrame([[1, 2]], columns=["a", "a"])):
        with pytest.raises(ce.EvalError):
            as_cases(bad)


def test_the_sample_tickets_are_balanced_and_do_not_leak():
    tickets = ce.datasets.tickets()
    for split in (tickets.train, tickets.test):
        counts = split["label"].value_counts()
        assert len(split) >= 100 and set(counts.index) == set(tickets.categories) and counts.nunique() == 1
    assert not set(tickets.train["text"].str.lower()) & set(tickets.test["text"].str.lower())


def test_a_category_typed_in_two_ways_is_one_category():
    read("input,category\na,Safety\nb,safety \nc,Facts\nd,FACTS\n")
    results = ce.Experiment("cases.csv", None, lambda request: "a", ce.scorers.equals("{{input}}")).run()
    assert results.summary(by="category")["cases"].droplevel(0).to_dict() == {"Safety": 2, "Facts": 2}
    assert list(results.diagnose(by="category").weakest.index) == ["Facts", "Safety"]
