"""`Experiment.improve`: what it claims, what the proposer may see, and what it spends."""

import _thread
import asyncio
import json
import re
import signal
from itertools import count
from random import Random

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.display.progress import Progress
from claude_evals.improve.proposer import fenced
from tests.support import searches
from tests.support.searches import RULES, START, made_up_cases
from tests.support.stand_in import Answer, Failure, StandIn, tool_results, turn, user_text

pytestmark = pytest.mark.filterwarnings("ignore:Only .* are held out")

TEMPLATE = "Answer this question for us: {{text}}"
BETTER = "Think first, and answer this question: {{text}}"
HAIKU, SONNET = ce.Model("claude-haiku-4-5", max_tokens=20), "claude-sonnet-5-6"
CASES = made_up_cases(100, 0)


def answer(text):
    """Right on about half the cases, or on all of them after "Think"."""
    return "right" if "Think" in text or text[-1] < "m" else "wrong"


async def model(request):
    return answer(f"{request.system} {request.text}")


def experiment(prompt=TEMPLATE, model=model, cases=CASES, scorers=None, **options):
    return ce.Experiment(cases, prompt, model, scorers or ce.scorers.equals("{{reference}}"), **options)


def proposing(*texts):
    """A proposer that gives these texts in turn, and keeps its requests in `.asked`."""

    async def proposer(request):
        proposer.asked.append(request.text)
        return f"Try this.\n{fenced(texts[(len(proposer.asked) - 1) % len(texts)])}"

    proposer.asked = []
    return proposer


def improve(experiment, proposer=..., **options):
    usual = {"budget": 0, "tries": 4, "tune": "template", "progress": False}
    return experiment.improve(proposer=proposing(BETTER) if proposer is ... else proposer, **usual | options)


def said(found):
    return " ".join(repr(found).split())


@pytest.fixture(scope="module")
def better():
    return improve(experiment(), cache=False)


# The claim


@pytest.mark.slow
def test_equally_good_prompts_give_no_claim_where_plain_gepa_makes_one():
    runs = [searches.improved(seed, 120, tries=8) for seed in range(4)]
    assert any(run.candidate for run in runs)
    assert all(run.prompt is run.original and said(run).startswith("Keep your prompt.") for run in runs)
    assert sum(searches.plain_gepa(seed, 120)[1] > 0 for seed in range(20)) >= 5


@pytest.mark.slow
def test_hidden_rules_are_found_and_confirmed():
    found = searches.improved(2, 400, RULES)
    assert searches.rules_in(found.prompt.system) == 3
    assert 0 < found.comparison.low < found.comparison.difference
    assert found.tried["parent"].max() > 0 and found.original.system == START


def test_the_result_shows_the_change_and_its_evidence(better):
    assert (better.verdict, better.prompt.user) == ("better", BETTER)
    assert better.diff == f"- [user] {TEMPLATE}\n+ [user] {BETTER}"
    held = better.results.df.query("variant == 'original'")
    assert (
        set(better.fixed["text"]) == set(held.loc[held["output"] == "wrong", "text"]) and better.broken.empty
    )
    assert better.comparison.difference == pytest.approx(len(better.fixed) / len(held))
    assert said(better).startswith("Use the new prompt.") and "95% interval" in said(better)
    assert "Think first" in better._repr_html_() and f"({len(better.fixed)} in all)" in said(better)
    ax = better.plot()
    assert [label.get_text() for label in ax.get_xticklabels()][-1] == "held out"


@pytest.mark.slow
def test_a_prompt_that_only_fits_the_tuning_cases_is_not_shipped():
    seen = set()

    async def overfitted(request):
        if "Think" not in request.text:
            return answer(request.text)
        return "right" if request.case["id"] in seen else "wrong"

    seen.update(set(map(str, range(100))) - set(improve(experiment()).results.df["case_id"]))
    found = improve(experiment(model=overfitted))
    assert (found.verdict, found.prompt, found.tried["score"].max()) == ("worse", found.original, 1)
    assert found.candidate.user == BETTER and len(found.broken) and "Keep your prompt" in said(found)


@pytest.mark.slow
def test_errors_on_held_out_cases_do_not_make_a_gain():
    held = improve(experiment(cases=made_up_cases(200, 0))).results.df.query("variant == 'original'")
    easy = set(held.loc[held["output"] == "right", "case_id"])

    async def brittle(request):
        if "Think" in request.text and request.case["id"] in easy:
            raise ValueError("too long")
        return answer(request.text)

    found = improve(experiment(model=brittle, cases=made_up_cases(200, 0)))
    assert found.comparison.low > 0 and found.prompt is found.original
    assert "ended in errors, which could overturn" in said(found)


def test_without_a_better_proposal_the_held_out_cases_stay_unused():
    asked = set()

    async def watched(request):
        asked.add(request.case["id"])
        return answer(request.text)

    found = improve(experiment(model=watched), proposing("Just answer this question: {{text}}"))
    unused = int(re.search(r"The (\d+) held-out cases were not used", said(found))[1])
    assert len(asked) == 100 - unused and found.results is None and found.fixed.empty
    assert found.plot().get_title("left") and found.prompt is found.original


def test_a_perfect_prompt_costs_no_proposal():
    found = improve(experiment(BETTER), proposer := proposing(TEMPLATE))
    assert not proposer.asked and "passes every tuning case" in said(found)


def test_a_named_scorer_is_the_aim():
    scorers = {"long": lambda output, case: len(output) / 100}
    wordy = experiment(model=lambda request: request.text, scorers=scorers)
    found = improve(wordy, scorer="long")
    assert found.verdict == "better"
    assert found.comparison.difference == pytest.approx((len(BETTER) - len(TEMPLATE)) / 100)
    assert found.plot().get_ylabel() == "long"


# What the search sees


@pytest.mark.parametrize("seed", range(3))
def test_no_held_out_text_reaches_the_search_or_the_proposer(seed):
    """Each text has a near copy, some with another label, and replies quote other cases as a retriever's would."""
    firsts = made_up_cases(90, seed)
    copies = [
        {
            "id": f"copy {c['id']}",
            "text": f"{c['text'].title()}s!",
            "reference": ("right", "wrong")[n % 9 == 0],
        }
        for n, c in enumerate(firsts)
    ]
    requests = []

    async def quoting(request):
        requests.append((request.case["id"], json.dumps(request.messages).lower()))
        random = Random(request.case["id"])
        return "right" if "Think" in request.text else random.choice(["right", random.choice(firsts)["text"]])

    proposer = proposing("Do answer this question: {{text}}", BETTER)
    tested = experiment(model=quoting, cases=firsts + copies)
    found = improve(tested, proposer, tune=None, tries=8, seed=seed, examples=copies)
    held = found.results.df.drop_duplicates("case_id")
    start = next(at for at, (name, _) in enumerate(requests) if name in set(held["case_id"]))
    assert len(requests) - start == 2 * len(held)  # they come last, once for each prompt
    searched, shown = " ".join(text for _, text in requests[:start]), " ".join(proposer.asked).lower()
    held_texts = {text.lower()[:40] for text in held["text"]}
    assert not [text for text in held_texts if text in searched or text in shown]
    assert sum(case["text"] in shown for case in firsts) > 5 and "examples" in set(found.tried["part"])
    assert len(held_texts) == len(held) / 2 == held["related_to"].nunique()


def test_a_cluster_stays_on_one_side():
    cases = [case | {"customer": number // 2} for number, case in enumerate(made_up_cases(200, 0))]
    held = improve(experiment(cases=cases), cluster="customer").results.df.drop_duplicates("case_id")
    assert set(held["customer"].value_counts()) == {2}


def test_a_case_that_the_prompt_quotes_is_not_held_out(better):
    quoted = better.results.df["text"].iloc[0]
    found = improve(experiment(ce.Prompt(TEMPLATE, system=f"For example: {quoted}")))
    assert set(better.results.df["text"]) - set(found.results.df["text"]) == {quoted}


def test_the_proposer_reads_the_scorers_reasons():
    def picky(output, case):
        return ce.Score(output == "right", reason=f"Needs thought about {case['text'][:6]}.")

    improve(experiment(scorers=picky), proposer := proposing(BETTER))
    assert all(TEMPLATE in text and "Needs thought about" in text for text in proposer.asked)
    assert len(set(proposer.asked)) == len(proposer.asked) == 4


# Guards


def test_a_rejected_proposal_is_never_scored(better):
    tuning = next(case for case in CASES if case["id"] not in set(better.results.df["case_id"]))
    bad = {
        "Think. No variable.": "It loses {{text}}.",
        "Think. {{text}} is {{reference}}": "It adds {{reference}}.",
        f"Think. {tuning['text'].upper()} is right. {{{{text}}}}": f"It copies the text of case {tuning['id']}.",
        "Think. {{text}}" + " very" * 50: "It has 265 characters, and max_length is 200.",
    }

    async def strict(request):
        assert "Think" not in request.text
        return answer(request.text)

    found = improve(experiment(model=strict), proposing(*bad), max_length=200)
    assert found.tried.iloc[1:].set_index("text")["reason"].to_dict() == bad
    assert set(found.tried["outcome"]) == {"original", "rejected"}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("I would rather chat.", "no prompt in a code fence: 'I would rather chat.'"),
        (Failure(400, "no such thing"), "no such thing"),
        (Failure(401, "bad key"), "key"),
        (Answer("```\nThink", stop_reason="max_tokens"), "cut off"),
        (Answer("No.", stop_reason="refusal"), "refused"),
    ],
)
def test_a_proposer_that_keeps_failing_stops_the_search(server, reply, message):
    server.reply = reply
    with pytest.raises(ce.EvalError, match=message):
        improve(experiment(), SONNET, budget=5, tries=24)
    assert len(server.bodies) <= 4


def test_what_was_found_before_the_proposer_broke_is_still_tested():
    calls = count()

    async def proposer(request):
        if next(calls):
            raise ConnectionError("gone")
        return fenced(BETTER)

    async def nearly(request):
        return "wrong" if request.case["id"].endswith("7") else answer(request.text)

    with pytest.warns(UserWarning, match="failed . times in a row.*gone"):
        found = improve(experiment(model=nearly), proposer, tries=24)
    assert found.prompt.user == BETTER


def never(request):
    pytest.fail("A model was asked.")


@pytest.mark.parametrize(
    ("setup", "options", "message"),
    [
        ({"cases": CASES[:30]}, {}, "30 cases are too few to show a gain.*Nothing was spent"),
        ({"cases": [c | {"text": "Same"} for c in CASES]}, {}, r"\(1 distinct\).*near=1"),
        (
            {"prompt": lambda case: case["text"]},
            {"tune": None},
            "made by a function.*system=.*tune='examples'",
        ),
        ({"prompt": {"a": TEMPLATE, "b": BETTER}}, {}, "one variant. Name one of"),
        ({}, {"variant": "other"}, "variant"),
        ({"prompt": ce.Prompt(str, system="Be brief.")}, {}, "'template' cannot be tuned here.*system"),
        ({"scorers": ce.scorers.report_only(ce.scorers.equals("a"))}, {}, "scorer that decides"),
        ({"prompt": ce.Prompt(TEMPLATE, follow_up=["Sure?"])}, {"proposer": None}, "Without a proposer"),
        ({}, {"scorer": "nope"}, "scorer"),
        ({}, {"budget": None}, "needs a budget"),
        ({}, {"budget": -1}, "budget is a number"),
        ({}, {"tries": 0}, "tries is a whole number"),
        ({}, {"held_out": 30}, "held_out is a share"),
        ({}, {"near": 2}, "near is a similarity"),
        ({}, {"cluster": "customer"}, "customer"),
        ({}, {"examples": CASES}, "examples would not be used"),
        ({}, {"examples": [{"text": "no label here"}], "tune": None}, "reference"),
        ({}, {"proposer": SONNET}, "ANTHROPIC_API_KEY"),
        ({"prompt": "Answer this one for us: {{txet}}"}, {}, "txet"),
    ],
)
def test_a_mistake_is_refused_before_any_call(setup, options, message):
    with pytest.raises(ce.EvalError, match=message):
        improve(experiment(model=never, **setup), **{"proposer": never} | options)


def test_few_cases_get_a_warning_of_what_they_can_show():
    with pytest.warns(
        UserWarning, match=r"Only \d+ of 100 cases are held out, so a gain of under about \d+ points"
    ):
        improve(experiment())


def test_a_prompt_that_cannot_run_is_an_error():
    with pytest.raises(ce.EvalError, match=r"each of its first cases.*ZeroDivisionError"):
        improve(experiment(model=lambda request: 1 / 0))


# Kinds of prompt


def imitator(request):
    """It knows a label only once it has seen an example of it."""
    shown = [message["content"] for message in request.messages if message["role"] == "assistant"]
    return next((text for text in shown if request.case["label"] in text), "<category>?</category>")


@pytest.mark.slow
def test_examples_need_no_proposer_and_are_saved_with_a_function(tmp_path):
    tickets = ce.datasets.tickets()
    original = ce.prompts.simple_classify(tickets.categories)
    scorer, transform = ce.scorers.equals("{{label}}"), ce.extract_tag("category")
    tested = experiment(original, imitator, tickets.test, scorer, transform=transform)
    found = tested.improve(proposer=None, budget=0, tries=2, examples=tickets.train, progress=False)
    assert found.comparison.mean_b == 1 and found.diff.count("+ [assistant] <category>") == 10
    path, case = found.save(tmp_path / "prompt.json"), {"text": "Hello <b>"}
    assert ce.load_prompt(path, original).render(case) == found.prompt.render(case)
    with pytest.raises(ce.EvalError, match=r"cannot hold the code.*original"):
        ce.load_prompt(path)


def test_a_prompt_gets_no_credit_for_the_cases_that_it_shows():
    async def copier(request):
        return "right" if json.dumps(request.messages).count(request.case["text"]) > 1 else "wrong"

    found = improve(experiment(model=copier), tune="examples")
    assert found.candidate is None and set(found.tried["outcome"]) == {"original", "dropped"}


@pytest.mark.parametrize(
    "prompt",
    [
        "{{text}}",
        TEMPLATE,
        lambda case: case["text"],
        ce.Prompt("{{text}}", system="Be brief.", stop=".", prefill="So"),
        ce.Prompt(lambda case: case["text"], system="Be brief."),
        ce.Prompt("{{text}}", system=lambda case: "Be brief."),
        [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{text}}"}],
    ],
)
def test_a_system_prompt_is_rewritten_and_saved(prompt, tmp_path):
    tested = experiment({"mine": prompt})
    found = improve(tested, proposing("Think."), tune="system")
    before, after = (each.render(CASES[0]) for each in (found.original, found.prompt))
    assert after.system == "Think." and "+ [system] Think." in found.diff
    assert (after.messages, after.stop, after.prefill) == (before.messages, before.stop, before.prefill)
    assert ce.load_prompt(found.save(tmp_path / "prompt.json"), found.original).render(CASES[0]) == after
    assert tested.prompts == {"mine": found.original} and len(tested.cases) == 100


@pytest.mark.slow
def test_an_agents_prompt_keeps_its_tools(tmp_path):
    def look_up(text: str):
        """Find the answer."""
        return "right"

    def agent(body):
        if "Think" in json.dumps(body) and not turn(body):
            return Answer(tools=[("look_up", {"text": "it"})])
        return next(iter(tool_results(body)), "wrong")

    with StandIn(reply=agent) as server:
        claude = ce.Model("claude-haiku-4-5", base_url=server.url, api_key=server.key)
        tested = experiment(ce.Prompt(TEMPLATE, tools=[look_up]), claude, CASES[:50])
        found = improve(tested, budget=1, tune=None, held_out=0.5, tries=1)
    assert found.verdict == "better" and found.spent == pytest.approx(server.spent)
    assert ce.load_prompt(found.save(tmp_path / "prompt.json"), found.original).tools == [look_up]


def test_a_saved_prompt_is_used_again(better, tmp_path):
    loaded = ce.load_prompt(better.save(tmp_path / "prompt.json"))
    assert experiment(loaded).run(progress=False).df["passed"].all()
    (tmp_path / "other.json").write_text('{"cases": []}')
    with pytest.raises(ce.EvalError, match="not a saved prompt"):
        ce.load_prompt(tmp_path / "other.json")


def test_one_variant_of_several_is_improved():
    tested = experiment({"a": TEMPLATE, "b": "{{text}}"}, {"m": model, "n": never}, repeats=2)
    found = improve(tested, variant="a | m")
    assert found.verdict == "better" and set(found.results.df["repeat"]) == {0, 1}


# Money


def claude(body):
    """Answers, judges and proposes."""
    text = user_text(body)
    if "# Your task" in text:
        return fenced(f"Think{' well' * Random(text).randint(1, 30)}: {{{{text}}}}")
    if body["model"] != "claude-haiku-4-5":
        return json.dumps({"comment": "It is so.", "right": int("wrong" not in text)})
    return "wrong" if text[-2] == "a" else answer(text)


@pytest.mark.slow
@pytest.mark.parametrize("budget", [0.0005, 0.004, 0.03, 0.04])
def test_the_budget_is_never_passed_and_the_test_is_always_paid_for(server, budget):
    server.reply, proposer = claude, ce.Model("claude-haiku-4-5", max_tokens=300)
    try:
        found = improve(experiment(model=HAIKU), proposer, budget=budget, tries=200)
    except ce.EvalError as error:
        assert budget < 0.01 and "budget" in str(error) and len(server.bodies) <= 10
    else:
        assert found.spent == pytest.approx(server.spent) and "its share of the budget" in said(found)
        assert set(found.results.df["status"]) == {"ok"}
        assert found.results.info["spent"] == pytest.approx(found.results.df["cost"].sum())
        costs = found.results.df.groupby("variant")["cost"].mean()
        assert list(found.comparison.usage.loc["cost", ["a", "b"]]) == pytest.approx(
            list(costs[["original", "new"]])
        )
    assert server.spent <= budget


@pytest.mark.slow
def test_a_prompt_with_far_dearer_replies_cannot_take_the_tests_money(server):
    def reply(body):
        wordy = body["model"] == "claude-haiku-4-5" and "Think" in user_text(body)
        return Answer(claude(body), usage={"output_tokens": 200} if wordy else None)

    server.reply, model = reply, ce.Model("claude-haiku-4-5", max_tokens=200)
    for budget in (0.05, 0.17):
        server.spent = 0
        found = improve(experiment(model=model), proposing(BETTER), budget=budget, cache=False)
        assert server.spent <= budget and (not found.results or set(found.results.df["status"]) == {"ok"})
    assert found.verdict == "better"


@pytest.mark.slow
def test_judges_share_the_budget_and_a_second_run_is_free(server):
    server.reply = claude
    judge = ce.scorers.judge(
        {"right": "It is right."},
        question="{{text}}",
        scale=1,
        model=ce.Model("claude-sonnet-4-6", max_tokens=60),
    )
    tested = experiment(model=HAIKU, cases=CASES[:80], scorers=judge)
    first = improve(tested, SONNET, budget=0.5, tries=100)
    assert first.verdict == "better" and first.spent == pytest.approx(server.spent) and server.spent <= 0.5
    assert len({body["model"] for body in server.bodies}) == 3
    sent, again = len(server.bodies), improve(tested, SONNET, budget=0.5, tries=100)
    assert (len(server.bodies), again.spent, again.prompt.user) == (sent, 0, first.prompt.user)
    pd.testing.assert_frame_equal(again.tried, first.tried)


def test_the_proposals_of_a_round_go_out_together():
    together = asyncio.Barrier(4)

    async def proposer(request):
        await asyncio.wait_for(together.wait(), 10)
        return fenced(BETTER)

    assert improve(experiment(), proposer).verdict == "better"


@pytest.mark.slow
@pytest.mark.parametrize("moment", [40, 85])
def test_an_interrupted_search_goes_on_from_the_cache(server, moment):
    calls = count()

    def interrupting(body):
        if next(calls) == moment:
            _thread.interrupt_main()
        return claude(body)

    server.reply = interrupting
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.warns(UserWarning, match="interrupted"):
            cut = improve(experiment(model=HAIKU), SONNET, budget=5, concurrency=1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert cut.prompt is cut.original and "Run it again" in said(cut)
    assert improve(experiment(model=HAIKU), SONNET, budget=5).verdict == "better"
    assert len(server.bodies) - len(set(map(json.dumps, server.bodies))) <= 1


def test_an_outage_is_an_error_and_no_verdict(server):
    calls = count()
    server.reply = lambda body: claude(body) if next(calls) < 80 else Failure(402, "no credit")
    with pytest.raises(ce.EvalError, match="no credit"):
        improve(experiment(model=HAIKU), proposing(BETTER), budget=5)


def test_progress_names_each_stage(monkeypatch):
    lines, finish = [], Progress.finish

    def watched(progress, *arguments, **named):
        finish(progress, *arguments, **named)
        lines.append(progress.line())

    monkeypatch.setattr(Progress, "finish", watched)
    improve(experiment())
    stages = list(dict.fromkeys(re.sub(r"[\d.]+", "N", line.partition(":")[0]) for line in lines))
    assert stages[1:] == [
        "Scoring your prompt",
        "Proposal N of N, best so far N% from N%",
        "Testing the best on the held-out cases",
    ]
    assert re.search(r": (\d+) of \1 rows", lines[-1])


@pytest.mark.slow
def test_searching_again_on_the_same_held_out_cases_is_a_further_look():
    found = [improve(experiment(), proposing(f"{word}! {BETTER}"), tries=1) for word in ("Go", "Now", "Go")]
    first, second, resumed = (each.comparison for each in found)
    assert (first.looks, second.looks, resumed.looks) == (1, 2, 1)
    assert second.difference == first.difference and second.low < first.low
    assert "1 earlier look" in said(found[1])
