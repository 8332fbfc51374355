"""These tests check that shortened names stay distinct."""

import random

from claude_evals.display.names import short_names


def test_names_never_shorten_alike():
    rng, words = (
        random.Random(0),
        ["retrieval", "with", "five", "v1", "v2", "_", " ", " | ", "提示", "x" * 50],
    )
    for _ in range(100):
        stem = rng.choices(words, k=20)
        names = {"".join([*stem[:n], rng.choice(words), *stem[n:]]) for n in rng.sample(range(21), 8)}
        labels = short_names(names, 28)
        assert len(set(labels)) == len(names) and max(map(len, labels)) <= 46
