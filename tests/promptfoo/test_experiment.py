"""These tests cover `claude_evals.promptfoo.experiment`."""

import pytest

import claude_evals as ce
from tests.support.projects import asserting, load


def test_it_is_an_ordinary_experiment():
    experiment = load(
        prompts=[{"raw": "Say {{text}}", "label": "say"}],
        tests=asserting({"type": "contains", "value": "Hi"}),
    )
    assert isinstance(experiment, ce.Experiment) and repr(experiment.prompts["say"]) == "Prompt('say')"
    experiment.models["upper"] = ce.Model(lambda request: request.text.upper())
    experiment.prompts["plain"] = ce.Prompt("{{text}}!")
    experiment.scorers["short"] = ce.scorers.regex("^.{0,3}$")
    results = experiment.run()
    assert results.df["output"].tolist() == ["Say Hi", "SAY HI", "Hi!", "HI!"]
    assert results.df["passed"].tolist() == [False, False, True, False]
    assert results.rescore(experiment.scorers["assert"]).df["passed"].tolist() == [True, False, True, False]
    remade = ce.Experiment(
        experiment.cases, experiment.prompts["say"], lambda request: request.text, experiment.scorers
    )
    assert remade.run().df["passed.assert"].tolist() == [True]


@pytest.mark.slow
def test_provenance_follows_the_files():
    def info(check="True", prompt="a", texts=("Hi",)):
        files = {"c.py": f"def get_assert(o, c): return {check}", "p.py": f"def ask(c): return {prompt!r}"}
        default = {"assert": [{"type": "python", "value": "file://c.py"}]}
        tests = [{"vars": {"text": text}} for text in texts]
        found = load(files, prompts=["p.py:ask"], defaultTest=default, tests=tests).run().info
        return found["scorers"], [variant["prompt"] for variant in found["variants"].values()]

    assert info() == info(texts=("Hi", "Bye"))
    assert info(check="1")[0] != info()[0] and info(prompt="b")[1] != info()[1]
