"""These tests cover `claude_evals.promptfoo.runtime.template_limits`."""

import re
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.promptfoo.runtime.templates import Templates


@pytest.mark.parametrize(
    "expression",
    [
        "range(99999999) | sum",
        "text | center(300000)",
        "text | indent(width=300000)",
        "text | batch(300000, 'a') | first",
        "text | slice(300000) | list",
    ],
)
def test_a_filter_cannot_run_away_without_a_loop(expression):
    templates = Templates(Path.cwd(), {})
    with pytest.raises(ce.EvalError, match="may take up to"):
        templates.render(f"{{{{ {expression} }}}}", {"text": "Hi"})
    assert templates.render(re.sub(r"\d+", "3", f"{{{{ {expression} }}}}"), {"text": "Hi"})
