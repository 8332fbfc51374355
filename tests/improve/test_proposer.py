from random import Random

import pytest

from claude_evals import EvalError
from claude_evals.core.reply import Reply
from claude_evals.improve.proposer import fenced, read_proposal

WITH_A_BARE_FENCE = 'Answer like this:\n```\n{"team": "Billing"}\n```\nTicket: {{text}}'


def test_any_text_comes_back_from_its_fence():
    random, pieces = Random(0), ["```", "````json", "~~~", "{{text}}", "a", " ", "\n", "\n", "é"]
    for _ in range(500):
        if text := "".join(random.choices(pieces, k=random.randint(1, 9))).strip():
            assert read_proposal(Reply(f"Here:\n{fenced(text)}\nDone.")) == text


@pytest.mark.parametrize(
    ("before", "after"), [("Here it is:\n", ""), ("", "\nGood luck!"), ("Try:\n", "\nDone.")]
)
def test_a_bare_inner_fence_never_leaves_only_the_last_line(before, after):
    with pytest.raises(EvalError, match="two ways"):
        read_proposal(Reply(f"{before}```\n{WITH_A_BARE_FENCE}\n```{after}"))


def test_a_reply_that_is_one_block_keeps_its_bare_inner_fence():
    assert read_proposal(Reply(f"```\n{WITH_A_BARE_FENCE}\n```")) == WITH_A_BARE_FENCE


@pytest.mark.parametrize("between", ["Try this:", "**New prompt:**", "## The new prompt\n"])
def test_the_last_of_two_introduced_blocks_is_the_proposal(between):
    assert read_proposal(Reply(f"It was:\n```\nold\n```\n{between}\n```\nnew\n```")) == "new"
