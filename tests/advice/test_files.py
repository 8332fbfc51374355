"""Follow the advice about files that cannot be read or written, and about limits of size.

Most limits are lowered here, so that small inputs exceed them.
"""

import io
import json
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import claude_evals as ce
from claude_evals.core.files import MAX_BYTES
from tests.support.advice import follow, follow_by_changing, table
from tests.support.documents import pdf, picture
from tests.support.jobs import HAIKU, echo, echo_job
from tests.support.made_up import make_run


def read(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return len(ce.read_cases(name)) > 0


def table_file(name, rows):
    frame, file = pd.DataFrame({"input": [f"Ticket {n}" for n in range(rows)]}), io.BytesIO()
    writers = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
    writers[Path(name).suffix](file, index=False)
    return {"name": name, "content": file.getvalue()}


@pytest.mark.parametrize(
    ("limit", "value", "name", "advice"),
    [
        ("inputs.csv_files.MAX_CELLS", 50, "cases.csv", "cells. Split it into several files"),
        ("inputs.parquet.MAX_CELLS", 50, "cases.parquet", "MB. Split it"),
        ("inputs.workbooks.MAX_CELLS", 50, "cases.xlsx", "Delete unused rows and columns"),
        ("inputs.workbooks.MAX_UNPACKED_BYTES", 22_000, "cases.xlsx", "MB. Split it"),
    ],
)
def test_reading_less_at_once(monkeypatch, limit, value, name, advice):
    monkeypatch.setattr(f"claude_evals.{limit}", value)
    follow_by_changing(read, table_file(name, 100), advice, table_file(name, 10))


def test_splitting_a_large_file():
    with Path("large.csv").open("wb") as large:
        large.truncate(MAX_BYTES + 1)
    follow(
        lambda: ce.read_cases("large.csv"),
        "MB. Split it into several files",
        lambda: read("part.csv", "input\nHi"),
    )


def file(name, content):
    return {"name": name, "content": content}


@table(
    (
        file("cases.csv", b"\xef\xbb\xbfinput\ncaf\xe9"),
        "Save it again as UTF-8",
        file("cases.csv", "input\ncafé"),
    ),
    (
        file("cases.jsonl", '{"input": "Hi", "Input ": "Ho"}'),
        "row 1: two columns are named",
        file("cases.jsonl", '{"input": "Hi", "other": "Ho"}'),
    ),
    (
        file("cases.csv", "Who asked,What for\nHi,1,2,3\nHo,4,5,6"),
        "Name every column in the first row",
        file("cases.csv", "text,low,middle,high\nHi,1,2,3\nHo,4,5,6"),
        file("cases.csv", 'text,note\nHi,"1,2,3"\nHo,"4,5,6"'),
    ),
    (
        file("cases.yaml", "- &a {input: " + "x" * 100 + "}\n" + "- *a\n" * 20),
        "characters. Use fewer",
        file("cases.yaml", "- &a {input: Hi}\n- *a"),
    ),
    (
        file("cases.yaml", "- input: Hi\n" * 30),
        "Use JSON Lines or CSV",
        file("cases.jsonl", '{"input": "Hi"}\n' * 30),
        file("cases.csv", "input\n" + "Hi\n" * 30),
    ),
)
def test_saving_cases_another_way(row, monkeypatch):
    monkeypatch.setattr("claude_evals.core.files.MAX_YAML_CHARACTERS", 300)
    monkeypatch.setattr("claude_evals.core.files.MAX_YAML_EXPANSION", 1000)
    follow_by_changing(read, *row)


def test_saving_a_workbook_again():
    whole = table_file("cases.xlsx", 2)
    follow_by_changing(read, file("cases.xlsx", whole["content"][:-30]), "Save it again as .xlsx", whole)


def test_renaming_a_column_of_a_frame_or_of_parquet():
    def run_frame(names):
        cases = pd.DataFrame([["Hi", "Ho"]], columns=names)
        return ce.Experiment(cases, None, echo, ce.scorers.equals("Hi")).run()

    def read_parquet(names):
        arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
        parquet.write_table(arrow.table([["Hi"], ["Ho"]], names=names), "cases.parquet")
        return len(ce.read_cases("cases.parquet")) == 1

    for attempt in (run_frame, read_parquet):
        follow_by_changing(attempt, {"names": ["input"] * 2}, "Rename one", {"names": ["input", "note"]})


def test_giving_only_the_fields_of_an_object():
    class Link:
        def __init__(self, depth):
            self.text, self.next = "Hi", Link(depth - 1) if depth else None

    def run(order):
        cases = [{"input": "Hi", "order": order}]
        return ce.Experiment(cases, "{{input}} {{order}}", echo, ce.scorers.contains("Hi")).run()

    order = Link(30)
    follow(lambda: run(order), "Give only the text or the fields", lambda: run(order.text))


def attach(name, content):
    Path(name).write_bytes(content)
    return echo_job(1, prompts=ce.Prompt("{{input}}", files=name)).run()


@table(
    (
        file("a.pdf", pdf("Terms")[:40]),
        "damaged PDF. Export or download it again",
        file("a.pdf", pdf("Terms")),
    ),
    (file("a.png", picture()[:-20]), "damaged image. Export or download it again", file("a.png", picture())),
    (file("a.png", b""), "is empty. Export or download it again", file("a.png", picture())),
    (file("a.bmp", picture(kind="BMP")), "Convert it", file("a.png", picture())),
    (file("a.png", picture(8001, 1)), "the limit is 8,000. Shrink it", file("a.png", picture(800, 1))),
)
def test_attaching_another_copy(row, server):
    follow_by_changing(attach, *row)


def test_splitting_a_long_pdf_between_cases(server, monkeypatch):
    def run(*documents):
        for number, document in enumerate(documents):
            Path(f"{number}.pdf").write_bytes(document)
        cases = [{"input": "Hi", "file": f"{number}.pdf"} for number in range(len(documents))]
        prompt = ce.Prompt("{{input}}", files="{{file}}")
        return ce.Experiment(cases, prompt, HAIKU, ce.scorers.contains("Hi")).run()

    monkeypatch.setattr("claude_evals.inputs.media._MAX_PDF_PAGES", 2)
    follow(lambda: run(pdf("a", "b", "c")), "Split it", lambda: run(pdf("a", "b"), pdf("c")))


def test_saving_a_heavy_image_as_a_jpeg(server):
    def saved(kind, **options):
        Image.effect_noise((1700, 1700), 30).convert("RGB").save(image := io.BytesIO(), kind, **options)
        return attach(f"noise.{kind}", image.getvalue())

    follow(lambda: saved("png", compress_level=0), "or save it as a JPEG", lambda: saved("jpeg"))


def test_splitting_a_run(monkeypatch):
    monkeypatch.setattr("claude_evals.runner.plan.MAX_ROWS", 2)
    follow(lambda: echo_job(4, echo).run(), "Split it up", lambda: echo_job(2, echo).run())


@table(
    ("save", "Give a file name", "folder.jsonl", "folder.jsonl/run.jsonl"),
    ("save", "or choose another place", "file/run.jsonl", "runs/run.jsonl"),
    ("export", "Write a .csv file", "rows.xlsx", "rows.csv"),
)
def test_writing_elsewhere(row, monkeypatch):
    method, advice, mistake, fix = row
    Path("folder.jsonl").mkdir()
    Path("file").touch()
    monkeypatch.setattr("claude_evals.views.spreadsheets._MAX_EXCEL_ROWS", 1)
    write = getattr(make_run({"a": [True, False]}), method)
    follow(lambda: write(mistake), advice, lambda: write(fix).is_file())


@pytest.mark.slow
def test_archiving_elsewhere():
    Path("file").touch()
    results = make_run({"a": [True]})
    follow(lambda: results.archive("file"), "Choose another place", lambda: results.archive("runs").is_dir())


def test_saving_a_damaged_run_again():
    results = make_run({"a": [True, True]})
    path = results.save("run.jsonl")
    path.write_bytes(path.read_bytes()[:-20])
    follow(
        lambda: ce.load_results(path), "or save the run again", lambda: ce.load_results(results.save(path))
    )


def test_naming_the_cookbooks_data_folder():
    Path("cookbook/data").mkdir(parents=True)
    for name in ("train.tsv", "test.tsv", "results.csv", "vector_db.pkl"):
        Path("cookbook/data", name).touch()
    follow(
        lambda: ce.datasets.cookbook("cookbook"),
        "Give the cookbook's classification data folder",
        lambda: ce.datasets.cookbook("cookbook/data"),
    )


ASKED = {"role": "user", "content": "Hi"}
ANSWERED = {"messages": [ASKED, {"role": "assistant", "content": "Hello"}]}
DAMAGED = {"request": {"messages": [ASKED, {"role": "critic", "content": "No."}]}, "response": "Hello"}


@table(
    ({"records": [ANSWERED, DAMAGED]}, "Repair it or remove it", {"records": [ANSWERED]}),
    ({"records": [{"messages": [ASKED]}]}, "score the responses instead", {"records": [ANSWERED]}),
    (
        {"records": [ANSWERED | {"input_tokens": "1.234"}]},
        "Write each as a whole number",
        {"records": [ANSWERED | {"input_tokens": "1234"}]},
    ),
)
def test_repairing_a_log(row):
    def score(records):
        Path("log.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        return ce.score_logs("log.jsonl", ce.scorers.equals("Hello"))

    follow_by_changing(score, *row)
