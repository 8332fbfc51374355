"""Label sheets, and calibrating a scorer against them."""

import math
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

import claude_evals as ce
from tests.support.judged import judged_run, true_labels
from tests.support.made_up import conversation, first, make_run


@pytest.fixture
def results():
    """Each output is its own quality, from 0 to 99. People want 60, and the judge passes at 30."""

    def kind(output, case):
        return ce.Score(int(output) / 100, int(output) >= 30, parts={"tone": int(output) / 100})

    cases = [
        {"id": f"q{n}", "input": f"=请问我的第 {n} 笔退款什么时候到账？", "n": n, "acceptable": "?"}
        for n in range(100)
    ]
    models = {
        "up": lambda request: str(request.case["n"]),
        "down": lambda request: str(request.case["n"] // 2 + 50),
    }
    scorers = {"judge": kind, "even": ce.scorers.report_only(ce.scorers.regex("[02468]$"))}
    return ce.Experiment(cases, "{{input}}", models, scorers).run(progress=False)


def labelled(results, path="sheet.csv", size=80):
    sheet = ce.read_cases(results.label_sheet(path, size))
    return sheet.assign(acceptable=["Yes" if int(output) >= 60 else "否" for output in sheet["output"]])


def test_the_sheet_is_blind_seeded_and_never_overwritten(results):
    sheet, again, other = (ce.read_cases(results.label_sheet(f"{n}.xlsx", seed=n // 2)) for n in range(3))
    assert list(sheet.columns) == ["id", "input", "n", "case.acceptable", "output", "acceptable"]
    assert len(sheet) == 50
    assert sheet["input"].str.startswith("=请问").all()
    assert sheet.equals(again)
    assert set(sheet["id"]) != set(other["id"])
    assert list(ce.read_cases(results.label_sheet("few.csv", 999, columns=["Input"])).shape) == [200, 4]
    with pytest.raises(ce.EvalError, match="may hold somebody's labels"):
        results.label_sheet("0.xlsx")
    with pytest.raises(ce.EvalError, match="could sway"):
        results.label_sheet("new.csv", columns=["score"])
    with pytest.raises(ce.EvalError, match="size must be"):
        results.label_sheet("new.csv", 0.1)


@pytest.mark.parametrize("form", ["xlsx", "gbk", "frame"])
def test_a_kind_judge_is_found_out_and_corrected(results, form):
    sheet = labelled(results).sample(frac=1, random_state=0)
    sheet.to_excel("done.xlsx", index=False)
    sheet.rename(columns=str.title).to_csv("done.csv", sep=";", encoding="gbk", index=False)
    source = {
        "xlsx": "done.xlsx",
        "gbk": "done.csv",
        "frame": sheet.assign(acceptable=sheet["acceptable"] == "Yes"),
    }
    found = ce.load_results(results.save("run.jsonl")).calibrate(source[form], scorer="judge")
    quality = sheet["output"].astype(int)
    wrong = quality.between(30, 59).sum()
    wrongly_passed = 0.85 * wrong / (quality >= 30).sum()
    assert found.agreement.value == pytest.approx(1 - wrongly_passed)
    assert found.false_pass_rate.value == pytest.approx(wrongly_passed / (wrongly_passed + 0.15))
    assert found.false_fail_rate.value == 0
    assert len(found.disagreements) == wrong
    assert found.best_threshold == pytest.approx(0.6, abs=0.03)
    assert found.best_agreement.value > 0.95
    assert found.corrected.low < 0.6 < found.corrected.high < found.pass_rate == 0.85
    assert found.variants.loc["up", "low"] < 0.4 < found.variants.loc["up", "high"]
    assert "corrected pass rate" in repr(found)


def test_any_scorer_or_part_can_be_calibrated(results):
    sheet = labelled(results)
    assert results.calibrate(sheet).agreement == results.calibrate(sheet, scorer="judge").agreement
    assert results.calibrate(sheet, scorer="judge.tone").pass_rate == 0.75
    useless = results.calibrate(sheet, scorer="even")
    assert useless.best_threshold is None
    assert "better than chance" in repr(useless)


def test_blank_rows_and_unscored_answers_are_reported(results):
    sheet = labelled(results)
    sheet.loc[2:, "acceptable"] = None
    sheet.loc[:1, "acceptable"] = "y"
    found = results.calibrate(sheet)
    assert found.labelled == 2
    assert "Left blank: 78 rows" in repr(found)
    sampled = results.rescore(ce.scorers.sampled(ce.scorers.regex("1"), 0.5), progress=False)
    assert "lack of a score" in repr(sampled.calibrate(labelled(results, "other.csv")))
    results.df["passed"] = pd.NA
    with pytest.raises(ce.EvalError, match="None of the labelled"):
        results.calibrate(sheet)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.assign(acceptable="x"), "row 1: 'x' is not a label"),
        (lambda sheet: sheet.assign(acceptable=None), "nothing is labelled"),
        (lambda sheet: sheet.drop(columns="id"), "must have the columns"),
        (lambda sheet: sheet.assign(id=sheet["id"][0]), "both yes and no"),
    ],
)
def test_a_spoilt_sheet_is_refused(results, spoil, message):
    with pytest.raises(ce.EvalError, match=message):
        results.calibrate(spoil(labelled(results)))


@pytest.mark.parametrize("name", ["judge", "judge v1.2", "Is polite."])
@pytest.mark.parametrize("part", ["", ".tone"])
def test_a_scorer_keeps_its_threshold_whatever_its_name(name, part):
    rows = [
        {"output": str(n), f"score.{name}": n / 100, f"score.{name}.tone": n / 100, f"passed.{name}": n >= 30}
        for n in range(100)
    ]
    run = make_run({"only": rows}, info={"scorers": {"judge v1": {}, name: {"threshold": 0.3}}})
    assert run.calibrate(labelled(run), scorer=name + part).pass_rate == 0.7


def test_labels_are_never_applied_to_other_answers(results):
    sheet = labelled(results)
    results.df["output"] += "!"
    with pytest.raises(ce.EvalError, match="has no answer with the id"):
        results.calibrate(sheet)
    results.df["output"] = None
    with pytest.raises(ce.EvalError, match="no answers to label"):
        results.label_sheet("new.csv")


def test_the_workbook_is_a_form_and_takes_the_words_that_people_type(results):
    book = load_workbook(results.label_sheet("form.xlsx", 6))
    sheet = book.active
    [menu] = sheet.data_validations.dataValidation
    assert (menu.formula1, str(menu.sqref), menu.showErrorMessage) == ('"yes,no"', "F2:F7", False)
    assert sheet["B2"].alignment.wrap_text and sheet.column_dimensions["B"].width > 30
    for row, word in enumerate(["合格", "不通过", "\uff39", "\u00d7", "正确。", "Wrong"], 2):
        sheet[f"F{row}"] = word
    book.create_sheet("Notes", 0)["A1"] = "Ask about row 3."
    book.save("form.xlsx")
    found = results.calibrate("form.xlsx")
    labels = results.with_labels("form.xlsx").df.dropna(subset="labels.sample")["labels.acceptable"]
    assert (found.labelled, labels.sum()) == (6, 3)


def flagged_and_forty(results):
    return true_labels(pd.concat([results.df.query("~passed"), results.df.query("passed").iloc[11::22][:40]]))


def test_labels_chosen_by_the_verdict_are_weighted_back():
    results = judged_run({"only": first(840, 1000)}, {"only": first(900, 1000)})
    found = results.calibrate(flagged_and_forty(results))
    assert found.corrected.value == pytest.approx(0.84, abs=0.03) and found.corrected.high < 0.9
    assert found.false_pass_rate.low < 60 / 160 < found.false_pass_rate.high
    assert found.agreement.low < 0.94 < found.agreement.high
    assert "We did not draw these rows" in repr(found)
    corrected = results.with_labels(flagged_and_forty(results))
    assert corrected.summary().loc["only", ["pass_rate", "low", "high"]].tolist() == list(found.corrected)
    assert corrected.calibrate(flagged_and_forty(results)).agreement == found.agreement

    only_flagged = results.calibrate(true_labels(results.df.query("~passed")))
    assert math.isnan(only_flagged.corrected.value) and math.isnan(only_flagged.agreement.value)
    assert "no labelled reply that the scorer passed" in repr(only_flagged)


def test_disagreements_read_as_cases():
    results = make_run({"only": [{"output": "<b>Lyon</b>", "passed": True, "score": 1, "reason": "Polite."}]})
    found = results.calibrate([{"case_id": "c0", "acceptable": "no", "note": "It is Paris."}])
    assert "- Case: Case 0\n- Reply: <b>Lyon</b>\n- Its reason: Polite.\n- Note: It is Paris." in repr(found)
    assert "<b>" not in found._repr_html_() + found.disagreements._repr_html_()
    assert "Lyon" in repr(results.show(found.disagreements))


def test_a_calibration_carries_over_to_a_worse_week_with_the_same_judge_only():
    results = judged_run({"log": first(840, 1000)}, {"log": first(900, 1000)})
    found = results.calibrate(true_labels(results.df))
    later = judged_run({"week 2": first(600, 1000)}, {"week 2": first(750, 1000)})
    carried = found.carry_over(later)
    assert carried.variants.loc["week 2", "corrected"] == pytest.approx(0.6)
    assert "The figures assume" in repr(carried)
    later.info = {"scorers": {"helpful": {"kind": "judge", "threshold": 0.7}}}
    with pytest.raises(ce.EvalError, match="not the same in both runs"):
        found.carry_over(later)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_the_sheet_has_the_whole_conversation_without_the_system_prompt(name):
    results = make_run({"only": [conversation("7" * 40_000)]}, cases=[{"note": "The case's own."}])
    [row] = ce.read_cases(results.label_sheet(name)).to_dict("records")
    text = row["conversation"] + row["conversation, part 2"]
    for step in (
        "Where is it?",
        "(image)",
        "[tool call] find_order",
        "7" * 40_000,
        "No such order.",
        "Sorry.",
    ):
        assert step in text
    assert "Be brief" not in text and "note" not in row


def test_a_sheet_of_the_first_format_is_read():
    results = make_run({"old": [True, False], "new": [False, False]})
    found = results.calibrate(Path(__file__).parents[1] / "formats/label-sheet-1.csv")
    assert (found.labelled, found.agreement.value) == (4, 1)


def test_a_scorer_that_is_no_judge_is_not_called_one():
    cases = [{"id": n, "input": f"Reply {n % 2}"} for n in range(12)]
    results = ce.Experiment(cases, None, lambda request: request.text, ce.scorers.contains("1")).run()
    labels = {n: n % 2 == 1 for n in range(8)}
    assert repr(results.calibrate(labels)).startswith('The scorer "contains", checked against 8 labels.')
    verdict = results.with_labels(labels).recommend().reason
    assert "the scorer's figures" in verdict and "judge" not in verdict
