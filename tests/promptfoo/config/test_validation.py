"""These tests cover `claude_evals.promptfoo.config.validation`."""

import sys

import pytest

from tests.support.projects import HAIKU, asserting, load, problem, rows


def test_likely_mistakes_are_warned_of():
    with pytest.warns(UserWarning, match="no variable 'context'"):
        load(prompts=["{{text}} {{context}}"])
    with pytest.warns(UserWarning, match="all will pass"):
        load({"t.csv": "text,Expected\nHi,Bye\n"}, tests="t.csv")


IN_CODE = {
    "files": {"p.py": "def call_api(*arguments): return {'output': 'Hi'}"},
    "providers": ["file://p.py"],
}


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"defaults": {"assert": []}}, "'defaults' is ignored. Did you mean 'defaultTest'"),
        ({"tracing": {"enabled": True}}, "'tracing'"),
        ({"providers": [HAIKU], "evaluateOptions": {"delay": 500}}, "hosted model, delay is ignored"),
        ({"commandLineOptions": {"watch": True}}, "'watch'"),
        ({"env": {"OPENAI_TOP_P": 0.5}}, "OPENAI_TOP_P"),
        ({"prompts": [{"id": "ask", "content": "{{text}}"}]}, "prompt setting 'content'"),
        ({"providers": [{"id": "openai:gpt-5-mini", "config": {"temperature": 0}}]}, "does not send it"),
        ({"scenarios": [{"vars": {"text": "a"}}]}, "scenario setting 'vars'"),
        ({"derivedMetrics": [{"name": "f1", "value": "a / b"}]}, "derivedMetrics"),
        ({"providers": [{"id": HAIKU, "config": {"showThinking": True}}]}, "showThinking"),
        ({"providers": [HAIKU], "tests": asserting(options={"showThinking": True})}, "showThinking"),
        (
            IN_CODE | {"providers": [{"id": "file://p.py", "config": {"pythonExecutable": "venv/python"}}]},
            "pythonExecutable is ignored",
        ),
        (IN_CODE | {"env": {"PROMPTFOO_PYTHON": "venv/python"}}, "PROMPTFOO_PYTHON is ignored"),
        (
            {
                "tests": asserting({"type": "python", "value": "1"}),
                "env": {"PROMPTFOO_PYTHON": "venv/python"},
            },
            "PROMPTFOO_PYTHON is ignored",
        ),
        ({"env": {"PROMPTFOO_MAX_EVAL_TIME_MS": 5}}, "PROMPTFOO_MAX_EVAL_TIME_MS"),
    ],
)
def test_no_setting_is_dropped_in_silence(config, words):
    with pytest.warns(UserWarning, match=words):
        load(**config)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"defaultTests": {"assert": []}}, "Did you mean 'defaultTest'"),
        ({"tests": [{"vars": {"text": "a"}, "assertions": [{"type": "is-json"}]}]}, "Did you mean 'assert'"),
        ({"tests": asserting({"type": "is-json", "treshold": 1})}, "Did you mean 'threshold'"),
        ({"providers": [HAIKU], "prompts": [{"raw": "a", "config": {"temprature": 1}}]}, "'temperature'"),
        ({"providers": [HAIKU], "tests": asserting(options={"tranform": "a"})}, "Did you mean 'transform'"),
        ({"prompts": ["{{txet}}"]}, "Did you mean 'text'"),
    ],
)
def test_what_would_change_the_results_unnoticed_is_refused(config, words):
    assert words in problem(**config)


CLOCK = "import time\ndef call_api(*arguments): return {'output': str(time.time())}"


@pytest.mark.parametrize(
    "config",
    [
        {"evaluateOptions": {"delay": 200, "maxConcurrency": 3}},
        {"env": {"PROMPTFOO_DELAY_MS": 200}},
        {"providers": [{"id": "file://p.py", "delay": 200}], "evaluateOptions": {"maxConcurrency": 1}},
    ],
)
def test_delay_spaces_the_calls_to_a_projects_own_provider(config):
    tests = [{"vars": {"text": list("abc")}}]
    df = rows({"p.py": CLOCK}, **{"providers": ["file://p.py"], "tests": tests} | config)
    assert df["output"].astype(float).sort_values().diff().min() >= 0.19


def test_openais_organization_is_sent_only_to_openai():
    env = {"OPENAI_ORGANIZATION": "org-shop"}
    openai, groq = load(providers=["openai:gpt-4o", "groq:llama"], env=env).models.values()
    assert (openai.extra_headers, groq.extra_headers) == ({"OpenAI-Organization": "org-shop"}, {})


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
    assert load(providers=[HAIKU], env={"PROMPTFOO_EVAL_TIMEOUT_MS": 3000}).models[HAIKU].timeout == 3
    load(env={"PROMPTFOO_PYTHON": "venv/python"})
    load(**IN_CODE, env={"PROMPTFOO_PYTHON": sys.executable})
    load(prompts=None, providers=["http://localhost/{{text}}"], env={"PROMPTFOO_DISABLE_TELEMETRY": 1})
    assert load(env={"PROMPTFOO_CACHE_ENABLED": False})._options["cache"] is False


def test_references_that_the_embedder_of_similar_cannot_read_are_found_at_load():
    default = {"assert": [{"type": "similar", "value": "{{text}}", "provider": "local"}]}
    chinese, english = {"vars": {"text": "退款已到账"}}, {"vars": {"text": "It has arrived."}}
    assert "2 of 3 cases" in problem(defaultTest=default, tests=[chinese, chinese, english])
    with pytest.warns(UserWarning, match="1 of 3 cases.*provider"):
        load(defaultTest=default, tests=[chinese, english, english])
