"""The scorers that need no judge."""

import csv
import json
import random
import re
from functools import partial

import numpy as np
import pytest

import claude_evals as ce
from claude_evals import scorers as s


def run(outputs, scorers, **columns):
    """Score each output as the reply to a case of its own."""
    cases = [{"id": f"c{n}", "input": output, **columns} for n, output in enumerate(outputs)]
    return ce.Experiment(cases, "{{input}}", lambda request: request.text, scorers).run(progress=False)


@pytest.fixture(scope="module")
def stsb(shared_data):
    with (shared_data / "stsb" / "stsb-en-test.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("scorer", "passes", "fails"),
    [
        (s.equals("8"), ["8", " 8.", "８", "8.0"], ["18", "-8", "8.5", "8%", ""]),
        (s.equals("urgent"), ["Urgent!", "**URGENT**"], ["not urgent", "urgent " * 100]),
        (s.equals("C++"), ["c++"], ["C", "C#"]),
        (s.equals("退款已到账"), ["退款已到账。", "退款 已到账"], ["退款未到账"]),
        (s.equals("Yes", exact=True), ["Yes"], ["yes", "Yes."]),
        (s.equals("1000"), ["1,000"], ["1.000,5", "100"]),
        (s.one_of(["urgent", "can wait"]), ["Can wait."], ["not urgent", "can wait " * 50]),
        (s.one_of({"A": "first", "B": "second"}, exact=True), ["A"], ["a", "first"]),
        (s.contains("8"), ["It is 8."], ["It is 18.", "It is 8.5"]),
        (s.contains("refund"), ["Refunded!"], ["nonrefundable"]),
        (s.contains("北京"), ["首都是北京。"], ["首都是南京。"]),
        (s.contains("---"), ["a --- b"], ["a - b"]),
        (s.contains("Re", exact=True), ["PreRead"], ["read"]),
        (s.keywords("taxi|cab; drive"), ["Don't drive: take a cab."], ["Take a cab."]),
        (s.keywords("造纸，火药"), ["火药和造纸术"], ["火药"]),
        (s.keywords('["1,000", ["a b", "c"]]'), ["1000 c"], ["1000 a"]),
        (s.keywords({"red", "blue"}, threshold=0.5), ["Red."], ["Green."]),
        (
            s.key_points(["The refund takes 5 days"]),
            ["Within 5 days you are refunded"],
            ["The refund takes 7 days"],
        ),
        (s.key_points("关闭燃气阀门；开窗通风"), ["先开窗通风，再关闭燃气的阀门。"], ["开窗通风。"]),
        (s.key_points(["to be"]), ["To be or not"], ["or not"]),
        (s.regex(r"^\d{3}$"), ["123"], ["1234"]),
        (s.regex(re.compile("^yes", re.I | re.M)), ["well\nYES"], ["oh yes"]),
        (s.number(1250.5), ["3 items cost $1,250.50"], ["-1250.5", "1250.5 for 3", "none"]),
        (s.number(12000), ["约1.2万元", "1.2e4"], ["1.2"]),
        (s.number(0.75, which="first"), ["3/4 of 8"], ["8 times 3/4"]),
        (s.number(20, which="any"), ["10-20 or 30"], ["-20"]),
        (s.number(0.3, tolerance=0.1), ["0.4", ".2"], ["0.41"]),
        (s.number(200, relative=0.05), ["210"], ["211"]),
        (
            s.json_schema(),
            ["[1]", 'Here:\n```json\n{"a": 1}\n```', 'So {"a": 1}.'],
            ["{a: 1}", "NaN", "[" * 10**5],
        ),
        (s.json_schema(strict=True), ["{}"], ["```\n{}\n```"]),
        (
            s.json_schema({"$defs": {"n": {"type": "integer"}}, "items": {"$ref": "#/$defs/n"}}),
            ["[1]"],
            ['["1"]'],
        ),
        (
            s.fields({"name": "李明", "age": 30}),
            ['{"Age": "30", "name": "李明"}'],
            ['{"name": "李明"}', "no"],
        ),
        (
            s.fields([{"n": "a", "v": 1}, {"n": "b", "v": 2}]),
            ['[{"n":"b","v":2},{"n":"a","v":1}]'],
            ['[{"n":"a","v":2},{"n":"b","v":1}]'],
        ),
        (s.edit_distance("colour"), ["Color."], ["cooler"]),
        (s.edit_distance("ab", exact=True), ["ab"], ["AB"]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_verdicts(scorer, passes, fails):
    assert [output for output in passes if not scorer(output).passed] == []
    assert [output for output in fails if scorer(output).passed] == []


def test_fields_report_precision_and_recall():
    score = s.fields('{"a": 1, "b": {"c": 2}, "d": 3, "e": 4}')('{"a": 1, "b": {"c": 5}}')
    assert score.parts == {"precision": 0.5, "recall": 0.25, "a": 1, "b.c": 0, "d": 0, "e": 0}
    assert score.value == pytest.approx(1 / 3)
    assert "Unexpected: b.c = 5" in score.reason


def test_a_value_inside_a_pattern_is_literal():
    case = {"price": "1.5", "pattern": "1.5"}
    assert not s.regex("^{{price}}$")("125", case).passed
    assert s.regex("{{pattern}}")("125", case).passed


OVERLAPS = [s.edit_distance, s.bleu, s.chrf, s.rouge, partial(s.rouge, kind=1), partial(s.rouge, kind=2)]


@pytest.mark.parametrize("make", OVERLAPS)
def test_overlap_works_on_chinese_with_no_setting(make):
    scorer = make("退款已到账")
    assert scorer("退款已到账").value == 1
    assert 0 < scorer("退款还没到账").value < 1
    assert scorer("今天下雨").value == 0
    assert make(["今天下雨", "退款已到账"])("退款已到账").value == 1


def test_any_text_gets_a_score_from_0_to_1_and_matches_itself():
    chance = random.Random(0)
    pieces = [*'ab 19.,-/%$\n{}[]"\\退款，１²½😀\u200b\x00', "e9", "{{x}}", "万", "1/0"]
    makers = [s.equals, s.contains, s.edit_distance, s.bleu, s.chrf, s.rouge]
    scorers = [make("{{reference}}") for make in makers]
    others = [s.number(1), s.json_schema(), s.fields({"a": 1}), s.key_points("a 退款; 19")]
    for _ in range(300):
        output, reference = ("".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(2))
        case = {"reference": f"{reference}z"}
        assert all(0 <= scorer(output, case).value <= 1 for scorer in scorers + others), (output, case)
        assert all(scorer(case["reference"], case).value == 1 for scorer in scorers), case


def test_overlap_matches_the_reference_libraries_on_english(stsb):
    import sacrebleu
    from rouge_score.rouge_scorer import RougeScorer

    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"])
    bleu, chrf, rouges = s.bleu(), s.chrf(), {f"rouge{kind}": s.rouge(kind=kind) for kind in (1, 2, "L")}
    for output, reference, _ in stsb[::4]:
        case = {"reference": reference}
        assert abs(bleu(output, case).value - sacrebleu.sentence_bleu(output, [reference]).score / 100) < 1e-9
        assert abs(chrf(output, case).value - sacrebleu.sentence_chrf(output, [reference]).score / 100) < 1e-9
        if (output + reference).isascii():  # rouge-score drops every other letter
            for name, wanted in theirs.score(reference, output).items():
                found = rouges[name](output, case)
                assert np.allclose([*found.parts.values(), found.value], wanted)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: s.equals(" "), "is empty"),
        (lambda: s.contains(["a", "b"]), "use keywords"),
        (lambda: s.keywords([]), "at least one item"),
        (lambda: s.keywords("a", threshold=75), "from 0 to 1"),
        (lambda: s.bleu(["a", ""]), "reference is empty"),
        (lambda: s.rouge("a", kind=3), "kind of ROUGE"),
        (lambda: s.regex("("), "not a regular expression"),
        (lambda: s.number("1 or 2"), "not one number"),
        (lambda: s.number(1, which="lats"), "Did you mean 'last'"),
        (lambda: s.number(1, tolerance=-1), "0 or more"),
        (lambda: s.json_schema({"type": "text"}), "not a JSON Schema"),
        (lambda: s.json_schema("[]"), "not an object"),
        (lambda: s.json_schema({"$ref": "other.json"}), "nothing is fetched"),
        (lambda: s.fields("{a"), "not JSON"),
        (lambda: s.fields("3"), "object or a list"),
        (lambda: s.weighted({"keywords": 1}), "from scorers to weights"),
        (lambda: s.weighted({s.equals("a"): 0}), "not all 0"),
        (lambda: s.sampled(s.equals("a"), 10), "from 0 to 1"),
        (lambda: s.borderline(s.equals("a"), s.equals("a"), between=(0.8, 0.4)), "a low and a high"),
        (lambda: s.report_only(lambda output: 1), r"function of \(output, case\)"),
        (lambda: s.weighted({s.judge(model=str): 1})("a"), "only in a run"),
        (lambda: s.weighted({s.tool_calls([]): 1})("a"), "only in a run"),
        (lambda: s.weighted({(lambda output, case, trace: 1): 1})("a"), "only in a run"),
        (lambda: s.tool_calls(only=["pay", 7]), "only lists the tools"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ce.EvalError, match=message):
        make()


@pytest.mark.parametrize("scorer", [s.equals(), s.weighted({s.rouge(): 1}), s.similarity(embedder=len)])
def test_a_case_without_a_reference_stops_the_run_before_any_call(scorer):
    calls = []
    cases = [{"id": "q1", "input": "a", "reference": "a"}, {"id": "q2", "input": "b", "reference": None}]
    with pytest.raises(ce.EvalError, match="case q2"):
        ce.Experiment(cases, "{{input}}", calls.append, scorer).run(progress=False)
    assert not calls


def test_any_function_is_a_scorer_and_one_that_fails_gives_an_error_not_a_zero():
    returns = {"a": np.True_, "b": 0.25, "c": ce.Score(0.1, passed=True), "d": "yes", "e": float("nan")}
    df = run([*returns, "f"], lambda output, case: returns[output]).df
    assert df["passed"][:3].tolist() == [True, False, True]
    assert df["status"][3:].tolist() == ["error"] * 3
    assert df["score"][3:].isna().all()
    assert "KeyError" in df["error"][5]


def test_a_functions_fingerprint_follows_its_code_and_settings():
    from claude_evals.scorers.base import code_fingerprint

    def longer_than(limit):
        return lambda output, case: len(output) > limit

    typed = [eval(f"lambda output, case: len(output) > {limit}") for limit in (3, 4)]
    functions = [longer_than(3), longer_than(4), partial(max, 3), partial(max, 4), *typed]
    assert len(set(map(code_fingerprint, functions))) == 6
    assert code_fingerprint(longer_than(3)) == code_fingerprint(longer_than(3))


def test_functions_made_from_strings_are_told_apart_whatever_source_python_offers(monkeypatch):
    from claude_evals.scorers.base import code_fingerprint

    monkeypatch.setattr("inspect.getsource", lambda function: "main()")
    assert code_fingerprint(eval("lambda output, case: 3")) != code_fingerprint(
        eval("lambda output, case: 4")
    )


def test_weights_and_a_threshold_decide_and_the_parts_are_reported():
    mix = s.weighted({s.keywords("a;b"): 3, (lambda output, case: 0.8): 7}, threshold=0.75)
    df = run(["a b", "a"], {"mix": mix}).df
    assert df["score"].tolist() == [0.86, 0.71]
    assert df["passed"].tolist() == [True, False]
    assert df["score.mix.keywords"].tolist() == [1, 0.5]
    assert mix("a").value == 0.71


def test_a_part_that_leaves_a_case_out_does_so_in_a_direct_call_too():
    mix = s.weighted({s.retrieval([], retrieved="{{found}}"): 1, s.equals("a"): 1})
    assert mix("a", {"found": "x"}).value == run(["a"], mix, found="x").df["score"][0] == 1


@pytest.mark.parametrize("kind", [set, frozenset])
@pytest.mark.parametrize(
    "make",
    [
        s.equals,
        s.number,
        s.rouge,
        partial(s.similarity, embedder=len),
        partial(s.retrieval, retrieved="{{x}}"),
    ],
)
def test_a_set_is_recorded_in_one_order_so_that_a_gate_sees_no_change(make, kind):
    assert make(kind("3142")).settings() == make(list("1234")).settings()


@pytest.mark.parametrize("target", ["#/patternProperties/^x/items", "#count", "#/properties/xs/items"])
def test_a_reference_may_lead_into_a_schema_that_has_pattern_properties(target):
    scorer = s.json_schema(
        {
            "patternProperties": {"^x": {"items": {"$anchor": "count", "type": "integer"}}},
            "properties": {"n": {"$ref": target}, "xs": {"items": {"type": "number"}}},
        }
    )
    assert scorer('{"n": 1}').passed and scorer('{"n": 1, "xs": [1]}').passed
    assert not scorer('{"n": "one"}').passed and not scorer('{"n": 1, "xs": [1.5]}').passed


def test_a_key_may_be_called_pattern_properties():
    scorer = s.json_schema({"dependentRequired": {"patternProperties": ["n"]}})
    assert scorer('{"n": 1}').passed and not scorer('{"patternProperties": 1}').passed


def test_a_scorer_that_only_reports_has_no_say():
    df = run(["a"], {"right": s.equals("a"), "style": s.report_only(s.equals("b"))}).df
    assert (df["passed"][0], df["score"][0], df["score.style"][0]) == (True, 1, 0)


def test_a_sample_is_seeded_and_stays_as_the_suite_grows():
    def chosen(size, seed):
        df = run(["a"] * size, s.weighted({s.sampled(s.equals("a"), 0.1, seed=seed): 1})).df
        return set(df["case_id"][df["score"].notna()])

    assert 25 <= len(chosen(400, 0)) <= 55
    assert chosen(200, 0) < chosen(400, 0) != chosen(400, 1)


def test_only_borderline_answers_reach_the_second_scorer():
    seen = []

    def dear(output, case):
        seen.append(output)
        return output == "0.5"

    staged = s.borderline(lambda output, case: float(output), dear, between=(0.4, 0.8))
    assert run(["0.1", "0.5", "0.7", "0.8"], staged).df["passed"].tolist() == [False, True, False, True]
    assert sorted(seen) == ["0.5", "0.7"]


def test_similarity_is_batched_and_the_run_records_the_embedder():
    batches = []

    def compass(texts):
        batches.append(texts)
        return np.array([{"n": [0, 2], "e": [3, 0], "s": [0, -1], "x": [1, 1]}[text[0]] for text in texts])

    outputs = ["n", "e", "s", "x", " ", *(f"n{number}" for number in range(200))]
    results = run(outputs, s.similarity("north", embedder=compass))
    assert results.df["score"][:4].tolist() == [1, 0, 0, 0.70711]
    assert len(batches) < 50
    assert sum(batch.count("north") for batch in batches) == 1
    assert "compass" in json.dumps(results.info["scorers"])


def test_an_english_embedder_warns_of_chinese():
    with pytest.warns(UserWarning, match="bge-small-zh-v1.5"):
        assert s.similarity("退款已到账")("退款已到账").value == 1


def test_local_similarity_follows_human_scores_on_stsb(stsb):
    from scipy.stats import spearmanr

    cases = [{"id": n, "input": a, "reference": b} for n, (a, b, _) in enumerate(stsb)]
    df = (
        ce.Experiment(cases, "{{input}}", lambda request: request.text, s.similarity()).run(progress=False).df
    )
    correlation = spearmanr(df["score"], [float(human) for *_, human in stsb]).statistic
    print(f"Spearman {correlation:.4f} on {len(df)} pairs")
    assert correlation >= 0.80


def test_a_pattern_in_a_schema_has_a_time_limit():
    scorer = ce.scorers.json_schema({"items": {"pattern": "^(a|aa)+$"}})
    assert scorer('["aa", 1]').passed and "does not match" in scorer('["b"]').reason
    with pytest.raises(ce.EvalError, match="over 2 seconds"):
        scorer(f'["{"a" * 90}b"]')
