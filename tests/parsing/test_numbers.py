"""Numbers are read in any spelling, and never guessed."""

import csv

import pytest

from claude_evals import scorers as s
from claude_evals.parsing.numbers import final_number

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


@pytest.mark.parametrize(
    "reply",
    [
        "Net: -**6**",
        "The answer is -**6**.",
        "Answer: −**6**",
        "Net: -$**6**",
        "Net: -**$6**",
        "It is -`6`",
        "-*6*",
    ],
)
def test_a_minus_sign_outside_the_emphasis_belongs_to_the_number(reply):
    assert s.number(-6)(reply).passed and not s.number(6)(reply).passed


def test_a_bullet_before_a_bold_number_is_no_minus_sign():
    assert s.number(6)("Net:\n- **6**").passed


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("Twelve.", 12),
        ("**Zero**", 0),
        ("Of the 8, 5 were eaten. The answer is three.", 3),
        ("<answer>ninety-nine</answer>", 99),
        ("The answer is one of these: 4", 4),
    ],
)
def test_a_number_in_words_counts_only_as_the_whole_answer(reply, value):
    assert final_number(reply) == value
