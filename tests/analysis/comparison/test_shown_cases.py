from tests.support.made_up import make_run


def test_a_comparison_shows_the_text_of_each_case_and_no_latency_of_nothing():
    parts = {"a": {"latency": 1e-5}, "b": {"latency": 2e-5}}
    shown = repr(make_run({"a": [True, True], "b": [True, False]}, parts=parts).compare("a", "b"))
    assert "Case 1" in shown and "latency" not in shown
