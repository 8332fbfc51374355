"""Follow the advice about prompts, tools and scorers."""

import json
import pathlib
import re
from pathlib import Path

import pytest
from PIL import Image

import claude_evals as ce
from claude_evals.prompts.saved import save_prompt
from tests.support.advice import error_says, follow, follow_by_changing, table
from tests.support.documents import pdf, picture
from tests.support.jobs import GOOD_MARKS, HAIKU, echo, echo_job
from tests.support.stand_in import Answer, by_turn, user_text


def test_attaching_a_file(server):
    Image.new("RGB", (8, 8)).save("scan.png")
    with error_says("Attach the file with files="):
        ce.Experiment([{"path": "scan.png"}], "Describe {{path}}", HAIKU).run()
    with error_says("attach the file with files="):
        ce.Experiment([{"path": Path("scan.png").read_bytes()}], "Describe {{path}}", HAIKU).run()
    for cell in ("scan.png", Path("scan.png").read_bytes()):
        ce.Experiment([{"path": cell}], ce.Prompt("Describe it.", files="{{path}}"), HAIKU).run(cache=False)
        assert '"image"' in json.dumps(server.bodies[-1])
    ce.Experiment([{"path": "scan.png"}], lambda case: f"Describe {case['path']}", HAIKU).run()
    assert user_text(server.bodies[-1]) == "Describe scan.png"


def test_naming_a_tag():
    with error_says("extract_tag('category')"):
        ce.extract_tag("<category>")
    assert ce.extract_tag("category")("<category>Billing</category>") == "Billing"


class Shop:
    def find(self, number: int):
        """Return the state of an order."""
        return "shipped"


def find(number: int):
    """Return the state of an order."""
    return "shipped"


def untyped(number: Shop):
    """Return the state of an order."""


def run(prompt=None, scorers=None, **columns):
    case = {"input": "Hi", "label": "Hi"} | columns
    return ce.Experiment([case], prompt, HAIKU, scorers or ce.scorers.contains("{{input}}")).run()


def with_prompt(user="{{input}}", **options):
    return run(ce.Prompt(user, **options))


@table(
    ({"tools": Shop()}, "as in tools=lambda case: Shop(...)", {"tools": lambda case: Shop()}),
    ({"tools": find}, "tools= takes a list, as in tools=[find_order]", {"tools": [find]}),
    ({"tools": [untyped]}, "Give its parameters JSON types", {"tools": [find]}),
    ({"files": "a.png b.pdf"}, "a list such as ['a.png', 'b.pdf']", {"files": ["a.png", "b.pdf"]}),
    (
        {"files": lambda case: 7},
        "files= takes a path, a URL or a file's bytes",
        {"files": lambda case: picture()},
    ),
    (
        {"workspace": lambda case: ["one", "two"]},
        "workspace= takes the path of one folder",
        {"workspace": "one"},
    ),
)
def test_changing_a_prompt(server, row):
    Path("a.png").write_bytes(picture())
    Path("b.pdf").write_bytes(pdf("Terms"))
    Path("one").mkdir()
    follow_by_changing(with_prompt, *row)


@pytest.mark.parametrize("part", ["user", "system"])
def test_reading_a_prompt_from_its_file(server, part):
    Path("prompt.txt").write_text("Say {{input}}")
    with pytest.raises(ce.EvalError, match="To send what is in it") as raised:
        with_prompt(**{part: "prompt.txt"})
    code = re.search(r"write (.*)\.$", str(raised.value))[1]
    code = code if part == "system" else f"user={code}"
    assert eval(f"with_prompt({code})", {"with_prompt": with_prompt, "pathlib": pathlib}).df["passed"].all()
    assert "Say Hi" in json.dumps(server.bodies[-1])


def test_loading_a_prompt_that_holds_code(server):
    original = ce.Prompt("{{input}}", tools=[find])
    save_prompt(original, "prompt.json")
    follow(
        lambda: ce.load_prompt("prompt.json"),
        "as in load_prompt(path, original)",
        lambda: run(ce.load_prompt("prompt.json", original)),
    )


def judge(request):
    return GOOD_MARKS


@table(
    (
        {"scorers": ce.scorers.equals},
        "must be called first, as in scorers.equals('{{label}}')",
        {"scorers": ce.scorers.equals("{{label}}")},
    ),
    (
        {"scorers": ce.scorers.equals("label")},
        "For the column, write equals('{{label}}')",
        {"scorers": ce.scorers.equals("{{label}}")},
    ),
    (
        {"scorers": ce.scorers.judge("Good.", model=judge, question="{{asked}}"), "text": "Hi"},
        'Name the columns as in question="{{text}}"',
        {"scorers": ce.scorers.judge("Good.", model=judge, question="{{text}}"), "text": "Hi"},
        {"scorers": ce.scorers.judge("Good.", model=judge, question=None)},
    ),
    (
        {"scorers": ce.scorers.tool_calls("{{calls}}"), "calls": ""},
        "or write [] if no tool should be called",
        {"scorers": ce.scorers.tool_calls("{{calls}}"), "calls": "[]"},
    ),
    (
        {"scorers": ce.scorers.choice("{{right}}"), "input": "A, C", "right": "the first and third"},
        "as in C or A, C",
        {"scorers": ce.scorers.choice("{{right}}"), "input": "A, C", "right": "A, C"},
    ),
    (
        {"scorers": ce.scorers.number("{{right}}"), "input": "1250.5", "right": "1250 and 1/2, or 1251"},
        "Write it as in 1250.5",
        {"scorers": ce.scorers.number("{{right}}"), "input": "1250.5", "right": "1250.5"},
    ),
)
def test_changing_a_scorer(server, row):
    follow_by_changing(lambda **options: run("{{input}}", **options), *row)


def test_using_a_column_in_the_prompt():
    follow(
        lambda: echo_job(2, echo, prompts="Repeat it.").run(),
        "Put one in double braces, as in {{",
        lambda: echo_job(2, echo, prompts="{{input}}").run(),
    )


def test_looking_for_several_phrases():
    follow(
        lambda: ce.scorers.contains(["red", "blue"]),
        'use keywords: "a; b" needs both, "a|b" either',
        lambda: (
            ce.scorers.keywords("red; blue")("red and blue").passed
            and not ce.scorers.keywords("red; blue")("red").passed
        ),
        lambda: ce.scorers.keywords("red|blue")("red").passed,
    )


def test_giving_a_judge_room(server):
    server.reply = lambda body: (
        Answer("{", stop_reason="max_tokens") if body["max_tokens"] < 9 else GOOD_MARKS
    )

    def judged(max_tokens):
        return echo_job(
            1, echo, scorers=ce.scorers.judge("Good.", model=ce.Model(HAIKU, max_tokens=max_tokens))
        ).run()

    follow(lambda: judged(5), "The judge was cut off. Raise its max_tokens", lambda: judged(500))


def test_running_again_for_a_scorer_that_reads_the_tools(server):
    def has_a_shop(output, case, trace):
        return trace.tools.find(7) == "shipped"

    prompt = ce.Prompt("{{input}}", tools=lambda case: Shop())
    saved = ce.load_results(run(prompt).save("run.jsonl"))
    follow(
        lambda: saved.rescore(has_a_shop),
        "Run the experiment again with this scorer",
        lambda: run(prompt, has_a_shop),
    )
    assert len(server.bodies) == 1


def test_counting_the_tools_that_are_expected(server):
    server.reply = by_turn(Answer(tools=[("find", {"number": 7})]), "Shipped.")

    def scored(only):
        return run(
            ce.Prompt("{{input}}", tools=[find]),
            ce.scorers.tool_calls("{{calls}}", only=only),
            calls=["find"],
        )

    follow(lambda: scored(["search"]), "They are to: find", lambda: scored(["find"]))


def test_giving_the_judge_the_file_in_its_context(server):
    server.reply = lambda body: json.dumps({"claims": [{"claim": "Hi", "evidence": "Hi", "supported": True}]})
    Path("suite").mkdir()
    Path("suite/terms.pdf").write_bytes(pdf("Hi"))

    def judge_gets_it(path="terms.pdf", **files):
        Path("suite/cases.csv").write_text(f"input,path\nHi,{path}", encoding="utf-8")
        scorer = ce.scorers.faithfulness(context="{{path}}", model=HAIKU)
        results = ce.Experiment("suite/cases.csv", ce.Prompt("{{input}}", **files), HAIKU, scorer).run(
            cache=False
        )
        if error := results.df["error"].dropna().tolist():
            raise ce.EvalError(error[0])
        return "application/pdf" in json.dumps(server.bodies[-1])

    advice = 'as in Prompt(..., files="{{path}}"), or give its full path'
    follow_by_changing(
        judge_gets_it, {}, advice, {"files": "{{path}}"}, {"path": Path("suite/terms.pdf").absolute()}
    )
