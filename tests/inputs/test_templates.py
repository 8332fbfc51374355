"""Templates substitute a case's values once, and reach into nested values."""

import random

import pytest

import claude_evals as ce
from claude_evals.inputs.templates import render


def test_data_is_substituted_once():
    draw = random.Random(0)
    for _ in range(300):
        a, b = ("".join(draw.choices(["{{a}}", "{{b}}", "{", "}", "\\1", "{%", "字"], k=5)) for _ in range(2))
        assert render('{"x": {{a}} | {{ b }} }', {"a": a, "b": b}) == f'{{"x": {a} | {b} }}'


def test_nested_placeholders():
    case = {"doc": {"title": "A", "none": None}, "doc.title": "column", "tags": ["x"]}
    assert render("{{doc.title}}|{{doc.none.more}}|{{ user['name'] }}", case) == "column||{{ user['name'] }}"
    for slip, message in [
        ("doc.titel", "Did you mean 'title'"),
        ("tags[1]", "no key '1'"),
        ("docs['title']", "Did you mean 'doc'"),
    ]:
        with pytest.raises(ce.EvalError, match=message):
            render(f"{{{{{slip}}}}}", case)
