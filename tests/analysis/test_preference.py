import pytest

import claude_evals as ce
from tests.support.made_up import make_run


def test_a_judge_is_not_asked_in_the_order_of_a_sorted_file():
    asked = []

    def judge(request):
        asked.append(request.case["n"])
        return "Hmm."

    run = make_run({"a": [True] * 20, "b": [False] * 20}, cases=[{"input": "Hi", "n": n} for n in range(20)])
    with pytest.raises(ce.EvalError, match="No pair was judged"):
        run.pairwise("a", "b", judge=judge, concurrency=1)
    assert max(list(dict.fromkeys(asked))[:5]) >= 10
