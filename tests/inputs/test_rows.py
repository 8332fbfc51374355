"""Every file format gives the same rows, or an error that names the cause."""

import csv
import json
import random
import zipfile
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import claude_evals as ce
from claude_evals.core import files
from claude_evals.inputs import csv_files, sheets
from tests.support.case_files import CLEAN, ROWS, read, workbook


def test_yaml_keeps_text_as_typed():
    assert read("- {id: 007, input: no, day: 2026-01-02, size: 1.10, count: 3}", "cases.yaml") == [
        {"id": "007", "input": "no", "day": "2026-01-02", "size": "1.10", "count": 3}
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,input\n1,a\n2,b\n1,c\n", "rows 2 and 4 have the same id"),
        ("a.csv", "id,input,label\n1,a,x\n2,b\n", "row 3: 2 cells"),
        ("a.csv", "id,input\n1,a\n2,b, and c\n", "row 3: 3 cells"),
        ("a.csv", 'id,input\n1,"open\n2,b\n', "row 2: a double quote"),
        ("a.csv", "input,Input \na,b\n", "columns are named"),
        ("a.csv", "", "no cases"),
        ("a.csv", "id,input\n", "no cases"),
        ("a.jsonl", '{"input": "a"}\n{"input": \n', "line 2"),
        ("a.json", "[1, 2]", "row 1"),
        ("a.json", '{"input": "a"}', "list of rows"),
        ("a.json", "[" * 100_000, "nested more than"),
        ("a.json", '[{"a": ' + "[" * 150 + "]" * 150 + "}]", "nested more than"),
        ("a.yaml", "- input: a\n- input: [b\n", "line 3"),
        ("a.yaml", "- a: " + "[" * 150 + "]" * 150, "nested more than"),
        ("a.yaml", "- &a {b: *a}", "nested more than"),
        (
            "a.yaml",
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
        ),
        ("a.yaml", "- input: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("a.xlsx", "not a zip file", "not a readable workbook"),
        ("a.docx", "", r"Give a \.csv"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause(name, content, message):
    with pytest.raises(ce.EvalError, match=message) as caught:
        read(content, name)
    assert name in str(caught.value)


def test_input_past_the_limits_is_refused():
    with pytest.raises(ce.EvalError, match="a cell has more than"):
        read("input\n" + "x" * (csv_files.MAX_CELL_CHARACTERS + 1))
    with open("huge.csv", "wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(ce.EvalError, match="larger than 500 MB"):
        ce.read_cases("huge.csv")
    with zipfile.ZipFile("bomb.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "x")
        archive.infolist()[0].file_size = sheets.MAX_UNPACKED_BYTES + 1
    with pytest.raises(ce.EvalError, match="unpacks to more than"):
        ce.read_cases("bomb.xlsx")
    with pytest.raises(ce.EvalError, match="Check the path"):
        ce.read_cases("absent.csv")


PIECES = [
    "a",
    "None",
    "007",
    " ",
    ",",
    ";",
    "\t",
    "|",
    '"',
    "'",
    "\n",
    "退款",
    "✅",
    "{{x}}",
    ": ",
    "#",
    "\\",
    "1e5",
]


@pytest.mark.parametrize("seed", range(30))
def test_any_text_survives_every_format(seed):
    draw = random.Random(seed)

    def text():
        return "".join(draw.choices(PIECES, k=draw.randint(0, 6))) + draw.choice(PIECES[:3])

    rows = [{"id": str(number), "input": text(), "label": text()} for number in range(draw.randint(1, 8))]
    grid = [list(rows[0]), *(list(row.values()) for row in rows)]
    for name, separator in {"comma.csv": ",", "semicolon.csv": ";", "a.tsv": "\t"}.items():
        with open(name, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(grid)
    Path("a.json").write_text(json.dumps({"cases": rows}))
    Path("a.jsonl").write_text("\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "utf-8")
    YAML().dump(rows, Path("a.yaml"))
    workbook(grid, "a.xlsx")
    for name in ("comma.csv", "semicolon.csv", "a.tsv", "a.json", "a.jsonl", "a.yaml", "a.xlsx"):
        assert ce.read_cases(name).to_dict("records") == rows, name


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "yaml"])
def test_random_damage_gives_cases_or_our_own_error(suffix):
    draw, refused = random.Random(0), 0
    clean = {"csv": CLEAN, "jsonl": "\n".join(map(json.dumps, ROWS))}.get(suffix, json.dumps(ROWS)).encode()
    for _ in range(60):
        data = bytearray(clean)
        for _ in range(draw.randint(1, 4)):
            data[draw.randrange(len(data))] = draw.choice(b'",;\n\0[]{}&*!:\xff')
        try:
            assert read(bytes(data), f"a.{suffix}")
        except ce.EvalError:
            refused += 1
    assert refused
