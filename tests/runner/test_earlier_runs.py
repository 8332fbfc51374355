"""Looks are counted, and cases that a prompt was tuned on cannot ship it."""

import itertools

import anthropic
import pytest

import claude_evals as ce
from tests.support.verdicts import printed


async def model(request):
    """Fail every fifth ticket, unless the prompt has a patch for those below some number, or is "good"."""
    number = request.case["number"]
    instruction = request.text.split(":")[0]
    is_patched = instruction.startswith("patch") and number < int(instruction.split()[1])
    return "right" if number % 5 or is_patched or instruction == "good" else "wrong"


def run(numbers, *instructions, columns=None, topic="Ticket", **options):
    cases = [{"id": f"c{n}", "text": f"{topic} {n}", "number": n, **(columns or {})} for n in numbers]
    prompts = {instruction: instruction + ": {{text}}" for instruction in instructions}
    return ce.Experiment(cases, prompts, model, ce.scorers.equals("right")).run(**options)


def a_day_of_edits():
    for instruction in ("base", "patch 50", "patch 100"):
        run(range(200), instruction)


@pytest.mark.slow
def test_only_a_grown_set_of_cases_is_another_look():
    sizes = [10, 29, 50, 50, 100, 150, 100, 150]
    assert [run(range(size), "base", "good").info["looks"] for size in sizes] == [1, 1, 1, 1, 2, 3, 2, 3]
    assert run(range(500, 700), "base", "good").info["looks"] == 1
    assert run(range(200), "base", "good", topic="Another project's case").info["looks"] == 1
    assert run(range(200), "base", "good", cache=False).info["looks"] == 1


@pytest.mark.slow
def test_a_rerun_is_the_same_look_even_after_a_smaller_run():
    assert [run(range(size), "base", "good").info["looks"] for size in (200, 100, 200)] == [1, 1, 1]


def test_a_later_look_is_stricter_wherever_the_run_is_opened(monkeypatch):
    first = run(range(100), "base", "patch 30", cache=False)
    run(range(50), "base", "patch 30")
    second = run(range(100), "base", "patch 30")
    monkeypatch.setenv("CLAUDE_EVALS_CACHE", "elsewhere")
    loaded = ce.load_results(second.save("run.jsonl"))

    assert first.compare("base", "patch 30").verdict == "better"
    for results in (second, loaded):
        found = results.compare("base", "patch 30")
        assert (found.verdict, found.looks) == ("undecided", 2) and "1 earlier look" in found.reason
        assert (
            results.compare()["verdict"].tolist()
            == results.compare("base")["verdict"].tolist()
            == ["undecided"]
        )
        assert results.recommend().low < first.recommend().low


def test_a_new_rival_starts_again_from_the_first_look():
    run(range(50), "base", "good")
    assert run(range(100), "base", "patch 30").compare("base", "patch 30").looks == 1


def test_looks_are_counted_against_a_baseline_that_was_run_once():
    baseline = run(range(100), "base")
    run(range(50), "good")
    with pytest.warns(UserWarning, match="not like for like"):
        assert run(range(80), "good").compare(baseline).looks == 2


def test_a_growing_log_is_looked_at_again():
    log = [{"input": f"Ticket {n}", "model": name, "reply": "right"} for n in range(120) for name in "ab"]
    scored = [ce.score_logs(log[:size], ce.scorers.equals("right")) for size in (80, 160, 160, 240)]
    assert [results.compare("a", "b").looks for results in scored] == [1, 2, 2, 3]


def test_cases_that_a_prompt_was_tuned_on_cannot_ship_it():
    a_day_of_edits()
    results = run(range(200), "base", "patch 200", columns={"tier": "gold"})

    advice, comparison = results.recommend(), results.compare("base", "patch 200", margin=0.02)
    assert (advice.variant, advice.decision, advice.clear) == ("patch 200", "lean", False)
    assert "ahead on the cases that it was tuned on" in advice.reason and "3 earlier runs" in advice.reason
    assert f"That takes about {advice.cases_needed}" in advice.reason.points[-1]
    assert (comparison.verdict, comparison.within_margin) == ("undecided", None)
    assert results.compare()["verdict"].tolist() == ["undecided"]
    assert ce.load_results(results.save("run.jsonl")).recommend().reason == advice.reason


@pytest.mark.slow
def test_nor_can_they_between_runs_though_a_gate_still_passes():
    old = run(range(200), "base")
    a_day_of_edits()
    new = run(range(200), "patch 200")

    assert new.compare(old).verdict == old.compare(new).verdict == "undecided"
    assert "ahead on the cases that it was tuned on" in printed(new.compare(old))
    assert new.recommend().decision == "lean" and "Confirm it on new cases" in printed(new)
    assert ce.gate(new, old, margin=0.02)


@pytest.mark.slow
def test_a_tuned_prompt_that_loses_has_lost():
    a_day_of_edits()
    patched, broken = run(range(200), "patch 200"), run(range(200), "patch 0")
    assert broken.compare(patched).verdict == "worse"


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [range(400), range(200, 400)], ids=["added cases", "new cases alone"])
@pytest.mark.parametrize(
    ("prompt", "verdict", "decision"), [("good", "better", "ship"), ("patch 200", "undecided", "lean")]
)
def test_unseen_cases_confirm_a_real_gain_and_no_other(numbers, prompt, verdict, decision):
    a_day_of_edits()
    run(range(200), "base", prompt)
    results = run(numbers, "base", prompt)

    found = results.compare("base", prompt)
    assert (found.cases, found.looks, found.verdict) == (200, 1, verdict)
    assert results.recommend().decision == decision


@pytest.mark.slow
def test_prompts_that_were_declared_together_are_not_tuned():
    run(range(200), "base")
    for _ in range(2):
        results = run(range(200), "base", "patch 50", "patch 100", "good")
        assert "tuned" not in results.info and results.recommend().decision == "ship"


def test_the_cache_holds_no_text_of_a_note(tmp_path):
    run(range(40), "base", topic="Secret")
    assert not [path for path in (tmp_path / "cache").iterdir() if b"Secret" in path.read_bytes()]


INSTRUCTION = "Be brief."
TICKETS = [{"input": f"Ticket {n}", "number": n} for n in range(40)]


def instructed(text):
    return f"{INSTRUCTION} {text}"


def application(request):
    return instructed(request.text)


def edit_three_times(edit, prompt=None, model=application, **options):
    runs = []
    for instruction in ("Be brief.", "Be brief.", "Be kind.", "Be right."):
        edit(instruction)
        runs.append(ce.Experiment(TICKETS, prompt, model, ce.scorers.contains("right")).run(**options))
    return runs


def assert_last_is_tuned(runs):
    assert ["tuned" in results.info for results in runs] == [False, False, False, True]
    assert runs[-1].recommend().decision == "lean"
    assert runs[-1].compare(runs[0]).verdict == "undecided"


@pytest.mark.parametrize(
    "options",
    [{}, {"prompt": lambda case: instructed(case["input"]), "model": lambda request: request.text}],
    ids=["in an application", "in a prompt's function"],
)
def test_an_edit_to_the_text_that_a_function_reads_is_tuning(monkeypatch, options):
    assert_last_is_tuned(
        edit_three_times(lambda text: monkeypatch.setitem(globals(), "INSTRUCTION", text), **options)
    )


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:These runs are not like for like")
@pytest.mark.parametrize("options", [{}, {"until": "settled"}])
def test_an_edit_to_what_an_application_sends_is_tuning(server, tmp_path, options):
    client, path, clock = ce.track(anthropic.AsyncAnthropic()), tmp_path / "prompt.txt", itertools.count()
    server.reply = "Done"

    async def tracked(request):
        message = {"role": "user", "content": f"{path.read_text()} Time: {next(clock)}. {request.text}"}
        await client.messages.create(model="claude-haiku-4-5", max_tokens=5, messages=[message])
        return path.read_text()

    assert_last_is_tuned(edit_three_times(path.write_text, model=tracked, **options))


def test_a_counter_is_no_prompt():
    calls = 0

    def counting(request):
        nonlocal calls
        calls += 1
        return instructed(request.text)

    runs = edit_three_times(lambda text: None, model=counting)
    assert not any("tuned" in results.info for results in runs)
