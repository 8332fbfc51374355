"""Provoke a message, check its advice, do what it says, and check that this helped."""

import warnings
from contextlib import contextmanager

import pytest

import claude_evals as ce


@contextmanager
def error_says(advice):
    with pytest.raises(ce.EvalError) as raised:
        yield
    assert advice in str(raised.value), raised.value


def printed(shown):
    return " ".join(repr(shown).split())


def passes(experiment, **options):
    return _helped(experiment.run(**options))


def _attempt(action):
    """Return what `action` gives or raises, and all that its user reads."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            outcome = action()
        except ce.EvalError as error:
            outcome = error
    texts = [str(outcome), *(str(warning.message) for warning in caught)]
    if isinstance(outcome, ce.Results):
        texts += outcome.df["error"].dropna().tolist()
    return outcome, " ".join(" ".join(texts).split())


def _helped(outcome):
    """A run helped if every row passed, and a gate if it passed. Anything else must be true."""
    if isinstance(outcome, ce.Results):
        return len(outcome.df) > 0 and outcome.df["passed"].fillna(False).all()
    return not isinstance(outcome, ce.EvalError) and bool(outcome)


def follow(provoke, advice, *remedies):
    """Check that `provoke()` gives `advice`, and that each remedy works without hearing it again."""
    _, message = _attempt(provoke)
    assert advice in message, message
    assert remedies
    for remedy in remedies:
        outcome, message = _attempt(remedy)
        assert _helped(outcome), message
        assert advice not in message, message


def follow_by_changing(attempt, mistake, advice, *fixes):
    """Follow advice about the keywords of `attempt`. The mistake and each fix are all of its keywords."""
    follow(lambda: attempt(**mistake), advice, *(lambda fix=fix: attempt(**fix) for fix in fixes))


def table(*rows):
    """Run a test of `row` for each row, which holds a provocation, the advice, and one or more remedies."""
    return pytest.mark.parametrize("row", rows, ids=[row[1] for row in rows])
