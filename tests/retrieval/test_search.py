import numpy as np
import pytest

import claude_evals as ce


@pytest.mark.parametrize("seed", range(5))
def test_search_agrees_with_a_full_sort(seed):
    random = np.random.default_rng(seed)
    vectors, k = random.normal(size=(220, 8)), int(random.integers(1, 300))
    db = ce.VectorDB(lambda texts: vectors[[int(text) for text in texts]])
    db.load_data([{"text": str(number)} for number in range(200)])
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    for query, hits in enumerate(db.search_many(map(str, range(200, 220)), k), 200):
        expected = np.sort(units[:200] @ units[query])[::-1][:k]
        assert [hit["similarity"] for hit in hits] == pytest.approx(expected, abs=1e-5)
        assert int(hits[0]["metadata"]["text"]) == np.argmax(units[:200] @ units[query])
    assert db.vectors.dtype == np.float32
