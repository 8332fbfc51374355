"""Reading promptfoo's result files, and reading back ours."""

import csv
import json
import random
from pathlib import Path

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.promptfoo import read_results
from claude_evals.promptfoo.results_writer import write_output
from tests.support.paths import CORPUS
from tests.support.projects import load

TRUTH = json.loads((CORPUS / "results" / "truth.json").read_text("utf-8"))
FILES = {file: truth for truth in TRUTH.values() for file in truth["files"]}


def statuses(df):
    return ["ERROR" if row.status == "error" else "PASS" if row.passed else "FAIL" for row in df.itertuples()]


@pytest.mark.parametrize("name", FILES)
def test_promptfoos_own_files(name):
    truth, df = FILES[name], read_results(CORPUS / "results" / name).df
    assert df["case_id"].nunique() == truth["cases"]
    for (variant, rows), column in zip(df.groupby("variant", sort=False), truth["columns"], strict=True):
        ran = [index for index, status in enumerate(column["statuses"]) if status]
        assert variant.endswith(column["provider"]) and set(rows["prompt"]) == {column["prompt"]}
        assert statuses(rows) == [column["statuses"][index] for index in ran]
        assert rows["output"].tolist() == [column["outputs"][index] for index in ran]
        assert rows["score"].fillna(0).tolist() == pytest.approx(
            [column["scores"][i] for i in ran], abs=0.005
        )
        totals = rows[["input_tokens", "output_tokens", "cost"]]
        if name.endswith(".csv"):
            assert totals.isna().all(axis=None)
        else:
            assert totals.sum().tolist() == pytest.approx(
                [column[k] for k in ("prompt_tokens", "completion_tokens", "cost")]
            )


def test_every_format_gives_the_same_cases_and_temperatures():
    tables = [
        read_results(CORPUS / "results" / f"results.{suffix}").df for suffix in ("csv", "json", "jsonl")
    ]
    assert len({tuple(df["case_id"]) for df in tables}) == 1
    assert all(df["temperature"].unique().tolist() == [0, 0.8] for df in tables)


def test_cached_tokens_are_unknown_not_zero():
    assert read_results(CORPUS / "results" / "cached.json").summary()["input_tokens"].isna().all()


def test_a_variable_named_status_and_an_escaped_one():
    df = read_results(CORPUS / "results" / "edge.csv").df
    assert df.loc[0, ["text", "Status"]].tolist() == ["=1+1", "open"]
    assert df["score.assert.third"].dropna().tolist() == [0.33, 0.33]


def test_the_cookbook_run(shared_data):
    results = read_results(shared_data / "cookbook" / "results.csv", ["simple", "rag", "cot"])
    table = results.summary()
    assert table["passed"].tolist() == [48, 48, 47, 49, 48, 64, 63, 64, 64, 61, 65, 65, 64, 64, 65]
    at_zero = table.iloc[::5]
    assert at_zero["cost"].round(6).tolist() == [0.013551, 0.018286, 0.039105]
    assert at_zero["output_tokens"].tolist() == [849, 854, 16557]
    assert results.df[["cost", "input_tokens"]].isna().all(axis=None)
    assert results.recommend().variant == "rag | Haiku: T-0.0"


def write_csv(*rows, **options):
    with open("results.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return "results.csv"


def header(provider):
    return json.dumps(
        {"raw": "a\nfile", "display": "a\nfile", "provider": provider, "metrics": {"cost": 0.5}}
    )


def test_unnamed_prompts_go_by_position():
    path = write_csv(["text", *map(header, "abab")], ["Hi", *["[PASS] (1.00)\n\nok"] * 4], delimiter=";")
    assert read_results(path).df["prompt"].tolist() == ["prompt 1", "prompt 1", "prompt 2", "prompt 2"]
    table = read_results(path, ["x", "y"]).summary()
    assert table["cost"].to_dict() == dict.fromkeys(["x | a", "x | b", "y | a", "y | b"], 0.5)
    for wrong in (["x"], ["x", "x"], "xy"):
        with pytest.raises(ce.EvalError, match="has 2 prompts"):
            read_results(path, wrong)


def test_packed_cells_under_a_labelled_header():
    df = read_results(
        write_csv(["text", "[echo] p"], ["a", "[PASS] fine"], ["b", "[FAIL] why\n---\n[PASS]"])
    ).df
    assert df[["passed", "output", "reason"]].to_numpy().tolist() == [
        [True, "fine", None],
        [False, "[PASS]", "why"],
    ]


def test_scores_as_a_spreadsheet_saves_them():
    rows = [["text", "[echo] p", "Status", "Score"], ["a", "", "FAIL", "0,50"], ["b", "", "PASS", ""]]
    assert read_results(write_csv(*rows, delimiter=";")).df["score"].fillna(-1).tolist() == [0.5, -1]


def test_repeats_are_not_counted_as_cases():
    path = write_csv(["text", "[echo] p", "Status", "Score"], *[[text, "", "PASS", "1"] for text in "aaabbb"])
    assert read_results(path).df["repeat"].tolist() == [0, 1, 2] * 2
    assert read_results(path).summary()["cases"].tolist() == [2]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("r.txt", "", "Give promptfoo's"),
        ("r.csv", "", "no column is headed"),
        ("r.csv", "text,[a] b,Status,Score\n", "no results"),
        ("r.csv", "text,[a] b,Status,Score\nx,y,PASS\n", "row 2 has 3 cells"),
        ("r.csv", "text,[a] b,Status,Score\nx,y,MAYBE,1\n", "row 2 .* 'MAYBE'"),
        ("r.csv", "text,[a] b,Status,Score\nx,y,PASS,inf\n", "a score is inf"),
        ("r.csv", "text,[a] b\nx,I PASS\n", "neither"),
        ("r.json", "[]", "not as promptfoo writes"),
        ("r.json", '{"results": {"results": [{}]}}', "'provider' is missing"),
        ("r.json", '{"results": ', "line 1"),
        ("r.jsonl", '{"format": "claude_evals run"}', "load_results"),
    ],
)
def test_other_files_are_refused(name, content, words):
    Path(name).write_text(content)
    with pytest.raises(ce.EvalError, match=words):
        read_results(name)


def test_a_damaged_file_is_read_or_refused():
    generator = random.Random(0)
    for name in ("results.csv", "edge.jsonl"):
        text = (CORPUS / "results" / name).read_text("utf-8")
        for _ in range(25):
            start = generator.randrange(len(text))
            damage = generator.choice(["", '"', ",", "null", "[", "\n"])
            Path(name).write_text(text[:start] + damage + text[start + generator.randrange(12) :], "utf-8")
            try:
                assert 0 < len(read_results(name).df) <= 24
            except ce.EvalError as error:
                assert name in str(error)


PIECES = [
    "[PASS]",
    "[FAIL] (0.00)",
    "\n---\n",
    "\n\nPass Reason: ",
    "\n\nFail Reason: ",
    '"',
    ",",
    ";",
    "=1+1",
    "退款✅",
    " ",
    "a",
]


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_what_we_write_reads_back(suffix):
    generator = random.Random(1)
    texts = {"".join(generator.choices(PIECES, k=generator.randint(1, 6))) + str(n) for n in range(40)}
    checks = [
        {"type": "contains", "value": "a", "metric": "has a"},
        {"type": "python", "value": "1 / (len(output) % 7)"},
    ]
    experiment = load(
        prompts=[{"raw": "{{text}}", "label": "[one]"}, {"raw": "{{text}}!", "label": "two"}],
        providers=["echo", {"id": "echo", "label": "other", "prompts": ["two"]}],
        tests=[{"vars": {"text": text}} for text in sorted(texts)],
        defaultTest={"assert": checks},
        evaluateOptions={"repeat": 2},
    )
    results = experiment.run()
    ours, back = results.df, read_results(write_output(experiment, results, f"out.{suffix}")).df
    assert set(statuses(ours)) == {"PASS", "FAIL", "ERROR"}
    same, scored = (
        ["case_id", "variant", "repeat", "status", "passed", "text", "error"],
        ours["status"] == "ok",
    )
    pd.testing.assert_frame_equal(back[same], ours[same])
    same = ["output", "reason", "score", "score.assert.has a"]
    pd.testing.assert_frame_equal(back.loc[scored, same], ours.loc[scored, same], atol=0.006)
    if suffix == "csv":
        assert not pd.read_csv("out.csv")["text"].str.startswith("=").any()


def test_json_of_version_2():
    """Recorded from promptfoo 0.70.1."""
    path = CORPUS / "results" / "version-2.json"
    run, df = json.loads(path.read_text("utf-8"))["results"], read_results(path).df
    assert statuses(df).count("PASS") == run["stats"]["successes"] == 5 and len(df) == len(run["results"])
    assert df["output"][4:8].tolist() == ["a\n---\nb", "A\n---\nB", '["a\\n---\\nb"]', '["A\\n---\\nB"]']
    assert df["error"].dropna().tolist() == ["The shop is shut."] and df["temperature"][0] == 0
    assert df["input_tokens"].sum() == run["stats"]["tokenUsage"]["prompt"]
    for column in run["table"]["head"]["prompts"]:  # as for several functions of one file
        column["label"] = "def first(): ...\ndef second(): ..."
    Path("same.json").write_text(json.dumps({"results": run}))
    assert read_results("same.json").df["prompt"][:4].tolist() == ["prompt 1", "prompt 2"] * 2
