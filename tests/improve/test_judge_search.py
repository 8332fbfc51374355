"""A scripted proposer finds a fault that was planted in a judge's rubric."""

import json
import pickle
import re

import pytest

import claude_evals as ce
from tests.support.stand_in.wire import user_text

pytestmark = pytest.mark.filterwarnings("ignore:Only .* are held out", "ignore:The budget cannot cover")
FIXED = "It is polite about {{input}}, and promises no refund."
RUBRIC = "It is polite about {{input}}."


def marks(system, text, keys):
    """The judge minds a refund only if its rubric says to."""
    mark = 0 if "no refund" in system and "A refund" in text else 10
    return json.dumps({"comment": "Seen."} | dict.fromkeys(keys, mark))


def marker(request):
    return marks(request.system, request.text, list(request.schema["properties"])[1:])


def proposing(text, seen=None):
    def proposer(request):
        if seen is not None:
            seen.append(request.text)
        return f"```\n{text if 'We never pay back' in request.text else RUBRIC}\n```"

    return proposer


def labelled(judge, size=60):
    cases = [{"id": f"q{n}", "input": f"order {n} {{{{x}}}}", "bad": n % 2} for n in range(size)]

    def bot(request):
        return "A refund!" if request.case["bad"] else "Sorry."

    results = ce.Experiment(cases, "{{input}}", models=bot, scorers=judge).run(progress=False)
    labels = [
        {"case_id": case["id"], "acceptable": not case["bad"], "note": "We never pay back" * case["bad"]}
        for case in cases
    ]
    return results, labels


def test_a_planted_fault_is_found_and_tested_on_unseen_labels():
    judge = ce.scorers.judge(RUBRIC, model=marker, votes=3)
    results, labels = labelled(judge)
    seen = []
    calibration = results.calibrate(labels)
    found = calibration.improve(proposer=proposing(FIXED, seen), budget=0, tries=2)
    assert isinstance(calibration, ce.Calibration) and isinstance(found, ce.Improvement)
    assert found.verdict == "better" and found.scorer.rubric == {"quality": FIXED} and found.scorer.votes == 3
    assert judge.rubric == {"quality": RUBRIC}

    held_out = found.results.df.drop_duplicates("case_id")
    shown = set(re.findall(r"order (\d+)", " ".join(seen)))
    assert shown and shown.isdisjoint(name[1:] for name in held_out["original_case"])
    assert found.agreement["labels"].tolist() == [len(held_out)] * 2
    assert found.agreement["agreement"].tolist() == pytest.approx([held_out["reply"].eq("Sorry.").mean(), 1])
    assert "Use the new rubric" in repr(found) and "chosen on" not in repr(found)
    assert results.rescore(found.scorer).calibrate(labels).agreement.value == 1
    assert "Use the new rubric" in found.report("rubric.html").read_text(encoding="utf-8")
    assert json.loads(found.save("rubric.json").read_text()) == {"quality": FIXED}


def test_a_rubric_keeps_its_dimensions():
    rubric = {"tone": "It is polite.", "facts": "It is right."}
    results, labels = labelled(ce.scorers.judge(rubric, model=marker))
    calibration = results.calibrate(labels)
    kept = calibration.improve(proposer=proposing("## facts\nIt has no refund."), budget=0, tries=1)
    assert kept.scorer.rubric == rubric and kept.agreement is None
    assert kept.tried["outcome"].tolist() == ["original", "rejected"] and "Keep your rubric" in repr(kept)
    whole = "## tone\nIt is polite.\n\n## facts\nIt has no refund."
    found = calibration.improve(proposer=proposing(whole), budget=0, tries=1)
    assert found.scorer.rubric == rubric | {"facts": "It has no refund."}


@pytest.mark.slow
def test_the_budget_covers_both_models_and_old_verdicts_are_free(server):
    def reply(body):
        if "system" not in body:
            return f"```\n{FIXED}\n```"
        return marks(str(body["system"]), user_text(body), ["quality"])

    server.reply = reply
    results, labels = labelled(ce.scorers.judge(RUBRIC, model="claude-haiku-4-5"))
    judged = server.spent
    found = results.calibrate(labels).improve(proposer="claude-sonnet-5-6", budget=2, tries=1)
    assert found.verdict == "better" and found.spent == pytest.approx(server.spent - judged)
    assert len(server.requests) == 60 + 1 + 60  # These are the run, the proposal and the new rubric.
    assert "not counted" not in repr(found)


def test_a_stored_run_holds_no_judge_and_asks_for_it():
    judge = ce.scorers.judge(RUBRIC, model=ce.Model(lambda request: marker(request), api_key="my-own-key"))
    results, labels = labelled(judge)
    assert b"my-own-key" not in pickle.dumps(results)
    calibration = ce.load_results(results.save("run.jsonl")).calibrate(labels)
    with pytest.raises(ce.EvalError, match="do not hold their judge"):
        calibration.improve(proposer=proposing(FIXED), budget=0)
    assert calibration.improve(proposer=proposing(FIXED), budget=0, tries=1, judge=judge).verdict == "better"


def test_too_few_or_one_sided_labels_are_refused():
    results, labels = labelled(ce.scorers.judge(RUBRIC, model=marker))
    with pytest.raises(ce.EvalError, match="Label more cases"):
        results.where(id=[f"q{n}" for n in range(20)]).calibrate(labels[:20]).improve(
            proposer=marker, budget=0
        )
    with pytest.raises(ce.EvalError, match="both good and bad"):
        results.calibrate(labels[1::2]).improve(proposer=marker, budget=0)
