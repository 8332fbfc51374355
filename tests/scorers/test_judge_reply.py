"""A judge's small mistakes are forgiven, and its drafts never count."""

import pytest

from claude_evals import scorers as s
from tests.support.scoring import score_outputs


def marks(reply):
    return score_outputs(["x"], s.judge({"mark": "Good."}, model=lambda request: reply)).df.iloc[0]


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
