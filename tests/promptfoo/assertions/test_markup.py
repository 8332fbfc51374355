"""These tests cover `claude_evals.promptfoo.assertions.markup`."""

import json
import random

from claude_evals.promptfoo.assertions.markup import MARKUP_CHECKS
from tests.support.projects import TEMPLATE_PIECES, noise


def test_json_is_found_wherever_it_stands():
    generator = random.Random(5)
    for _ in range(200):
        value = json.dumps({"key": noise(generator, TEMPLATE_PIECES)})
        text = (
            noise(generator, ["{", "}", "[", " word ", "\n"])
            + " "
            + value
            + noise(generator, TEMPLATE_PIECES)
        )
        assert MARKUP_CHECKS["contains-json"](text, {"required": ["key"]}, None).passed, text
