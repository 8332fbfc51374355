"""These tests check which rows a person can choose to review."""

import pytest

import claude_evals as ce
from claude_evals.views.review.rows import chosen_positions
from tests.support.made_up import first, make_run


def chosen(results, rows):
    table = results.df.iloc[chosen_positions(results.to_table(), rows)]
    return list(table[["case_id", "variant", "repeat"]].itertuples(index=False, name=None))


def test_a_table_or_a_mask_names_single_rows_and_an_id_names_a_case():
    results = make_run({"old": [(True, False), (True, True)], "new": [(True, True), (False, None)]})
    failures = [("c0", "old", 1), ("c1", "new", 0)]
    assert chosen(results, results.failures()) == chosen(results, ~results.df["passed"]) == failures
    assert sorted(chosen(results, ["c1"])) == [("c1", "new", 0), ("c1", "old", 0), ("c1", "old", 1)]


def test_a_part_of_a_run_is_read_by_position():
    part = make_run({"old": first(2, 4), "new": first(3, 4)}).where(variant="new")
    assert chosen(part, part.failures()) == [("c3", "new", 0)]


def test_the_place_of_a_row_does_not_tell_its_variant():
    results = make_run({"old": first(0, 30), "new": first(0, 30)})
    assert {variant for _, variant, _ in chosen(results, results.failures())[::2]} == {"old", "new"}


@pytest.mark.parametrize(
    ("rows", "message"), [("c9", "c9"), ([], "nothing to review"), ("c1", "has a reply")]
)
def test_rows_that_cannot_be_reviewed_are_refused(rows, message):
    with pytest.raises(ce.EvalError, match=message):
        chosen(make_run({"only": [True, None]}), rows)
