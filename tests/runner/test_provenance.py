import claude_evals as ce
from tests.support.jobs import echo, echo_job


def test_the_record_tells_what_changed():
    def record(**options):
        return echo_job(2, echo, **options).run().info

    first, again, other = record(), record(), record(prompts="Now: {{input}}")
    assert first["variants"] == again["variants"] and first["cases"] == other["cases"]
    before, after = first["variants"]["echo"], other["variants"]["echo"]
    assert [name for name in before if before[name] != after[name]] == ["prompt", "requests"]
    assert record(transform=ce.extract_tag("a"))["transform"] != record(transform=str.strip)["transform"]
