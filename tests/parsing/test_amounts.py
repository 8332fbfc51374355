"""An amount means the same in a reply, in an extracted field and in a sheet."""

from decimal import Decimal

import pytest

from claude_evals import scorers as s
from claude_evals.inputs.totals import count_totals_rows
from claude_evals.parsing.amounts import amount
from claude_evals.parsing.numbers import final_number

IN_A_SENTENCE = ["1250.50", "$1,250.50", "₹1,250.5", "1'250.50", "1 250.50", "1.250,50 €"]
IN_A_CELL_ONLY = ["1250,50", "1\u00a0250,50\u00a0€", "￥1,250.50"]


@pytest.mark.parametrize("written", IN_A_SENTENCE)
def test_a_reply_and_a_cell_read_alike(written):
    assert final_number(f"It comes to {written} in all.") == amount(written) == Decimal("1250.5")


@pytest.mark.parametrize("written", IN_A_SENTENCE + IN_A_CELL_ONLY)
def test_fields_and_totals_read_every_spelling(written):
    assert s.fields({"total": 1250.5})(f'{{"total": "{written}"}}').passed
    assert count_totals_rows([["Desk", "1300"], ["Discount", "(49.50)"], ["Total", written]]) == 1


@pytest.mark.parametrize(
    "text", ["007", "1,2,3", "1.2.3", "12 34", "10²", "1/2", "2026-01-02", "", "9" * 200]
)
def test_other_digits_are_no_amount(text):
    assert amount(text) is None
