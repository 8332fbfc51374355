"""Follow the advice of searches for a better prompt or rubric, and of failure modes."""

import json

import pytest

import claude_evals as ce
from tests.support.advice import error_says, follow, follow_by_changing, printed, table
from tests.support.jobs import HAIKU, echo, echo_job
from tests.support.judged import review_cases
from tests.support.projects import asserting, load
from tests.support.searches import START, made_up_cases
from tests.support.stand_in import Answer

pytestmark = pytest.mark.filterwarnings("ignore:Only .* are held out", "ignore:The budget cannot cover")


def model(request):
    return "right" if "Be careful" in request.system else "wrong"


def proposer(request):
    return f"```\n{START} Be careful.\n```"


def improve(prompt=None, models=model, cases=40, scorers=None, **options):
    prompt = prompt or ce.Prompt("{{text}}", system=START)
    scorers = ce.scorers.equals("{{reference}}") if scorers is None else scorers
    experiment = ce.Experiment(made_up_cases(cases, 0), prompt, models, scorers)
    return experiment.improve(
        **{"proposer": proposer, "budget": 5, "tune": "system", "cache": False, "held_out": 0.55} | options
    )


def finds_it(**options):
    return improve(**options).verdict == "better"


def by_function(case):
    return case["text"]


@table(
    ({"budget": None}, "such as budget=5", {"budget": 5}),
    ({"scorers": []}, "such as scorers.equals(", {}),
    (
        {"models": {"a": model, "b": model}},
        "Name one of",
        {"models": {"a": model, "b": model}, "variant": "a"},
    ),
    (
        {"prompt": by_function, "tune": None},
        "Prompt(function, system='...')",
        {"prompt": ce.Prompt(by_function, system=START)},
    ),
    ({"held_out": 0.3}, "or raise held_out. Nothing was spent", {"held_out": 0.55}),
    (
        {"proposer": None, "prompt": ce.Prompt("{{text}}", system=START, follow_up="Sure?")},
        "Name a proposer",
        {},
    ),
    ({"tune": "tools"}, "Leave tune out, or choose from", {"tune": "system"}),
    ({"held_out": 0.95}, "or lower held_out", {"held_out": 0.55}),
    ({"cases": 29}, "Add cases (generate_cases can write some). Nothing was spent", {"cases": 40}),
)
def test_setting_up_a_search(row):
    follow_by_changing(finds_it, *row)


def test_raising_a_proposers_max_tokens(server):
    server.reply = lambda body: Answer(proposer(body))
    follow(
        lambda: improve(proposer=ce.Model(HAIKU, max_tokens=2)),
        "Its reply was cut off. Raise its max_tokens",
        lambda: finds_it(proposer=ce.Model(HAIKU, max_tokens=500)),
    )


def test_adding_harder_cases():
    def search(cases):
        def answer(request):
            return model(request) if request.case["hard"] else "right"

        prompt = ce.Prompt("{{text}}", system=START)
        experiment = ce.Experiment(cases, prompt, answer, ce.scorers.equals("{{reference}}"))
        return experiment.improve(proposer=proposer, budget=5, tune="system", held_out=0.55, cache=False)

    cases = [case | {"hard": number >= 40} for number, case in enumerate(made_up_cases(70, 0))]
    follow(lambda: search(cases[:40]), "Add harder cases", lambda: search(cases).verdict == "better")


def test_improving_a_promptfoo_prompt_in_an_experiment():
    project = load(tests=asserting({"type": "equals", "value": "right"}))
    follow(lambda: project.improve(proposer=proposer, budget=5), "in an Experiment, as a Prompt", finds_it)


def test_reading_the_cases_that_moved():
    better = improve()
    moved = better.comparison.cases
    assert f"pass .fixed or .broken ({moved} in all) to .results.show()" in printed(better)
    assert f"{moved} cases" in repr(better.results.show(better.fixed))


def marker(request):
    mark = 0 if "no refund" in request.system and "A refund" in request.text else 10
    return json.dumps({"comment": "Seen.", "quality": mark})


def rubric_writer(request):
    return "```\nIt is polite, and promises no refund.\n```"


@pytest.mark.slow
def test_improving_a_judge():
    judge = ce.scorers.judge("It is polite.", model=marker)
    cases = [{"id": f"q{n}", "input": f"Order {n}: {'A refund' if n % 2 else 'Sorry'}"} for n in range(60)]
    results = ce.Experiment(cases, None, echo, {"polite": judge, "second": judge}).run()
    labels = {case["id"]: "Sorry" in case["input"] for case in cases}
    saved = ce.load_results(results.save("run.jsonl"))
    search = {"proposer": rubric_writer, "budget": 5}
    with error_says("as in calibrate(labels, scorer=...)"):
        saved.calibrate(labels).improve(**search)
    for some, advice in [
        ({"q0": True, "q2": True}, "Label more with results.review()"),
        ({"q0": True, "q1": False}, "Label more cases with results.review()"),
    ]:
        with error_says(advice):
            results.calibrate(some, scorer="polite").improve(**search)
    calibration = saved.calibrate(labels, scorer="polite")
    with error_says("as in proposer="):
        calibration.improve(proposer=None, budget=5)
    with error_says("Pass it, as in improve(judge=scorers.judge(...), ...)"):
        calibration.improve(**search)
    better = calibration.improve(judge=judge, **search)
    assert "pass .scorer to results.rescore()" in printed(better)
    assert results.rescore(better.scorer).df["passed"].tolist() == list(labels.values())


@pytest.mark.slow
def test_checking_a_judge_that_was_tuned_on_skewed_labels():
    def flagging(request):
        is_flagged = "A refund" in request.text if "no refund" in request.system else "Order" in request.text
        return json.dumps({"comment": "Seen.", "quality": 0 if is_flagged else 10})

    replies = ["Order {}: A refund, bad", "Order {}: Sorry, good", "Hello {}, good"]
    cases = [{"id": f"q{n}", "input": replies[n % 3].format(n)} for n in range(75)]
    results = ce.Experiment(cases, None, echo, ce.scorers.judge("It is polite.", model=flagging)).run()
    flagged = {case["id"]: "good" in case["input"] for case in cases if "Order" in case["input"]}
    better = results.calibrate(flagged).improve(proposer=rubric_writer, budget=5)
    assert "Check the new judge on labels from results.review()" in printed(better)
    rescored = results.rescore(better.scorer)
    labels = review_cases(rescored, 12)
    assert rescored.calibrate(labels).disagreements.empty
    assert not results.calibrate(labels).disagreements.empty


def sorter(request):
    if "modes" in request.schema["properties"]:
        return json.dumps({"modes": [{"description": "It gives up.", "name": "gives up"}]})
    return json.dumps({"comment": "Seen.", "mode": request.schema["properties"]["mode"]["enum"][0]})


def test_reading_and_recounting_failure_modes():
    results = echo_job(4, lambda request: "No idea").run()
    with error_says("Select from results.failure_modes(...).results"):
        results.where(failure_mode="gives up")
    found = results.failure_modes(model=sorter)
    assert (
        ".results.where(failure_mode=name).show(). To count again, edit .modes and pass it as modes="
        in printed(found)
    )
    assert "4 cases" in repr(found.results.where(failure_mode="gives up").show())
    found.modes["shrugs"] = found.modes.pop("gives up")
    assert results.failure_modes(model=sorter, modes=found.modes).df["count"]["shrugs"] == 4


def test_naming_a_failure_mode():
    results = echo_job(2, lambda request: "No idea").run()
    follow_by_changing(
        lambda **modes: results.failure_modes(model=sorter, modes=modes),
        {"other": "Anything."},
        'Name at least one mode besides "other"',
        {"other": "Anything.", "shrugs": "It gives up."},
    )


@pytest.mark.slow
def test_tuning_examples_where_there_is_no_text_to_rewrite():
    def follows_examples(request):
        return "right" if len(request.messages) > 1 else "wrong"

    def search(**options):
        cases = [case | {"label": "right"} for case in made_up_cases(40, 0)]
        experiment = ce.Experiment(cases, by_function, follows_examples, ce.scorers.equals("{{label}}"))
        return experiment.improve(budget=5, held_out=0.55, cache=False, **options).verdict == "better"

    follow_by_changing(
        search, {"proposer": proposer}, "With tune='examples'", {"proposer": proposer, "tune": "examples"}
    )


def test_telling_near_copies_apart():
    def search(**options):
        filler = "Please read the whole of this long standard notice before you answer the customer. " * 3
        cases = [
            case | {"word": case["text"][:6], "text": filler + case["text"][:6]}
            for case in made_up_cases(40, 0)
        ]
        prompt = ce.Prompt("{{text}}", system=START)
        experiment = ce.Experiment(cases, prompt, model, ce.scorers.equals("{{reference}}"))
        return (
            experiment.improve(proposer=proposer, budget=5, tune="system", held_out=0.6, **options).verdict
            == "better"
        )

    follow_by_changing(
        search, {}, "near=1 joins only exact ones, and text= names the column", {"near": 1}, {"text": "word"}
    )
