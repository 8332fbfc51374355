"""These tests cover `claude_evals.promptfoo.runtime.nunjucks`."""

import random
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.promptfoo.runtime.templates import BrokenTemplate, Templates
from tests.support.projects import TEMPLATE_PIECES, noise, rows


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set s = 'ab' %}" + "{% set s = s + s %}" * 60 + "{{ s }}",
        "{{ text.__class__.__mro__[1].__subclasses__() }}",
        "{% include '../outside.txt' %}",
    ],
    ids=["loops", "doubling", "attributes", "include"],
)
def test_templates_stay_in_their_sandbox(template):
    Path("outside.txt").write_text("private")
    Path("project").mkdir()
    with pytest.raises(ce.EvalError):
        Templates(Path("project").absolute(), {}).render(template, {"text": "Hi"})


def test_templates_may_include_the_projects_files():
    df = rows({"part.j2": "part {{text}}"}, prompts=["{% include 'part.j2' %}"])
    assert df["output"].tolist() == ["part Hi"]


def test_any_template_renders_or_is_refused():
    generator, templates = random.Random(0), Templates(Path.cwd(), {})
    pieces = [
        *TEMPLATE_PIECES,
        "if",
        "endif",
        "for x in",
        "endfor",
        "(",
        ")",
        "[",
        "]",
        ".",
        "upper",
        "==",
        "0",
        "/",
    ]
    rendered = 0
    for _ in range(400):
        try:
            rendered += isinstance(
                templates.render("{{ " + noise(generator, pieces, 4) + " }}", {"text": "Hi"}), str
            )
        except BrokenTemplate as error:
            assert "The template" in str(error)
    assert rendered > 40


@pytest.mark.parametrize(
    ("expression", "in_javascript"),
    [
        ("(2.5).toFixed(0)", "3"),
        ("(-2.5).toFixed()", "-3"),
        ("(0.125).toFixed(2)", "0.13"),
        ("(1.005).toFixed(2)", "1.00"),
        ("3 > 2 > 1", "false"),
        ("0 < 5 < 3", "true"),
        ("1 === 1 === true", "true"),
    ],
)
def test_rounding_and_chained_comparisons_are_javascripts(expression, in_javascript):
    assert rows(prompts=["Is {{ " + expression + " }}"])["output"][0] == f"Is {in_javascript}"


def test_an_included_file_is_read_again_after_an_edit():
    for text in ("one", "two"):
        assert rows({"part.txt": text}, prompts=['{% include "part.txt" %}'])["output"][0] == text
