"""These tests cover `claude_evals.promptfoo.assertions.contexts`."""

from tests.support.projects import rows


def test_transforms_at_every_level():
    names = ("provider", "default", "test", "assertion")
    code = "".join(f"def {name}(output, context): return output + ' {name}'\n" for name in names)
    code += "def get_transform(output, context): return {'n': len(output), 'text': context['vars']['text']}\n"
    code += "def nothing(output, context): pass\ndef shout(variables, context): return {'text': 'HI'}"
    df = rows(
        {"t.py": code},
        providers=[{"id": "echo", "transform": "file://t.py:provider"}],
        defaultTest={"vars": {"text": "Hi"}, "options": {"transform": "file://t.py:default"}},
        tests=[
            {
                "assert": [
                    {"type": "regex", "value": "default assertion$", "transform": "file://t.py:assertion"}
                ]
            },
            {"options": {"transform": "file://t.py:test", "transformVars": "file://t.py:shout"}},
            {
                "options": {"transform": "file://t.py"},
                "assert": [{"type": "python", "value": "output['n'] == 11"}],
            },
            {"options": {"transform": "file://t.py:nothing"}},
        ],
    )
    assert df["output"].tolist() == ["Hi provider default", "HI provider test", '{"n":11,"text":"Hi"}', None]
    assert df["passed"][:3].all() and df["raw"].tolist() == ["Hi", "HI", "Hi", "Hi"]
    assert "returned nothing" in df["error"][3]
