"""These tests check the marks and excerpts of two texts."""

import random

from claude_evals.display.text_differences import excerpt_text, marked
from tests.support.made_up import awkward_text


def test_marks_and_excerpts_of_any_two_texts():
    rng = random.Random(0)
    for _ in range(300):
        start, one, other, end = (
            " ".join(awkward_text(rng) for _ in range(rng.randrange(30))) for _ in range(4)
        )
        first_text, second_text = start + one + end, start + other + end
        assert "".join(piece for piece, _ in marked(first_text, second_text)) == first_text
        if first_text.split() != second_text.split():
            assert excerpt_text(first_text, second_text) != excerpt_text(second_text, first_text)
