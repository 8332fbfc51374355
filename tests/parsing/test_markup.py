"""Talk about a tag is not a tag."""

import pytest

import claude_evals as ce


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
