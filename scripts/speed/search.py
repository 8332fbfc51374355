"""Time VectorDB.search_many over 100,000 x 1,024 vectors beside a bare numpy product with argpartition."""

import timeit

import numpy as np

import claude_evals as ce

EXAMPLES, QUERIES, DIMENSIONS, K = 100_000, 500, 1024, 5
vectors = np.random.default_rng(0).standard_normal((EXAMPLES + QUERIES, DIMENSIONS), np.float32)
db = ce.VectorDB(lambda texts: vectors[[int(text) for text in texts]])
db.load_data([{"text": str(number)} for number in range(EXAMPLES)])
texts = [str(number) for number in range(EXAMPLES, EXAMPLES + QUERIES)]


def bare():
    return np.argpartition(vectors[EXAMPLES:] @ db.vectors.T, -K)[:, -K:]


def ours():
    return db.search_many(texts, K)


assert [set(row) for row in bare()] == [{int(hit["metadata"]["text"]) for hit in hits} for hits in ours()]
bare_seconds, our_seconds = (min(timeit.repeat(search, number=1, repeat=5)) for search in (bare, ours))
print(
    f"{QUERIES} queries: numpy {bare_seconds:.2f} s, ours {our_seconds:.2f} s, {our_seconds / bare_seconds:.2f}x"
)
