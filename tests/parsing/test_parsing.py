"""Replies are read as a careful person would read them."""

import csv
import json
import random
from decimal import Decimal

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from claude_evals.parsing.cells import list_items
from claude_evals.parsing.json_values import find_json
from claude_evals.parsing.numbers import final_number


def run(outputs, scorers, status="ok", **columns):
    from claude_evals.core.records import Reply

    cases = [{"id": n, "input": output, **columns} for n, output in enumerate(outputs)]
    return ce.Experiment(cases, None, lambda request: Reply(request.text, status=status), scorers).run()


NUMBERS = {
    "0.75": [
        r"\boxed{\frac{3}{4}}",
        r"$\dfrac34$",
        "¾",
        r"\(\frac{ 3 }{ 4 }\)",
        "3 / 4",
        r"\frac{1.5}{2}",
        "7.5e-1",
    ],
    "-0.75": [r"-\frac{3}{4}", r"\frac{-3}{4}", "−3/4", r"x = \boxed{-\tfrac{3}{4}}"],
    "12500": ["12{,}500", r"12\,500", "12\u202f500", "12 500", r"\$12,\!500", "12.5k", "$12.5K", "1万2500"],
    "-8": [
        r"-\$8",
        "-$8",
        "$-8",
        r"$-\$8$",
        "**-8**",
        "negative 8",
        "It is minus 8.",
        r"\boxed{-8^\circ}",
        r"\text{-8 dollars}",
    ],
    "2.5": ["2 1/2", "2½", r"2\frac{1}{2}", "2 and 1/2 cups", r"2.5\%", r"2.50\text{ m}^2"],
    "3200000": ["3.2 million", "$3.2M", r"3.2\text{ million}", "32,00,000", "320万", "3.200.000,00"],
    "3000": ["3 × 10^3", r"3 \times 10^{3}", "3x10³", r"$3\cdot10^3$", "3*10^3", "3 thousand"],
    "0.003": [r"3 \times 10^{-3}", "3 × 10⁻³"],
    "1024": ["2^{10}", "2¹⁰"],
    "12": [
        "The answer is 12, since 3 boxes hold 4 each.",
        "The answer is 12 apples for 3 people.",
        "**Answer:** 12\n\nCheck: 12 / 4 = 3",
        "Answer: 3 × 4 = 12",
        "Answer: 16 eggs are laid daily. She eats 4, so she has 12.",
        "Answer:\n1. Take 3 boxes.\n2. That makes 12.",
        "Final answer: 3 apples and 9 apples make 12.",
        "## Final Answer\n\n12 (from 3 boxes)",
        r"First \boxed{11}. No, one more: \boxed{12}",
        "The answer is 11. Wait, I missed one, so 12.",
        "The answer is not 11 but 12.",
        "12<think>or 13?</think>",
        "<answer>12</answer> That took 2 steps.",
        "It is 12 [3].",
        "She has **12 eggs** after 3 days.",
        "**Step 2:** add them to get 12",
        "It rose from 10 to 12.",
        "It costs $12/day",
        "12 m/s",
        "12\n\nShe has 3 boxes of 4.",
        "**$12**\n\nThat is 6 eggs at $2.",
        "11\n\nWait, I missed one, so 12.",
        "She makes $12 a day (6 eggs at $2 each).",
        "She has 3 boxes (3 × 4 = 12).",
        "Total: 12\nConfidence: 95%",
        "She has 12, not 13.",
        "3 boxes -> 12",
        "> 12",
        "She needs at least 12.",
        "3 * 4 = 12\n#### 12",
        "答案是12，共3步。",
        "Final answer: 12\n\nShe must wait 3 days.",
        "The answer is 12. Actually, this matches the 3 checks.",
        "The answer is 11. Actually, it is 12.",
        "The answer is 12 hours or 720 minutes.",
        '{"reasoning": "3 x 4", "answer": 12, "confidence": 0.9}',
        "There are 12. I hope the answer is clear.",
        "5 + 7 = 12\n\nThe answer is 12.\n\nLet me know if you want 2 more examples.",
    ],
}


@pytest.mark.parametrize("value", NUMBERS)
def test_a_number_is_read_in_any_spelling(value):
    assert {
        reply: s.number(value)(reply).reason for reply in NUMBERS[value] if not s.number(value)(reply).passed
    } == {}
    assert not any(
        s.number(wrong)(reply).passed for reply in NUMBERS[value] for wrong in (4, 500, 8, 2, 3, 10)
    )


@pytest.mark.parametrize(
    "reply",
    [
        "Three fours make 12, and then",
        "So 12 × 12 =",
        "11 or 12",
        "The answer is 12 or 13.",
        "The answer is 12, or maybe 13.",
        "10-12",
        "11 eggs or 12 eggs",
        r"\boxed{12, 13}",
        r"\boxed{5+12}",
        "3,12",
        "10:12",
        "1.2.12",
        r"\boxed{\sqrt{12}}",
        r"12\pi",
        r"\frac{x}{12}",
        r"\frac{12}{x+y}",
        r"\frac{\sqrt{3}}{12}",
        "<think>It is 12",
        "12/0",
        "The answer is not 12.",
        "It is less than 12",
        "Answer: x > 12",
        r"\boxed{\pm 12}",
    ],
)
def test_no_number_is_guessed(reply):
    score = s.number(12)(reply)
    assert not score.passed and ("Read" in score.reason or "breaks off" in score.reason)


@pytest.mark.parametrize(
    ("scorer", "passes", "fails"),
    [
        (
            s.number(12),
            ["12", r"\boxed{12} To check, 3"],
            ["Three fours make 12", "The answer is 12", r"So \boxed{12"],
        ),
        (s.choice("C"), ["C", "Answer: C\nThis is bec"], ["C looks good, while", "I pick C unless"]),
        (s.fields({"a": 1}), ['{"a": 1} This sh'], ['A first try: {"a": 1}. However', '{"a": 1} Or {"a": ']),
    ],
)
def test_a_reply_that_was_cut_off_needs_a_whole_answer(scorer, passes, fails):
    results = run(passes + fails, scorer, "truncated")
    expected = [True] * len(passes) + [False] * len(fails)
    assert results.df["passed"].tolist() == results.rescore(scorer).df["passed"].tolist() == expected
    assert "no final answer" in results.df["reason"][len(passes)]


def test_number_agrees_with_every_gsm8k_verdict(shared_data):
    with (shared_data / "zeroeval.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["category"] == "gsm"]
    scorer = s.number("{{gold}}")
    agreed = [
        scorer(row[name], row).passed == (row[name.replace(":answer", ":correct")] == "1")
        for row in rows
        for name in row
        if name.endswith(":answer")
    ]
    assert sum(agreed) == len(agreed) == 7914


VERDICTS = [
    (
        s.equals("C"),
        [
            "$C$",
            "```\nC\n```",
            "```text\nC\n```",
            r"\(\boxed{\text{C}}\)",
            "`C`",
            "## C",
            "<think>B</think>C",
            "$$C$$",
        ],
        ["$B$", "```c\nB\n```", "<think>C", "C or D", "C#"],
    ),
    (s.equals("2.5"), ["2.50", "2.500", "$2.5$"], ["25", "2.05", "$2.5"]),
    (s.equals("007"), ["007."], ["7"]),
    (s.equals("100"), ["100.0"], ["1", "10"]),
    (s.equals("x*y"), ["x * y", r"$x \times y$", "**x*y**"], ["x/y", "x y", "x-y", "x**y", "-x*y"]),
    (s.equals("(a+b)*c"), ["(a + b) * c"], ["a+b*c", "a+(b*c)"]),
    (s.equals("x = y"), ["x=y"], ["x != y", "x!=y"]),
    (s.equals("a-b@x.com"), ["A-B@x.com.", "<a-b@x.com>", "_a-b@x.com_"], ["a.b@x.com", "a_b@x.com"]),
    (s.equals("my_file.py"), ["`my_file.py`"], ["my-file.py", "my/file.py"]),
    (s.equals("follow up"), ["Follow-up.", "follow_up", "*Follow* *up*"], ["followed up"]),
    (s.equals("Billing/Payments"), ["billing / payments"], ["Billing"]),
    (s.equals("St. Louis"), ["St.Louis", "St Louis"], ["Louis"]),
    (s.equals("> 5"), [">5"], ["5"]),
    (
        s.equals(["Mumbai", "Bombay"]),
        ["Bombay", "mumbai.", '["Mumbai", "Bombay"]'],
        ["Delhi", "Bombay or Delhi"],
    ),
    (s.equals("['Leeds, UK', 'York']"), ["York", "Leeds, UK"], ["Leeds", "UK"]),
    (s.equals(["Yes", "Y"], exact=True), ["Y"], ["y"]),
    (s.equals("[1, 2]"), ["[1,2]"], ["1", "[2, 1]"]),
    (s.equals("[0, 1)"), ["$[0,1)$"], ["(0, 1]", "[0, 1]"]),
    (s.number(1 / 3), ["1/3"], ["0.333"]),
    (s.number(10**17), ["1e17"], [str(10**17 + 1)]),
    (s.keywords("fee; tax; plan; box"), ["Fees, taxes, plans, boxes"], ["Fees, taxes, planes, boxes"]),
    (s.number("[3, 4.5]"), ["3", "4.5"], ["4"]),
    (s.number("It is 2 + 3.\n#### 5"), ["5"], ["3"]),
    (s.rouge('["red car", "blue van"]', threshold=1), ["blue van", "<think>hm</think>red car"], ["red van"]),
    (s.one_of(["A", "B"]), ["$B$", "<think>C</think>\nA"], ["C"]),
    (
        s.contains("Niger"),
        ["Niger's capital", "(Niger)"],
        ["Nigeria", "Nigerian", "<think>Niger?</think>Chad"],
    ),
    (s.contains("Austria"), ["In Austria."], ["Austrian"]),
    (s.contains("Java"), ["Java, then"], ["JavaScript"]),
    (s.contains("A"), ["It is A.", "A", "(a)", "A is right"], ["a close call, but D", "A close call, but D"]),
    (s.contains("D"), ["but D", "d"], ["I'd say B"]),
    (s.contains("US"), ["the US has", "us"], ["tell us more"]),
    (s.contains("refund"), ["Refunded!", "refunds", "refunding"], ["fund"]),
    (s.keywords("charge; policy; cancel; apolog*"), ["Apologies: charging policies cancelled"], ["charge"]),
    (s.contains("a.b@x.com"), ["Write to a.b@x.com."], ["a-b@x.com", "a.b@x.com.au", "z.a.b@x.com"]),
    (s.contains("example.com"), ["https://www.example.com/help"], ["example.org"]),
    (s.contains('["Mumbai", "Bombay"]'), ["It was Bombay then"], ["Delhi"]),
    (s.contains("12,500"), [r"It is $12{,}500$."], ["500"]),
    (
        s.choice("C"),
        [
            *[
                "A is tempting. ANSWER: C",
                "c",
                "(C)",
                "C) Paris",
                "C. A gas",
                "**C**",
                r"$\boxed{\text{C}}$",
                "答案：Ｃ",
            ],
            *[
                "The answer is (c).",
                "The correct option is C, not A.",
                "I think C.",
                "a close call, but C",
                "我选C",
            ],
            *[
                "A) no\nB) no\nC) yes\n\nC",
                "Not A. C is correct.",
                "Answer: B. Wait, no, it is C.",
                "Answer: Option C",
            ],
            *[
                "<think>B</think>C",
                "Of A and B neither fits, so **C** wins over D.",
                "Answer: C) A type of gas",
            ],
            *["C\n\nA and B are wrong.", "Answer: C, and A is a trap", "A and B fail. I would go with C."],
            *[
                "The answer is C. Option A is a common mistake.",
                "Answer: C. Actually A is a common mistake.",
                "A fails, B is a metal. Therefore, C.",
                "**C) Paris**\n\nWhy the others fail:\n**A) Rome**\n**B) Bonn**",
                "- A: no\n- B: no\nThe correct one is C.",
                "B is wrong because it is a metal. So C.",
            ],
        ],
        [
            *[
                "A",
                "Answer: A or C",
                "C or D",
                "Answer: C/D",
                "C is tempting. ANSWER: A",
                "A, C",
                "It is not C.",
                "",
            ],
            *["A) no\nB) no\nC) yes", "C is tempting, and so is A.", "Vitamin C is in B", "I code in C++"],
        ],
    ),
    (
        s.choice("A"),
        ["A", "Answer: A because it fits", "The answer is A."],
        ["A close call, but D", "Answer: a gas"],
    ),
    (
        s.choice("A, C"),
        ["C, A", "AC", "Answer: A and C", "(A), (C)", "Answer:\nA\nC", "A and C are correct."],
        ["A", "A, B, C", "A or C"],
    ),
    (s.choice(["a", "c"]), ["C and A"], ["C"]),
    (
        s.json_schema(),
        ["The primes are [2, 3].", "```json\n42\n```", 'Use ["a"] here'],
        [
            "I cannot, see [1].",
            "[1] Smith, 2020",
            "- [ ] to do",
            "Sources: [1]",
            '{"a": 1,}',
            'row["a"] is it',
        ],
    ),
    (
        s.json_schema({"patternProperties": {"^x": {"type": "integer"}}, "additionalProperties": False}),
        ['{"x1": 1}'],
        ['{"x1": "a"}', '{"y": 1}'],
    ),
    (s.json_schema({"uniqueItems": True}), ["[1, true, [1], {}]"], ["[1, 1.0]", '[{"a": [1]}, {"a": [1]}]']),
    (s.fields({"point": [1, 2]}), ['{"point": [1.0, "2"]}'], ['{"point": [2, 1]}']),
    (s.fields({"point": [1, 2]}, ordered=False), ['{"point": [2, 1]}'], ['{"point": [2, 2]}']),
    (s.fields({"steps": ["a", "b"]}), ['{"steps": ["b", "a"]}'], ['{"steps": ["a"]}']),
    (s.fields({"steps": ["a", "b"]}, ordered=True), ['{"steps": ["A", "b"]}'], ['{"steps": ["b", "a"]}']),
    (s.fields({"id": "Ab-1", "n": 2}, exact=True), ['{"id": "Ab-1", "n": 2.0}'], ['{"id": "ab 1", "n": 2}']),
    (s.fields("{'paid': True, 'due': None}"), ['{"paid": true}'], ['{"paid": false}']),
]


@pytest.mark.parametrize(
    ("scorer", "passes", "fails"), VERDICTS, ids=lambda value: getattr(value, "name", "")
)
def test_verdicts(scorer, passes, fails):
    assert {output: scorer(output).reason for output in passes if not scorer(output).passed} == {}
    assert [output for output in fails if scorer(output).passed or not scorer(output).reason] == []


@pytest.mark.parametrize(
    "scorer",
    [
        s.equals("a"),
        s.one_of("a; b"),
        s.contains("a"),
        s.keywords("a"),
        s.key_points("cat"),
        s.regex("a"),
        s.choice("A"),
        s.json_schema(),
        s.json_schema(strict=True),
        s.fields({"a": 1}),
        s.bleu("a"),
        s.edit_distance("a"),
        s.number(1),
    ],
    ids=lambda scorer: scorer.name,
)
def test_a_failure_says_what_was_read(scorer):
    assert "417" in scorer("417").reason or scorer("417").passed
    assert len(scorer("417 oops " * 1000).reason) < 400 and "417" in scorer("417 oops").reason


@pytest.mark.parametrize("reference", [2, "Paris", "A gas", "A or B"])
def test_a_choice_is_given_as_letters(reference):
    with pytest.raises(ce.EvalError, match="is not a choice"):
        s.choice(reference)


AROUND_JSON = [
    "From note [1], I get: FINAL",
    "From note [1] I get FINAL [2].",
    "FINAL\n\nSources: [1]\n[2]",
    '```python\nd = {"x": [1]}\nprint(d["x"])\n```\nFINAL',
    'FINAL\n```python\nd = {"x": 1}\n```',
    "```json\nDRAFT\n```\nOn reflection:\n```json\nFINAL\n```",
    "```json\nDRAFT\n```\nNo, it should read FINAL",
    "<think>DRAFT</think>FINAL",
    "FINAL<thinking>or DRAFT</thinking>",
    "Draft: DRAFT. Final: FINAL as asked.",
    "DRAFT\nFINAL",
    'On a scale [0-10], or [0, 10), with {braces} and a 5" nail:\nFINAL',
    "FINAL\nI first had DRAFT but dropped it.",
    'FINAL\nI left out {"other": null}.',
    "FINAL\nA wrong one would be, for example: DRAFT",
    '```json\n{"city": "Ber\n```\nSorry:\nFINAL',
    "<answer>FINAL</answer>",
]


def marks(reply):
    return run(["x"], s.judge({"mark": "Good."}, model=lambda request: reply)).df.iloc[0]


@pytest.mark.parametrize("reply", AROUND_JSON)
def test_the_final_json_counts(reply):
    final = {"city": "Oslo [1] {x}", "mark": 8}
    reply = reply.replace("FINAL", json.dumps(final)).replace("DRAFT", '{"city": "Bergen", "mark": 3}')
    assert find_json(reply) == final and s.fields(final)(reply).passed and marks(reply)["score"] == 0.8


@pytest.mark.parametrize(
    "reply",
    [
        'Marks run [0-10]. {"comment": "Fine", "mark": 8}',
        '{"comment": "Fine, }", "mark": 8,}',
        '{"comment": "One\ntwo", "mark": 8}',
        '{"comment": "As \\(x\\) at http://a.b", "mark": 8, // of 10\n}',
        "{'comment': \"It's fine\", 'mark': 8}",
        '{comment: "Fine", mark: 8}',
    ],
)
def test_a_judges_slips_are_forgiven(reply):
    assert marks(reply)["score"] == 0.8


@pytest.mark.parametrize(
    "reply",
    ['{"mark": 3}\nFinal: {"mark": 8', '<think>{"mark": 3}', '{"mark": 7 or 8}', '{"a": {"mark": 3}, '],
)
def test_a_judges_draft_or_fragment_is_never_its_mark(reply):
    assert marks(reply)["status"] == "error"


def test_each_field_has_a_column():
    reference = {"name": "Ada", "date": "2026-01-02", "address": {"city": "Oslo"}, "recall": 1}
    outputs = [json.dumps(reference | {"date": day}) for day in ("2026-01-02", "2026-02-01", None)]
    results = run([*outputs, "No."], s.fields(), reference=reference)
    assert results.df["score.fields.date"].tolist() == [1, 0, 0, 0]
    for name in ("name", "address.city", "field.recall"):
        assert results.df[f"score.fields.{name}"].tolist() == [1, 1, 1, 0]
    diagnosis = run(outputs, s.fields(), reference=reference).diagnose()
    assert (
        diagnosis.fields["wrong"].to_dict() == {"date": 2}
        and "date" in repr(diagnosis).split("gets wrong")[1]
    )
    people = s.fields([{"n": "a", "v": 1}, {"n": "b", "v": 2}])('[{"n": "b", "v": 2}, {"n": "c", "v": 1}]')
    assert (people.parts["n"], people.parts["v"]) == (0, 1)


def test_keys_that_are_data_get_no_columns():
    cases = [{"input": "{}", "reference": {f"key{n}": 1}} for n in range(201)]
    df = ce.Experiment(cases, None, lambda request: request.text, s.report_only(s.fields())).run().df
    assert [name for name in df if name.startswith("score.fields.")] == [
        "score.fields.precision",
        "score.fields.recall",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "<answer>D</answer> I used the <answer></answer> tags.",
        "<answer>D</answer> It is in <answer>...</answer> as asked.",
        "I will use <answer> tags. <answer>D</answer>",
        "<answer>D</answer> See the `<answer>` and `</answer>` tags.",
        "I skip the <thinking> tags. <answer>D</answer>",
        "<answer>C</answer> No, final: <answer>D",
    ],
)
def test_talk_about_a_tag_is_not_an_answer(reply):
    assert ce.extract_tag("answer")(reply) == "D"


@pytest.mark.parametrize(
    "cell",
    [
        "['Leeds, UK', 'York']",
        "['Leeds, UK' 'York']",
        "['Leeds, UK'\n 'York']",
        "('Leeds, UK', 'York')",
        "{'Leeds, UK', 'York'}",
        "[np.str_('Leeds, UK'), np.str_('York')]",
        '["Leeds, UK", "York",]',
    ],
)
def test_a_list_as_python_prints_it(cell):
    assert list_items(cell) == ["Leeds, UK", "York"]


WRAPPINGS = [
    "X",
    "**X**",
    "`X`",
    "$X$",
    "$$X$$",
    r"\(X\)",
    r"\[ \boxed{X} \]",
    "```\nX\n```",
    "Answer: X",
    "X.",
]
THINKING = [
    "",
    "<think>The answer is Y.</think>",
    "Perhaps \\boxed{Y}</scratchpad>\n",
    "<thinking>\nY\n</thinking>\n\n",
]
WORKING = [
    "X",
    "Y is tempting. Final answer: X",
    "The answer is Y. Wait, that is wrong. The answer is X",
    "Start from Y.\n\n**Answer:** X\n\nSo Y was a trap.",
    "Try Y first. <answer>X</answer> That beats Y.",
]


def dressed(draw, answer, other, worked):
    text = draw.choice(WORKING if worked else ["X"])
    wrapping = draw.choice(WRAPPINGS if text == "X" else WRAPPINGS[:7])
    return (draw.choice(THINKING) + text.replace("X", wrapping)).replace("X", answer).replace("Y", other)


def spelt(draw, value):
    sign, size = "-" * (value < 0), abs(value)
    top, bottom = size.as_integer_ratio()
    forms = [f"{size:f}", f"{size:,.3f}", f"{size:,f}".replace(",", "{,}"), rf"\${size:,.2f}"]
    forms += [
        rf"\frac{{{top}}}{{{bottom}}}",
        rf"{size / 1000:f} \times 10^{{3}}",
        f"{size / 10**6:f} million",
    ]
    forms += [f"{top // bottom} {top % bottom}/{bottom}"] * (bottom > 1)
    return sign + draw.choice(forms)


def test_dressing_an_answer_changes_no_verdict():
    draw = random.Random(0)
    for _ in range(600):
        right, wrong = (Decimal(n) / 4 for n in draw.sample(range(-(10 ** draw.randint(1, 7)), 10**5), 2))
        trials = [
            (s.number(str(right)), spelt(draw, right), spelt(draw, wrong), True),
            (s.choice((pair := draw.sample("ABCDE", 2))[0]), *pair, True),
            (
                s.equals((pair := draw.sample(["C", "x*y", "x/y", "007", "7", "Niger", "退款"], 2))[0]),
                *pair,
                False,
            ),
            (
                s.contains((pair := draw.sample(["Niger", "Nigeria", "18", "8", "A", "D"], 2))[0]),
                *pair,
                False,
            ),
        ]
        for scorer, good, bad, worked in trials:
            assert scorer(reply := dressed(draw, good, bad, worked)).passed, (scorer, reply)
            assert not scorer(reply := dressed(draw, bad, good, worked)).passed, (scorer, reply)


def test_dressing_json_changes_no_verdict():
    draw = random.Random(0)
    pieces = ["a", '"', "\\", "{", "}", "[1]", "\n", ": ", "退款", "'", ","]
    for _ in range(500):
        right = {"city": "".join(draw.choices(pieces, k=4)), "at": [draw.randint(0, 9), 10]}
        wrong = right | {"at": right["at"][::-1]}
        for final, draft in ((right, wrong), (wrong, right)):
            written = json.dumps(final, indent=draw.choice([None, 2]), ensure_ascii=False)
            reply = draw.choice(AROUND_JSON).replace("FINAL", written).replace("DRAFT", json.dumps(draft))
            assert s.fields(right)(reply).passed == (final is right), reply


def test_any_text_is_scored_without_an_error():
    draw = random.Random(0)
    pieces = [
        *"aAC 019.,-/^$\n{}[]()\"'\\*:万",
        r"\frac",
        r"\boxed{",
        "answer is ",
        "<answer>",
        "```",
        "e999",
        " or ",
    ]
    scorers = [
        s.number(1),
        s.number(1, which="any"),
        s.choice("C"),
        s.fields({"a": 1}),
        s.equals("C"),
        s.contains("C"),
    ]
    for _ in range(1500):
        text = "".join(draw.choices(pieces, k=draw.randrange(12)))
        assert all(0 <= scorer(text, cut_off=draw.random() < 0.2).value <= 1 for scorer in scorers)
    assert final_number("9" * 5000) == Decimal("9" * 5000)


@pytest.mark.parametrize(
    "pattern",
    ["((a{1000}){1000}){1000}", "(" * 40 + "a" + ")+" * 40, "(?x)(a {9999}) {9999}", "a" * 10**6],
    ids=len,
)
def test_a_pattern_that_would_not_compile_in_time_is_refused(pattern):
    for make in (
        s.regex,
        lambda p: s.json_schema({"pattern": p}),
        lambda p: s.json_schema({"patternProperties": {p: {}}}),
    ):
        with pytest.raises(ce.EvalError, match="too long to compile"):
            make(pattern)


@pytest.mark.parametrize("keyword", ["title", "additionalProperties", "unevaluatedProperties"])
def test_pattern_properties_have_a_time_limit(keyword, monkeypatch):
    monkeypatch.setattr("claude_evals.parsing.patterns.SECONDS", 0.05)
    scorer = s.json_schema(
        {keyword: "" if keyword == "title" else False, "patternProperties": {"^(a|aa)+$": {}}}
    )
    assert scorer('{"aa": 1}').passed
    with pytest.raises(ce.EvalError, match="took over"):
        scorer(f'{{"{"a" * 90}b": 1}}')


def test_the_confusion_matrix_reads_as_the_scorer_does():
    for scorer, reference, outputs in [
        (s.equals(), ["Mumbai", "Bombay"], ["Bombay", "<think>Delhi</think>$Mumbai$", "Delhi"]),
        (s.choice(), "C", ["A is tempting. ANSWER: C", "(c)", "I pick A"]),
    ]:
        results = run(outputs, scorer, reference=reference)
        assert results.confusion().accuracy.value == pytest.approx(2 / 3) == results.df["passed"].mean()
