"""Every built-in rule gives the verdict that a careful person would, and says what it read."""

import random
import re
from decimal import Decimal

import pytest

from claude_evals import EvalError
from claude_evals import scorers as s
from claude_evals.parsing.numbers import final_number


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
def test_replies_are_read_as_a_careful_person_would(scorer, passes, fails):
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


@pytest.mark.parametrize("rule", [s.equals, s.contains, s.keywords, s.rouge, s.regex])
def test_the_bare_name_of_a_column_of_answers_is_refused(rule):
    with pytest.raises(EvalError, match=r"For the column, write .*{{label}}"):
        rule("label").check([{"label": "urgent"}])
    rule("topic").check([{"topic": "Fees"}])
