from types import SimpleNamespace

import pytest

from claude_evals.display import progress


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr(progress, "time", clock)
    return clock


def started(rows, **options):
    display = progress.Progress(shown=False)
    display.expect(rows, **options)
    return display


def test_a_slow_first_call_does_not_change_the_time_left(clock):
    display = started(100)
    for clock.now in range(40, 90, 2):  # The first row takes 40 seconds, and each of the others takes 2.
        display.finish()
        rows_left = 99 - (clock.now - 40) // 2
        time_left = progress.tqdm.format_interval(2 * rows_left + 1)
        assert "left" not in display.line() or display.line().endswith(f"about {time_left} left")
    assert display.line() == "25 of 100 rows, about 02:31 left"


def test_the_time_before_the_rows_are_expected_is_not_counted(clock):
    display = progress.Progress(shown=False)
    clock.now = 600  # The model has been downloaded and loaded.
    display.expect(20)
    for clock.now in range(602, 622, 2):
        display.finish()
    assert display.line() == "10 of 20 rows, about 00:19 left"


def test_baselines_that_are_still_to_come_take_no_time(clock):
    display = started(400, instant=300)
    for clock.now in range(1, 51):
        display.finish()
        display.finish(baseline=True)
    assert display.line() == "100 of 400 rows, about 00:50 left"


def test_rows_that_end_together_do_not_promise_a_quick_end(clock):
    display = started(250)
    for clock.now in range(30, 180, 30):  # Every 30 seconds, 25 calls return.
        for _ in range(25):
            display.finish()
        assert ("left" in display.line()) == (clock.now > 30)
    assert display.line() == "125 of 250 rows, about 02:12 left"  # It will take 02:30.
