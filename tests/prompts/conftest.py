"""The tests in this folder share these fixtures."""

import pytest

import claude_evals as ce
from tests.support.labelled_examples import EXAMPLES


@pytest.fixture
def db():
    def count(texts):
        return [[text.count("card"), text.count("fee"), 0.1] for text in texts]

    return ce.VectorDB(count).load_data(EXAMPLES)
