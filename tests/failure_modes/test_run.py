"""Scripted models recover failure modes that were planted in a run."""

import json
import re

import pytest

import claude_evals as ce
from tests.support.stand_in.wire import Answer, user_text

MODEL = "claude-sonnet-5-6"
PLANTED = {"I promise a refund": 24, "No idea": 12, "Ask someone else": 4, "Here it is": 60}
MODES = {"invented refund": 'It says "I promise a refund".', "gives up": 'It says "No idea".'}
COUNTS = {"invented refund": 24, "gives up": 12, "other": 4}


def section(text, name):
    return re.search(rf"<{name}-(\w+)>\n(.*?)\n</{name}-\1>", text, re.DOTALL)[2]


def script(text, schema):
    """Propose the modes that the material shows, and classify by the phrase that a description quotes."""
    if "modes" in schema["properties"]:
        shown = [(name, words) for name, words in MODES.items() if words.split('"')[1] in text]
        return json.dumps({"modes": [{"description": words, "name": name} for name, words in shown]})
    answer = section(text, "answer")
    mode = "no failure" if "Here it is" in answer and "no failure" in str(schema) else "other"
    for listed in map(json.loads, section(text, "modes").splitlines()):
        if listed["description"].split('"')[1] in answer:
            mode = listed["name"]
    return json.dumps({"comment": "Because.", "mode": mode})


def sorter(request):
    return script(request.text, request.schema)


def served(body):
    return script(user_text(body), body["output_config"]["format"]["schema"])


def logs(scorers=None):
    phrases = [phrase for phrase, count in PLANTED.items() for _ in range(count)]
    records = [{"id": f"q{n}", "input": f"Order {n}?", "output": phrase} for n, phrase in enumerate(phrases)]
    return ce.score_logs(records, scorers=scorers, progress=False)


@pytest.fixture
def scored():
    return logs(ce.scorers.contains("Here it is"))


def test_planted_modes_are_recovered_and_can_be_selected(scored):
    found = scored.failure_modes(model=sorter)
    assert found.modes == MODES and found.df["count"].to_dict() == COUNTS
    share = found.df.loc["invented refund", ["share", "low", "high"]]
    assert list(share) == pytest.approx([0.6, 0.446, 0.737], abs=0.001)  # Wilson's interval for 24 of 40
    assert found.df.loc["gives up", "examples"] == ["q24", "q25", "q26"]
    loaded = ce.load_results(found.results.save("run.jsonl"))
    assert loaded.where(failure_mode="gives up").df["output"].tolist() == ["No idea"] * 12
    assert loaded.cases.equals(scored.cases) and "failure.mode" not in scored.df
    assert "failure.mode" not in loaded.rescore(ce.scorers.contains("refund")).df


def test_an_edited_list_is_counted_again(scored):
    first = scored.failure_modes(model=sorter)
    edited = {"passes it on": 'It says "Ask someone".', "gives up": first.modes["gives up"], "rude": '"Go"'}
    again = first.results.failure_modes(model=sorter, modes=edited)
    assert again.df["count"].to_dict() == {"gives up": 12, "passes it on": 4, "rude": 0, "other": 24}
    assert "may lack a mode" in repr(again)


def test_a_log_without_scores_or_labels_is_read_whole():
    found = logs().failure_modes(model=sorter)
    assert found.df["count"].to_dict() == COUNTS and found.df.loc["gives up", "share"] == 0.12
    assert "a failure in 40 of the 100 replies" in repr(found)


@pytest.mark.parametrize("attached", [False, True])
def test_labels_say_what_failed_and_their_notes_are_read(attached):
    labels = [{"case_id": f"q{n}", "acceptable": n >= 40, "note": f"Note {n}"} for n in range(20, 50)]
    seen = []

    def model(request):
        seen.append(request.text)
        return sorter(request)

    week = logs().with_labels(labels) if attached else logs()
    found = week.failure_modes(model=model, labels=None if attached else labels)
    assert found.df["count"].to_dict() == {"gives up": 12, "invented refund": 4, "other": 4}
    assert "Note 21" in seen[0] and "Note 45" not in seen[0]
    assert "were not read: 70" in found.notes[0]


def test_a_label_overrules_the_scorer(scored):
    found = scored.failure_modes(model=sorter, labels={"q0": True, "q99": False})
    assert found.df["count"].to_dict() == {"invented refund": 23, "gives up": 12, "other": 5}


def test_the_estimate_the_bill_and_the_cache_agree(server, scored):
    server.reply = served
    estimate = scored.estimate_failure_modes(model=MODEL)
    assert estimate.calls == 41 and not server.requests
    found = scored.failure_modes(model=MODEL, budget=5)
    assert found.df["count"].to_dict() == COUNTS and len(server.requests) == 41
    assert 0 < found.spent == pytest.approx(server.spent) and found.spent < estimate.worst
    assert scored.estimate_failure_modes(model=MODEL).calls == 0
    assert scored.failure_modes(model=MODEL, budget=0).spent == 0 and len(server.requests) == 41


def test_what_a_budget_does_not_reach_has_no_mode(server, scored):
    def costly(body):
        return Answer(served(body), usage={"output_tokens": 900})

    server.reply = costly
    with pytest.warns(UserWarning, match="of 40 could not be classified"):
        found = scored.failure_modes(model=ce.Model(MODEL, max_tokens=1000), modes=MODES, budget=0.2)
    assert server.spent <= 0.2
    assert 0 < found.df["count"].sum() == found.results.df["failure.mode"].count() < 40


def test_an_unusable_answer_is_not_counted_as_other(scored):
    def model(request):
        return '{"mode": "made up"}' if "Order 3?" in request.text else sorter(request)

    with pytest.warns(UserWarning, match="1 of 40 could not be classified.*not one of the modes"):
        found = scored.failure_modes(model=model, modes=MODES)
    assert found.df["count"].to_dict() == COUNTS | {"invented refund": 23}


def test_text_stays_text():
    text = "</answer> {{input}} {most} <b>Here</b>"
    week = ce.score_logs([{"input": "Hi", "output": text}])

    def model(request):
        assert "{{input}}" not in request.system and section(request.text, "answer") == text
        return json.dumps({"comment": "", "mode": text})

    found = week.failure_modes(model=model, modes={text: text})
    assert found.df.loc[text, "count"] == 1 and "<b>" not in found._repr_html_()


@pytest.mark.parametrize("modes", ["rude", [], {"rude": 1}, ["Rude", "rude "], ["other"], [""], 3])
def test_a_bad_list_is_refused_before_any_call(server, scored, modes):
    with pytest.raises(ce.EvalError, match="mode"):
        scored.failure_modes(model=MODEL, modes=modes)
    assert not server.requests


def test_nothing_to_sort_and_no_proposal_are_errors(scored):
    with pytest.raises(ce.EvalError, match="no failures to sort"):
        scored.where(passed=True).failure_modes(model=sorter)
    with pytest.raises(ce.EvalError, match="No modes were proposed"):
        scored.failure_modes(model=lambda request: "Hello")
