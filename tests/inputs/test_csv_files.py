"""A CSV file is read however it was saved or typed."""

from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.case_files import CLEAN, ROWS, read


@pytest.mark.parametrize(
    "text",
    [
        'id,input\n1,"a, ""b"" ,c" ',
        'id,input\n"1" ,"a, ""b"" ,c"\t\n',
        'id, input\n1, "a, ""b"" ,c"  \r\n',
        'id;input\n1;"a, ""b"" ,c" \n',
    ],
)
def test_a_space_after_a_closing_quote(text):
    Path("cases.csv").write_text(text)
    assert ce.read_cases("cases.csv").values.tolist() == [["1", 'a, "b" ,c']]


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
