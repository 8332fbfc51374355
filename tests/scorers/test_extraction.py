"""`fields` scores extracted JSON, with a column for each field."""

import json
from random import Random

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from tests.support.scoring import score_outputs


def test_fields_report_precision_and_recall():
    score = s.fields('{"a": 1, "b": {"c": 2}, "d": 3, "e": 4}')('{"a": 1, "b": {"c": 5}}')
    assert score.parts == {"precision": 0.5, "recall": 0.25, "a": 1, "b.c": 0, "d": 0, "e": 0}
    assert score.value == pytest.approx(1 / 3)
    assert "b.c: expected 2, got 5" in score.reason


def test_each_field_has_a_column():
    reference = {"name": "Ada", "date": "2026-01-02", "address": {"city": "Oslo"}, "recall": 1}
    outputs = [json.dumps(reference | {"date": day}) for day in ("2026-01-02", "2026-02-01", None)]
    results = score_outputs([*outputs, "No."], s.fields(), reference=reference)
    assert results.df["score.fields.date"].tolist() == [1, 0, 0, 0]
    for name in ("name", "address.city", "field.recall"):
        assert results.df[f"score.fields.{name}"].tolist() == [1, 1, 1, 0]
    diagnosis = score_outputs(outputs, s.fields(), reference=reference).diagnose()
    assert (
        diagnosis.fields["wrong"].to_dict() == {"date": 2}
        and "date" in repr(diagnosis).split("gets wrong")[1]
    )
    people = s.fields([{"n": "a", "v": 1}, {"n": "b", "v": 2}])('[{"n": "b", "v": 2}, {"n": "c", "v": 1}]')
    assert (people.parts["n"], people.parts["v"]) == (0.5, 1)


def test_keys_that_are_data_get_no_columns():
    cases = [{"input": "{}", "reference": {f"key{n}": 1}} for n in range(201)]
    df = ce.Experiment(cases, None, lambda request: request.text, s.report_only(s.fields())).run().df
    assert [name for name in df if name.startswith("score.fields.")] == [
        "score.fields.precision",
        "score.fields.recall",
    ]


DESK = {"description": "Desk", "quantity": 1, "unit_price": 152.43}
LAMP = {"description": "Lamp", "quantity": 2, "unit_price": 20}
CHAIR = {"description": "Chair", "quantity": 1, "unit_price": 80}
INVOICE = {"number": "A-1", "items": [DESK, LAMP, CHAIR]}


def invoice_with(*items):
    return json.dumps(INVOICE | {"items": items})


def test_a_wrong_price_and_a_dropped_line_are_each_named():
    score = s.fields(INVOICE)(invoice_with(CHAIR, DESK | {"unit_price": 162.43}))
    wrong_price, dropped = score.reason.split("; ")
    assert wrong_price == "items[0].unit_price: expected 152.43, got 162.43"
    assert dropped == f"items[1]: missing, expected {json.dumps(LAMP)}"
    assert score.parts == pytest.approx(
        {
            "precision": 6 / 7,
            "recall": 6 / 10,
            "number": 1,
            "items": 0,
            "items[]": 2 / 3,
            "items.description": 1,
            "items.quantity": 1,
            "items.unit_price": 0.5,
        }
    )


def test_an_invented_line_is_extra_and_does_not_take_the_place_of_a_dropped_one():
    shelf = {"description": "Shelf", "quantity": 1, "unit_price": 9}
    score = s.fields(INVOICE)(invoice_with(DESK, LAMP, shelf))
    assert (
        score.reason
        == f"items[2]: missing, expected {json.dumps(CHAIR)}; items[2]: extra, got {json.dumps(shelf)}"
    )
    assert score.parts["items[]"] == 0.5


def test_a_line_with_only_its_name_right_is_still_that_line():
    score = s.fields(INVOICE)(
        invoice_with(DESK, LAMP, {"description": "chair", "quantity": 4, "unit_price": 8})
    )
    assert score.parts["items[]"] == 1 and "items[2].quantity: expected 1, got 4" in score.reason


def test_a_list_that_was_not_extracted_gives_its_fields_no_rate():
    parts = s.fields(INVOICE)('{"number": "A-1"}').parts
    assert (parts["items"], parts["items[]"]) == (0, 0) and "items.unit_price" not in parts


def test_lists_are_aligned_at_any_depth():
    reference = {"orders": [{"id": "x", "items": [DESK, LAMP]}, {"id": "y", "items": [CHAIR]}]}
    output = {"orders": [{"id": "y", "items": [CHAIR]}, {"id": "x", "items": [LAMP | {"quantity": 3}, DESK]}]}
    score = s.fields(reference)(json.dumps(output))
    assert score.reason == "orders[0].items[1].quantity: expected 2, got 3"
    assert score.parts["orders.items.quantity"] == pytest.approx(2 / 3)


def test_the_diagnosis_and_the_summary_count_nested_fields():
    wrong_price = invoice_with(DESK | {"unit_price": 1}, LAMP, CHAIR)
    outputs = [wrong_price, wrong_price, invoice_with(DESK, LAMP), json.dumps(INVOICE)]
    results = score_outputs(outputs, s.fields(), reference=INVOICE)
    wrong = results.diagnose().fields["wrong"]
    assert list(wrong.items()) == [("items.unit_price", 2), ("items[] (missing or extra items)", 1)]
    for field, passed in {"number": 4, "items.unit_price": 2}.items():
        summary = results.summary(scorer=f"fields.{field}").iloc[0]
        assert (summary["passed"], summary["pass_rate"]) == (passed, passed / 4)


@pytest.mark.parametrize(
    ("expected", "actual", "tolerance", "passes"),
    [
        (0.3, 0.1 + 0.2, 0, True),
        (120.50, "(120.50)", 0, False),
        (120.50, "120.50-", 0, False),
        (120.50, "$(120.50)", 0, False),
        (-120.50, "(120.50)", 0, True),
        (-1120.50, "1,120.50-", 0, True),
        (19.99, 20, 0, False),
        (19.99, "20.00", 0.01, True),
        (19.99, 20.01, 0.01, False),
        (123456789012345678, 123456789012345679, 0, False),
        (1, True, 0, False),
    ],
)
def test_numbers_are_compared_by_value_and_sign(expected, actual, tolerance, passes):
    scorer = s.fields({"lines": [{"what": "Desk", "total": expected}]}, tolerance=tolerance)
    assert scorer(json.dumps({"lines": [{"what": "Desk", "total": actual}]})).passed is passes


@pytest.mark.parametrize("tolerance", [-1, "1%", float("nan"), True])
def test_a_tolerance_that_is_no_number_is_refused(tolerance):
    with pytest.raises(ce.EvalError, match="tolerance"):
        s.fields(tolerance=tolerance)


def test_any_shuffle_passes_and_any_one_edit_is_named():
    random = Random(0)
    for _ in range(100):
        lines = [
            {"sku": f"part {n}", "count": random.randint(1, 3), "tags": random.sample("abc", 2)}
            for n in range(random.randint(1, 8))
        ]
        scorer = s.fields({"lines": lines})
        shuffled = random.sample(lines, len(lines))
        assert scorer(json.dumps({"lines": shuffled})).passed
        edited = random.choice(lines)
        output = [line | {"count": 9} if line is edited else line for line in shuffled]
        reason = scorer(json.dumps({"lines": output})).reason
        assert reason == f"lines[{lines.index(edited)}].count: expected {edited['count']}, got 9"
