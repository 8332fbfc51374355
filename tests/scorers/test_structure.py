"""`regex` matches patterns against an output."""

from claude_evals import scorers as s


def test_a_value_inside_a_pattern_is_literal():
    case = {"price": "1.5", "pattern": "1.5"}
    assert not s.regex("^{{price}}$")("125", case).passed
    assert s.regex("{{pattern}}")("125", case).passed
