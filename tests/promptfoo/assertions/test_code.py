"""These tests cover `claude_evals.promptfoo.assertions.code`."""

from pathlib import Path

from tests.support.projects import asserting, rows


def test_variables_in_inline_python_are_values():
    tests = [
        *asserting({"type": "python", "value": "len(output) == {{text}}"}, text="1"),
        *asserting({"type": "python", "value": "{{text}}"}, text="len(output) > 5"),
        *asserting({"type": "python", "value": "len(output) == {{text}}"}, text="open('made', 'w')"),
        *asserting({"type": "python", "value": "{% if text %}True{% endif %}"}),
    ]
    df = rows(tests=tests)
    assert df["passed"][:2].all() and df["status"].tolist() == ["ok", "ok", "error", "error"]
    assert not Path("made").exists()
