import csv
import json
import random
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from ruamel.yaml import YAML

import claude_evals as ce
from claude_evals.core import files
from claude_evals.inputs import csv_files, sheets
from claude_evals.inputs.cases import as_cases

CLEAN = 'id,input,label\n001,"退款还没有到账，请问\n怎么办？",账单问题\n'
CLEAN += "002,我想修改保单的受益人,None\n003,请问营业时间是几点,\n"
ROWS = [
    {"id": "001", "input": "退款还没有到账，请问\n怎么办？", "label": "账单问题"},
    {"id": "002", "input": "我想修改保单的受益人", "label": "None"},
    {"id": "003", "input": "请问营业时间是几点", "label": None},
]


def read(content, name="cases.csv", encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return ce.read_cases(name).to_dict("records")


def workbook(rows, name="cases.xlsx"):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)
    return book


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "客服工单测试集,,\n,,\n" + CLEAN,
        "客服工单测试集\n\n" + CLEAN,
        CLEAN.replace("\n002", "\n,,\n\n002") + ",,\n",
        CLEAN.replace("id,input,label", "ID, Input,Label "),
    ],
)
def test_a_csv_as_excel_saves_it_gives_the_clean_result(text, encoding):
    assert read(text, encoding=encoding) == ROWS


def test_cp1252():
    text = "input,label\nMon résumé a été refusé – pourquoi ?,café\n"
    assert read(text, encoding="cp1252") == read(text)


def test_words_for_nothing_stay_words_also_after_save_and_load():
    read("input,label\na,None\nb,NA\nc,null\nd,\n")
    ce.Experiment("cases.csv", models=lambda request: "x").run().save("run.jsonl")
    assert list(ce.load_results("run.jsonl").df["label"]) == ["None", "NA", "null", None]


def test_a_workbook_gives_what_excel_shows():
    rows = [
        ["My suite"],
        [],
        ["ID", "Input", "Category"],
        [7, datetime(2026, 1, 2), "A"],
        [8, 0.1 + 0.2, None],
    ]
    book = workbook(rows)
    book.active["A4"].number_format = "000"
    book.active.merge_cells("C4:C5")
    book.create_sheet("Empty")
    book.save("cases.xlsx")
    assert ce.read_cases("cases.xlsx").values.tolist() == [["007", "2026-01-02", "A"], ["8", "0.3", "A"]]
    book["Empty"].append(["input"]), book["Empty"].append(["Hi"])
    book.save("cases.xlsx")
    with pytest.raises(ce.EvalError, match="several sheets"):
        ce.read_cases("cases.xlsx")
    assert ce.read_cases("cases.xlsx", sheet="Empty").values.tolist() == [["Hi"]]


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


def test_ids_come_from_content_so_that_order_does_not_matter():
    rows = [{"input": "a"}, {"input": "b"}, {"input": "a"}]
    assert len(as_cases(rows)) == 3 and as_cases(rows) == as_cases(rows[::-1]) == as_cases(pd.DataFrame(rows))


def test_a_dataframe_gives_plain_values():
    frame = pd.DataFrame(
        {"id": [1.0, 2.0], "size": [np.int64(3), 4], "day": [pd.Timestamp("2026-01-02"), pd.NaT]}
    )
    assert json.loads(json.dumps(as_cases(frame.set_index("id"))))["2"] == {"id": 2.0, "size": 4, "day": None}
    for bad in (["text"], {"input": "a"}, 7, pd.DataFrame([[1, 2]], columns=["a", "a"])):
        with pytest.raises(ce.EvalError):
            as_cases(bad)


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


def test_the_sample_tickets_are_balanced_and_do_not_leak():
    tickets = ce.datasets.tickets()
    for split in (tickets.train, tickets.test):
        counts = split["label"].value_counts()
        assert len(split) >= 100 and set(counts.index) == set(tickets.categories) and counts.nunique() == 1
    assert not set(tickets.train["text"].str.lower()) & set(tickets.test["text"].str.lower())


def test_a_category_typed_in_two_ways_is_one_category():
    read("input,category\na,Safety\nb,safety \nc,Facts\nd,FACTS\n")
    results = ce.Experiment("cases.csv", None, lambda request: "a", ce.scorers.equals("{{input}}")).run()
    assert results.summary(by="category")["cases"].droplevel(0).to_dict() == {"Safety": 2, "Facts": 2}
    assert list(results.diagnose(by="category").weakest.index) == ["Facts", "Safety"]
