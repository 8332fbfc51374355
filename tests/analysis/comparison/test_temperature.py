"""Whether temperature matters."""

from tests.support.made_up import first
from tests.support.verdicts import printed, temperature_run


def test_temperature_matters_for_one_prompt_and_not_the_other():
    run = temperature_run(
        {"a0": first(40, 40), "a1": first(20, 40), "b0": first(30, 40), "b1": first(32, 40)}
    )
    table = run.temperature_effect()
    assert table[["prompt", "best", "matters"]].to_numpy().tolist() == [["a", 0, True], ["b", 1, False]]
    assert 'Temperature matters for "a"' in printed(run) and "not shown to matter elsewhere" in printed(run)
