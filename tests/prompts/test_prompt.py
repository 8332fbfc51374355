"""Mistakes in a prompt raise our own error."""

import pytest

import claude_evals as ce
from tests.support.labelled_examples import EXAMPLES


@pytest.mark.parametrize(
    "mistake",
    [
        lambda db: ce.extract_tag("<category>"),
        lambda db: ce.prompts.simple_classify("Cards, Fees"),
        lambda db: ce.prompts.simple_classify([]),
        lambda db: ce.prompts.rag_classify(["Cards"], EXAMPLES),
        lambda db: ce.prompts.rag_classify(["Cards"], db, style="json"),
        lambda db: ce.prompts.rag_classify(["Cards"], db, label="intent"),
        lambda db: ce.Prompt([{"role": "system", "content": "Alone"}]).render({}),
        lambda db: ce.Prompt([{"role": "robot", "content": "Hi"}]).render({}),
    ],
)
def test_mistakes_raise_our_own_error(db, mistake):
    with pytest.raises(ce.EvalError):
        mistake(db)
