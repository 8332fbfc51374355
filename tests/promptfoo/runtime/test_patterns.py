"""These tests cover `claude_evals.promptfoo.runtime.patterns`."""

import random
import re

from claude_evals.promptfoo.runtime.patterns import search
from tests.support.projects import noise


def test_patterns_agree_with_pythons_on_plain_text():
    generator, compared = random.Random(4), 0
    pieces = [
        "a",
        "b",
        ".",
        "\\d",
        "\\w",
        "\\s",
        "\\S",
        "[ab]",
        "[^a]",
        "[\\s.$]",
        "(a|1)",
        "*",
        "?",
        "^",
        "$",
        "\\b",
        "\\$",
    ]
    for _ in range(1000):
        pattern, text = noise(generator, pieces, 5), noise(generator, list("ab1 .$"))
        try:
            expected = bool(re.search(pattern, text))
        except re.error:
            continue
        compared += 1
        assert search(pattern, text) == expected, (pattern, text)
    assert compared > 500
