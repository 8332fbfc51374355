"""A list in a cell is read however it was written."""

import json
import random

import pytest

from claude_evals.parsing.cells import cell_value, list_items


@pytest.mark.parametrize(
    "cell",
    [
        "['Leeds, UK', 'York']",
        "['Leeds, UK' 'York']",
        "['Leeds, UK'\n 'York']",
        "('Leeds, UK', 'York')",
        "{'Leeds, UK', 'York'}",
        "[np.str_('Leeds, UK'), np.str_('York')]",
        '["Leeds, UK", "York",]',
    ],
)
def test_a_list_as_python_prints_it(cell):
    assert list_items(cell) == ["Leeds, UK", "York"]


def test_a_list_comes_back_from_each_way_of_printing_it():
    draw = random.Random(0)
    for _ in range(200):
        items = [
            "".join(draw.choices("ab ,;'\"[(1退", k=draw.randint(1, 6))) for _ in range(draw.randint(1, 4))
        ]
        for cell in (json.dumps(items), repr(items), repr(tuple(items))):
            assert cell_value(cell) == list_items(cell) == items


@pytest.mark.parametrize("text", ["(see above)", "(1, 2)", "{name}", '("Hi," she said)', "{'a': }"])
def test_text_in_brackets_stays_text(text):
    assert cell_value(text) == text
