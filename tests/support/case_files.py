"""These helpers write files of cases and read them back."""

from pathlib import Path

from openpyxl import Workbook

import claude_evals as ce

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
