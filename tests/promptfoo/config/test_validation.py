"""These tests cover `claude_evals.promptfoo.config.validation`."""

import pytest

from tests.support.projects import HAIKU, asserting, load


def test_likely_mistakes_are_warned_of():
    with pytest.warns(UserWarning) as caught:
        load(prompts=["{{txet}}"], tests=asserting(asserts=[]), derivedMetrics=[{"name": "f1"}])
    for words in ("Did you mean 'text'", "Did you mean 'assert'", "derivedMetrics"):
        assert any(words in str(warning.message) for warning in caught)
    with pytest.warns(UserWarning, match="all will pass"):
        load({"t.csv": "text,Expected\nHi,Bye\n"}, tests="t.csv")


IN_CODE = {
    "files": {"p.py": "def call_api(*arguments): return {'output': 'Hi'}"},
    "providers": ["file://p.py"],
}


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"defaultTests": {"assert": []}}, "'defaultTests' is ignored. Did you mean 'defaultTest'"),
        ({"tracing": {"enabled": True}}, "'tracing'"),
        ({"evaluateOptions": {"delay": 500}}, "delay is ignored"),
        ({"commandLineOptions": {"watch": True}}, "'watch'"),
        ({"env": {"OPENAI_TOP_P": 0.5}}, "OPENAI_TOP_P"),
        ({"prompts": [{"id": "ask", "content": "{{text}}"}]}, "prompt setting 'content'"),
        ({"providers": [{"id": "openai:gpt-5-mini", "config": {"temperature": 0}}]}, "does not send it"),
        (
            IN_CODE | {"providers": [{"id": "file://p.py", "config": {"pythonExecutable": "a"}}]},
            "pythonExecutable",
        ),
        (IN_CODE | {"evaluateOptions": {"timeoutMs": 5}}, "timeoutMs"),
        ({"providers": [{"id": "echo", "delay": 500}]}, "provider setting 'delay'"),
        ({"providers": [{"id": HAIKU, "config": {"showThinking": True}}]}, "showThinking"),
        ({"providers": [HAIKU], "prompts": [{"raw": "a", "config": {"temprature": 1}}]}, "'temprature'"),
        ({"providers": [HAIKU], "tests": asserting(options={"tranform": "a"})}, "Did you mean 'transform'"),
        ({"tests": asserting({"type": "is-json", "treshold": 1})}, "Did you mean 'threshold'"),
        ({"scenarios": [{"vars": {"text": "a"}}]}, "scenario setting 'vars'"),
    ],
)
def test_no_setting_is_dropped_in_silence(config, words):
    with pytest.warns(UserWarning, match=words):
        load(**config)


@pytest.mark.filterwarnings("error")
def test_settings_that_have_an_effect_get_no_warning():
    experiment = load(
        providers=[HAIKU],
        prompts=[{"raw": "{{text}}", "config": {"temperature": 1}}],
        evaluateOptions={"timeoutMs": 5000},
        assertionTemplates={"a": {}},
        sharing=False,
    )
    assert experiment.models[HAIKU].timeout == 5
    load(prompts=None, providers=["http://localhost/{{text}}"], env={"PROMPTFOO_DISABLE_TELEMETRY": 1})
    assert load(env={"PROMPTFOO_CACHE_ENABLED": False})._options["cache"] is False
