"""Helpers for the tests of summaries, comparisons and recommendations."""

from tests.support.made_up import make_run


def printed(result):
    """Return what printing a result shows, on one line."""
    return " ".join(repr(result).split())


def temperature_run(outcomes, **options):
    """Return a run whose variants are named by a prompt's letter and a temperature, as in "a0"."""
    parts = {name: {"prompt": name[0], "model": "m", "temperature": float(name[1])} for name in outcomes}
    return make_run(outcomes, parts=parts, **options)
