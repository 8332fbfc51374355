"""These tests check what a person sees of a row, and what is kept from them."""

import pytest

import claude_evals as ce
from claude_evals.views.review.pages import reply_page, shown_columns
from tests.support.made_up import conversation, make_run


def page_of(results, position=0, columns=None):
    return reply_page(results.to_table(), position, shown_columns(results.df, columns))


def test_a_page_has_the_conversation_and_nothing_that_tells_the_variant_or_verdict():
    row = conversation("17") | {"score.tone": 0.0, "reason": "Wrong order.", "model": "claude-haiku-4-5"}
    case = {
        "ticket": "Late",
        "Model": "claude-haiku-4-5",
        "release": "terse",
        "score": 0.125,
        "id": "terse-1",
    }
    page = page_of(make_run({"terse": [row]}, cases=[case]))
    for shown in ("Late", "Be brief.", "Calls find_order", "No such order.", "<img", "Sorry."):
        assert shown in page.reply_html
    for hidden in ("terse", "haiku", "Wrong order", "0.125"):
        assert hidden not in "".join(page)


def test_only_a_prompt_that_differs_between_variants_is_set_aside():
    def run_with(*requests):
        return make_run({f"v{n}": [{"request": text, "output": "Hi"}] for n, text in enumerate(requests)})

    same, different = page_of(run_with("Be kind.", "Be kind.")), page_of(run_with("Be kind.", "Be terse."))
    assert "Be kind." in same.reply_html and not same.prompt_html
    assert "Be kind." in different.prompt_html and "Be kind." not in different.reply_html


def test_a_long_reply_is_not_folded_and_a_cut_one_says_so():
    page = page_of(make_run({"only": [{"output": "word " * 2000, "status": "truncated"}]}))
    assert "<details" not in page.reply_html and page.remark == "The reply was cut off."


def test_columns_are_the_cases_own():
    results = make_run({"only": [True]}, cases=[{"question": "Why?", "verdict": "a secret"}])
    assert "a secret" not in page_of(results, columns="question").reply_html
    for name, message in (("passed", "could sway"), ("qestion", "question")):
        with pytest.raises(ce.EvalError, match=message):
            page_of(results, columns=[name])
