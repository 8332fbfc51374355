"""How often an interval holds the truth, in seeded simulations."""

import numpy as np

SIZES = [20, 68, 500]


def coverage(draw, n, trials):
    """Return the share of intervals that hold the truth. `draw(rng, n)` returns a truth and its interval."""
    rng = np.random.default_rng(n)
    draws = (draw(rng, n) for _ in range(trials))
    return np.mean([interval.low <= truth <= interval.high for truth, interval in draws])
