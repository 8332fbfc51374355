"""These tests cover `claude_evals.promptfoo.config.sheets`."""

import random

import claude_evals as ce
from claude_evals.promptfoo.config.sheets import cell_assertion
from tests.support.projects import TEMPLATE_PIECES, load, noise, problem, rows, write


def test_expected_cells_keep_their_parts():
    generator = random.Random(2)
    for _ in range(500):
        kind = generator.choice(["", "not-"]) + generator.choice(
            ["equals", "contains", "regex", "bleu", "python"]
        )
        value, threshold = noise(generator, [*TEMPLATE_PIECES, ":", "(1)"]), generator.choice([None, 0.5, 3])
        expected = {"type": kind, "value": value.strip()} | ({"threshold": threshold} if threshold else {})
        assert cell_assertion(f"{kind}{f'({threshold})' if threshold else ''}:{value}") == expected
        assert cell_assertion(f"X{kind}:{value}") == {"type": "equals", "value": f"X{kind}:{value}".strip()}


def test_sheets_as_people_save_them():
    text = "text,__expected\n退款已到账，谢谢你们的帮助,contains:退款\nNA,equals:NA\n"
    for content in (
        text.encode("utf-8-sig"),
        text.encode("gbk"),
        text.replace(",", "\t").replace("\n", "\r\n"),
    ):
        experiment = ce.promptfoo.load_config(write(files={"t.csv": content}, tests="t.csv"))
        assert [case["text"] for case in experiment.cases.values()] == ["退款已到账，谢谢你们的帮助", "NA"]
        assert experiment.run().df["passed"].all()
    assert len(load(tests=[{"vars": {"text": "same"}}] * 2).cases) == 2


def test_the_special_columns_of_a_sheet():
    sheet = (
        "Text;__expected1;__expected2;__config:__expected2:threshold;__threshold;__metric;__prefix;__suffix;"
        "__description;__metadata:tags[];__metadata:team;__providerOutput\r\n"
        "退款;contains:<退款>;levenshtein:<退>;1;;both;<;>;first;a, b\\,c;red;\r\n"
        "x;contains:given;contains:no;;0.5;;;;;;;given\r\n"
    )
    df = rows({"t.csv": sheet.encode("utf-16")}, tests="t.csv")
    shown = df[["output", "passed", "score", "description", "tags", "team"]].to_numpy().tolist()
    assert shown == [
        ["<退款>", True, 1, "first", ["a", "b,c"], "red"],
        ["given", True, 0.5, "Row #2", None, None],
    ]
    assert df["score.assert.both"][0] == 1
    assert "row 2: __threshold must be" in problem({"t.csv": "text,__threshold\na,high\n"}, tests="t.csv")
    assert "has no tests" in problem({"t.csv": "text,__expected\n"}, tests="t.csv")
