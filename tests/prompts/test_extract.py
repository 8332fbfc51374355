"""The final answer is taken from a reply, and never a draft."""

import random

import pytest

import claude_evals as ce


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<category>Billing</category>", "Billing"),
        ("Billing</category>", "Billing"),
        ("<Category>\n Billing", "Billing"),
        ("Billing", "Billing"),
        ("<category>Claims</category> No: <category>Billing</category>", "Billing"),
        ("<scratchpad><category>Claims</category></scratchpad><category>Billing</category>", "Billing"),
        ("Perhaps <category>Claims</category></scratchpad>\nBilling", "Billing"),
        ("<category>Billing</category><thinking>or <category>Claims</category></thinking>", "Billing"),
        ("<scratchpad>It is <category>Claims</category>", ""),
        ("<category>Billing</category> I used the <category> tag.", "Billing"),
    ],
)
def test_extract_tag_takes_the_final_answer(reply, answer):
    assert ce.extract_tag("category")(reply) == answer


def test_no_draft_is_ever_taken_from_the_reasoning():
    draw = random.Random(0)
    pieces = ["<category>", "</category>", "DRAFT", "<category>DRAFT</category>", "\n", "<", "<think>"]
    for _ in range(500):
        reasoning = "<scratchpad>" + "".join(draw.choices(pieces, k=draw.randint(0, 8)))
        assert ce.extract_tag("category")(reasoning) == ""
        assert ce.extract_tag("category")(f"{reasoning}</scratchpad><category>Final</category>") == "Final"
