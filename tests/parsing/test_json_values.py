"""The final JSON value is found among prose and drafts."""

import json
import random

import pytest

from claude_evals import scorers as s
from claude_evals.parsing.json_values import find_json
from tests.support.scoring import score_outputs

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
    return score_outputs(["x"], s.judge({"mark": "Good."}, model=lambda request: reply)).df.iloc[0]


@pytest.mark.parametrize("reply", AROUND_JSON)
def test_the_final_json_counts(reply):
    final = {"city": "Oslo [1] {x}", "mark": 8}
    reply = reply.replace("FINAL", json.dumps(final)).replace("DRAFT", '{"city": "Bergen", "mark": 3}')
    assert find_json(reply) == final and s.fields(final)(reply).passed and marks(reply)["score"] == 0.8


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
