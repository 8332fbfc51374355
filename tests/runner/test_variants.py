from pathlib import Path

from tests.support.jobs import echo, echo_job


def test_variants_are_named_by_what_varies():
    Path("polite.txt").write_text("Please: {{input}}")

    def names(prompts, models):
        return list(echo_job(1, models, prompts=prompts).run().summary().index)

    assert names(None, echo) == ["echo"]
    assert names({"terse": "{{input}}"}, echo) == ["terse"]
    assert names([Path("polite.txt"), "{{input}}"], echo) == ["polite", "prompt"]
    assert names([{"role": "user", "content": "{{input}}"}], {"a": echo, "b": echo}) == ["a", "b"]
    assert names({"x": "{{id}}", "y": "{{input}}"}, [lambda r: "", lambda r: ""])[1] == "x | function 2"
