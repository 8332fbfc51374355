import claude_evals as ce
from claude_evals.runner.provenance import identity
from tests.support.chinese_suite import CHINESE_EXAMPLES, by_length
from tests.support.jobs import echo, echo_job


def test_the_record_tells_what_changed():
    def record(**options):
        return echo_job(2, echo, **options).run().info

    first, again, other = record(), record(), record(prompts="Now: {{input}}")
    assert first["variants"] == again["variants"] and first["cases"] == other["cases"]
    before, after = first["variants"]["echo"], other["variants"]["echo"]
    assert [name for name in before if before[name] != after[name]] == ["prompt", "requests"]
    assert record(transform=ce.extract_tag("a"))["transform"] != record(transform=str.strip)["transform"]


def test_the_number_of_examples_is_part_of_a_prompt():
    db = ce.VectorDB(by_length).load_data(CHINESE_EXAMPLES)
    one, again, two = (identity(ce.prompts.rag_classify(["短", "长"], db, k=k)) for k in (1, 1, 2))
    assert one == again != two
