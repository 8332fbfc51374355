import numpy as np
import pytest

import claude_evals as ce
from tests.support.embedding import EXAMPLES, length


def test_the_cookbook_figures(shared_data):
    db = ce.VectorDB().load_db(shared_data / "cookbook" / "vector_db.pkl")
    tickets = ce.read_cases(shared_data / "cookbook" / "test.tsv")
    nearest = [hits[0]["metadata"]["label"] for hits in db.search_many(tickets["text"], k=1)]
    assert (tickets["label"] == nearest).sum() == 66
    for threshold, full in {0.75: 66, 0.85: 9}.items():
        with pytest.warns(UserWarning, match=f"leaves {68 - full} of 68"):
            found = db.search_many(tickets["text"], 5, threshold)
        assert sum(len(hits) == 5 for hits in found) == full


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: ce.VectorDB("minilm"),
        lambda: ce.VectorDB("voyage-4").load_data(EXAMPLES),
        lambda: ce.VectorDB(length).search("empty"),
        lambda: ce.VectorDB(length).load_data([{"text": " "}]),
        lambda: ce.VectorDB(length).load_data(EXAMPLES).search("a", k=0),
        lambda: ce.VectorDB(length).load_data(EXAMPLES).search("a", similarity_threshold=75),
        lambda: ce.VectorDB(length).load_data(EXAMPLES).search_many("one text"),
        lambda: ce.VectorDB(lambda texts: [[1, 2]]).load_data(EXAMPLES),
        lambda: ce.VectorDB(lambda texts: [[np.nan], [1]]).load_data(EXAMPLES),
    ],
)
def test_mistakes_raise_our_own_error(mistake):
    with pytest.raises(ce.EvalError):
        mistake()
