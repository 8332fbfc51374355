import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job


def test_a_prompt_is_rendered_once_for_each_case(server):
    seen = []
    models = ce.grid(HAIKU, temperature=[0, 0.5, 1])
    echo_job(4, models, prompts=lambda case: seen.append(case["id"]) or case["input"], repeats=2).run()
    assert seen == ["c0", "c1", "c2", "c3"] and len(server.bodies) == 24
