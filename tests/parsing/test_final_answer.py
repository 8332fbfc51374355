"""The final answer is found however a reply presents it."""

import random
from decimal import Decimal

import pytest

from claude_evals import scorers as s
from tests.support.scoring import score_outputs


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
    results = score_outputs(passes + fails, scorer, "truncated")
    expected = [True] * len(passes) + [False] * len(fails)
    assert results.df["passed"].tolist() == results.rescore(scorer).df["passed"].tolist() == expected
    assert "no final answer" in results.df["reason"][len(passes)]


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
