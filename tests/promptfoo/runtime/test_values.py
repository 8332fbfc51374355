"""These tests cover `claude_evals.promptfoo.runtime.values`."""

from tests.support.projects import rows


def test_a_number_that_json_lacks_is_null():
    files = {
        "tests.py": "def generate_tests(): return [{'vars': {'gap': float('nan'), 'far': [float('inf')]}}]",
        "check.js": "module.exports = (output, context) => context.vars.gap === null",
    }
    checks = [
        {"type": "javascript", "value": code} for code in ("context.vars.gap === null", "file://check.js")
    ]
    df = rows(files, prompts=["{{gap}} {{far | dump}}"], tests="tests.py", defaultTest={"assert": checks})
    assert df[["output", "reason"]].to_numpy().tolist() == [["NaN [null]", "All assertions passed"]]
