"""Follow the advice about files of cases."""

from pathlib import Path

import openpyxl
import pandas as pd

import claude_evals as ce
from tests.support.advice import error_says, follow, follow_by_changing, table
from tests.support.documents import pdf
from tests.support.embedding import length
from tests.support.jobs import echo, echo_job


def test_choosing_a_sheet():
    with pd.ExcelWriter("cases.xlsx") as workbook:
        for name in ("first", "second"):
            pd.DataFrame({"input": [name]}).to_excel(workbook, sheet_name=name, index=False)
    with error_says("read_cases(path, sheet='first')"):
        ce.read_cases("cases.xlsx")
    assert len(ce.read_cases("cases.xlsx", sheet="first")) == 1


def read(text, name="cases.csv", **options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return ce.read_cases(name, **options).to_dict("records")


@table(
    ({"text": "input\nHi", "sheet": "first"}, "Leave out sheet=", {"text": "input\nHi"}),
    ({"text": "input\nHi", "name": "cases.doc"}, "Give a .csv, .tsv", {"text": "input\nHi"}),
    ({"text": "input,input\nHi,Ho"}, "Rename one", {"text": "input,label\nHi,Ho"}),
    (
        {"text": "input,label\nHi,a\nHi, you,b\nHo,c"},
        "put double quotes around text that holds the separator",
        {"text": 'input,label\nHi,a\n"Hi, you",b\nHo,c'},
    ),
    (
        {"text": 'input,label\n"Say "hi" now",a'},
        'Inside quoted text, write it as ""',
        {"text": 'input,label\n"Say ""hi"" now",a'},
    ),
    (
        {"text": "input,,label\nHi,x,a"},
        "Name the column or empty it",
        {"text": "input,note,label\nHi,x,a"},
        {"text": "input,,label\nHi,,a"},
    ),
    (
        {"text": f'[{{"input": {"9" * 5000}}}]', "name": "cases.json"},
        "Put it in quotes",
        {"text": f'[{{"input": "{"9" * 5000}"}}]', "name": "cases.json"},
    ),
)
def test_changing_a_file(row):
    follow_by_changing(read, *row)


def run(cases):
    return ce.Experiment(cases, None, echo, ce.scorers.equals("{{input}}")).run()


@table(
    ({"cases": 7}, "such as [{'input': 'Hi'}]", {"cases": [{"input": "Hi"}]}),
    (
        {"cases": [{"id": 1, "input": "Hi"}, {"id": 1, "input": "Ho"}]},
        "Give each case its own id, or remove the",
        {"cases": [{"id": 1, "input": "Hi"}, {"id": 2, "input": "Ho"}]},
        {"cases": [{"input": "Hi"}, {"input": "Ho"}]},
    ),
)
def test_changing_the_cases(row):
    follow_by_changing(run, *row)


def test_hiding_the_other_sheets():
    def read_with(state):
        book = openpyxl.Workbook()
        for sheet in (book.active, book.create_sheet("notes")):
            sheet.append(["input"])
            sheet.append([sheet.title])
        book["notes"].sheet_state = state
        book.save("cases.xlsx")
        return len(ce.read_cases("cases.xlsx")) == 1

    follow(lambda: read_with("visible"), "or hide the others", lambda: read_with("hidden"))


def test_naming_the_columns_of_examples():
    examples = [{"text": "Late", "answer": "Sorry.", "category": "delivery"}]
    follow(
        lambda: ce.baselines(examples, k=[]),
        "Name it with label=",
        lambda: ce.baselines(examples, k=[], label="category"),
    )
    examples = [{"subject": "Late", "letter": "It is late."}]
    follow(
        lambda: ce.VectorDB(length).load_data(examples),
        "Name it with text=",
        lambda: ce.VectorDB(length).load_data(examples, text="letter"),
    )


def test_saving_a_pdf_without_its_password(server):
    def sent(file):
        Path("terms.pdf").write_bytes(file)
        return echo_job(1, prompts=ce.Prompt("{{input}}", files="terms.pdf")).run()

    follow(
        lambda: sent(pdf("Terms", password="open")),
        "Save a copy without a password",
        lambda: sent(pdf("Terms")),
    )


def test_giving_a_copy_of_the_cookbook(monkeypatch):
    def offline(url, timeout):
        raise OSError("The network is down.")

    monkeypatch.setattr("claude_evals.datasets.urlopen", offline)
    monkeypatch.delenv("CLAUDE_EVALS_COOKBOOK", raising=False)
    Path("copy").mkdir()
    for name in ("train.tsv", "test.tsv", "results.csv", "vector_db.pkl"):
        Path("copy", name).touch()
    follow(
        ce.datasets.cookbook,
        "pass a folder that holds a copy to cookbook()",
        lambda: ce.datasets.cookbook("copy") == Path("copy"),
    )


def test_making_baselines():
    examples = [{"input": "Hi", "label": "Hi"}]
    follow(
        lambda: echo_job(1, echo, baselines=examples),
        "such as baselines(examples) makes",
        lambda: (
            "majority"
            in echo_job(1, echo, baselines=ce.baselines(examples, k=[])).run().df["variant"].tolist()
        ),
    )
