"""`generate_cases`: a spread of distinct, marked cases, within a budget."""

import json
import re
from itertools import count

import pandas as pd
import pytest

import claude_evals as ce
from tests.support.searches import made_up_cases
from tests.support.stand_in import Answer, Failure, user_text

KINDS = ["terse", "angry", "rambling", "polite"]
HAIKU = ce.Model("claude-haiku-4-5", max_tokens=400)


def fresh(number, column):
    return made_up_cases(1, f"{number} {column}")[0]["text"]


def written(text, value=fresh):
    """A writer's reply to the request `text`."""
    if '{"kinds"' in text:
        return json.dumps({"kinds": KINDS})
    numbers = map(int, re.findall(r'^\{"number": (\d+)', text, re.MULTILINE))
    columns = json.loads(re.search(r"these keys: (\[.*\])", text)[1])
    return json.dumps({"cases": [{"number": n} | {c: value(n, c) for c in columns} for n in numbers]})


def writer(request):
    return written(request.text)


def test_cases_are_spread_and_a_second_run_is_free(server):
    server.reply = lambda body: written(user_text(body))
    options = {
        "model": "claude-sonnet-5-6",
        "n": 24,
        "labels": {"spam": "unwanted", "ham": "wanted"},
        "budget": 1,
    }
    suite = ce.generate_cases("Emails", **options)
    assert list(suite) == ["id", "input", "label", "kind", "difficulty", "model_written"]
    assert len(suite.drop_duplicates(["label", "kind", "difficulty"])) == 24 == suite["id"].nunique()
    assert set(suite["model_written"]) == {"claude-sonnet-5-6"} and "unwanted" in user_text(server.bodies[-1])
    assert suite.attrs["spent"] == pytest.approx(server.spent) and len(server.bodies) == 4
    again = ce.generate_cases("Emails", **options)
    assert again.equals(suite) and (again.attrs["spent"], len(server.bodies)) == (0, 4)


@pytest.mark.parametrize(
    ("examples", "columns"),
    [
        (None, ["input", "reference"]),
        (["Where is my parcel?"], ["input"]),
        ([{"question": "2 + 2", "answer": 4}], ["question", "answer"]),
        (pd.DataFrame({"id": [1, 2], "文本": ["你好", "退款"], "标签": ["问候", "售后"]}), ["文本", "标签"]),
    ],
)
def test_examples_give_the_columns(examples, columns):
    suite = ce.generate_cases("Questions", model=writer, n=4, examples=examples)
    assert list(suite) == ["id", *columns, "kind", "difficulty", "model_written"] and len(suite) == 4
    assert "标签" not in columns or suite["标签"].value_counts().to_dict() == {"问候": 2, "售后": 2}


def test_a_column_may_be_called_number():
    def by_schema(request):
        if "kinds" in request.schema["properties"]:
            return json.dumps({"kinds": KINDS})
        keys = request.schema["properties"]["cases"]["items"]["properties"].items()
        cases = [{k: n if kind["type"] == "integer" else fresh(n, k) for k, kind in keys} for n in range(4)]
        return json.dumps(cases)

    suite = ce.generate_cases("Calls", model=by_schema, n=4, examples=[{"number": "555 0100", "text": "Hi"}])
    assert suite["number"].tolist() == [fresh(n, "number") for n in range(4)]


def test_copies_are_ordered_again():
    real, asked = "How do I change the address on my order?", []
    first = [
        real.upper(),
        "Where is my parcel today?",
        "where is my parcel to-day",
        "Where is my parcell today?",
        "",
    ]

    def repetitive(request):
        asked.append(request.text)
        return written(request.text, (lambda n, column: first[n]) if len(asked) == 2 else fresh)

    suite = ce.generate_cases("Questions", model=repetitive, n=5, examples=[real])
    assert list(suite["input"]) == [first[1] if n == 1 else fresh(n, "input") for n in range(5)]
    assert "parcell" in asked[-1]


def test_a_model_that_only_repeats_itself_gives_fewer():
    with pytest.warns(UserWarning, match="Only 1 of 9 cases.*repeats itself"):
        ce.generate_cases("Questions", model=lambda request: written(request.text, lambda *_: "Same"), n=9)


def test_a_broken_reply_is_asked_for_again():
    calls = count()
    suite = ce.generate_cases("Questions", model=lambda r: writer(r) if next(calls) % 2 else "Sure!", n=2)
    assert len(suite) == 2


def test_the_budget_is_never_passed(server):
    server.reply = lambda body: written(user_text(body))
    with pytest.warns(UserWarning, match=r"Only \d+ of 200 cases.*budget of \$0.01"):
        suite = ce.generate_cases("Emails", model=HAIKU, n=200, labels=["spam", "ham"], budget=0.01)
    assert 0.005 < server.spent <= 0.01 and abs(suite["label"].eq("spam").mean() - 0.5) < 0.1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("Sure!", "not JSON"),
        ('{"other": 1}', "no list of kinds"),
        (Answer("No.", stop_reason="refusal"), "refused"),
        (Failure(401, "bad key"), "key"),
    ],
)
def test_a_failing_model_is_an_error(server, reply, message):
    server.reply = reply
    with pytest.raises(ce.EvalError, match=f"No case was written.*{message}"):
        ce.generate_cases("Emails", model=HAIKU, n=100)
    assert len(server.bodies) <= 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n is a whole number"),
        ({"labels": "spam, ham"}, "labels is a list"),
        ({"description": " "}, "Describe the cases"),
        ({"path": "cases.txt"}, "xlsx or .csv"),
        ({"path": "mine.csv"}, "does not exist yet"),
        ({"budget": "5"}, "budget is a number"),
    ],
)
def test_a_mistake_is_refused_before_any_call(server, tmp_path, options, message):
    (tmp_path / "mine.csv").write_text("input\nHello\n")
    with pytest.raises(ce.EvalError, match=message):
        ce.generate_cases(**{"description": "Emails", "model": HAIKU, "n": 5} | options)
    assert not server.bodies


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_the_mark_survives_a_spreadsheet_and_reaches_the_verdict(name):
    texts = ["=SUM(A1)", "007", 'Two\nlines, "quoted"', "{{label}} 你好"]

    def awkward(request):
        return written(request.text, lambda number, column: texts[number])

    suite = ce.generate_cases("Emails", model=awkward, n=4, labels=["a", "b"], path=name)
    results = ce.Experiment(name, "{{input}}", lambda request: "a", ce.scorers.equals("{{label}}")).run()
    assert list(results.df["input"].str.removeprefix("'" * name.endswith(".csv"))) == texts
    assert list(results.df["case_id"]) == list(suite["id"])
    assert "A model wrote 4 of the 4 cases" in repr(results)
    assert len(pd.read_csv(results.label_sheet("labels.csv"))) == 4


def test_different_questions_about_one_passage_are_all_kept():
    passage = "Bicycles can be returned within thirty days of delivery, if they have not been ridden. " * 12

    def same_passage(request):
        return written(request.text, lambda n, column: passage if column == "passage" else fresh(n, column))

    examples = [{"passage": passage, "question": "Can I return a bicycle?"}]
    suite = ce.generate_cases("Questions", model=same_passage, n=6, examples=examples)
    assert suite["question"].nunique() == 6
