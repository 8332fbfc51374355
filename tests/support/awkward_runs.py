"""Seeded runs full of text and values that are hard to store."""

import random
from datetime import UTC, date, datetime

from tests.support.made_up import awkward_text, make_run


def random_run(seed, more=()):
    rng = random.Random(seed)

    def text():
        return rng.choice([None, awkward_text(rng), awkward_text(rng), *more])

    def outcome():
        texts = {name: text() for name in ("raw", "output", "reason", "request", "thinking")}
        return texts | {
            "passed": rng.choice([True, False, None]),
            "score": rng.choice([-0.5, rng.random(), None]),
        }

    values = [
        7,
        2**70,
        0.1,
        True,
        None,
        [1, "a"],
        {"k": None},
        date(2026, 1, 31),
        datetime(2026, 1, 31, tzinfo=UTC),
    ]
    size = rng.randint(1, 6)
    cases = [
        {"text": text(), "output": text(), "case": text(), "值": rng.choice(values)} for _ in range(size)
    ]
    outcomes = {f"{awkward_text(rng)}{n}": [(outcome(), outcome()) for _ in cases] for n in range(2)}
    return make_run(outcomes, cases=cases, info={"spent": rng.random(), "stopped": text()})
