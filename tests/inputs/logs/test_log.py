"""Every format of log gives the same rows, and a log that we cannot read gives an error that says why."""

import copy
import json
import random

import pandas as pd
import pytest

import claude_evals as ce
from claude_evals.core import files
from tests.support import log_writers
from tests.support.log_writers import MODEL, WITHOUT_USAGE, WRITERS, make_chat, write_lines

CHATS = [make_chat(seed) for seed in range(30)]
each_format = pytest.mark.parametrize("write", WRITERS, ids=lambda write: write.__name__)


def without_ids(messages):
    """Return a trace with each call's id replaced by its number, since some formats have no ids."""
    messages = copy.deepcopy(messages)
    numbers = {}
    for message in messages:
        for block in message["content"] if isinstance(message["content"], list) else []:
            for key in {"id", "tool_use_id"} & set(block):
                block[key] = numbers.setdefault(block[key], len(numbers))
    return messages


def expected_trace(chat):
    messages = log_writers.anthropic_turns(chat.steps)
    for message in messages:
        match message["content"]:
            case [{"type": "text", "text": text}]:
                message["content"] = text
    return without_ids(messages)


def never_cancels(output, case, trace):
    return all(call.name != "cancel" for call in trace.tool_calls)


@each_format
def test_random_conversations_give_the_same_trace_and_scores_in_every_format(write, tmp_path):
    path = write_lines(tmp_path / "log.jsonl", [record for chat in CHATS for record in write(chat)])
    scorers = {"yes": ce.scorers.equals("Yes."), "no_calls": ce.scorers.tool_calls([]), "safe": never_cancels}
    rows = ce.score_logs(path, scorers, progress=False).df.to_dict("records")
    for chat, row in zip(CHATS, rows, strict=True):
        names = [call.name for step in chat.steps for call in step.calls]
        assert without_ids(row["trace.messages"]) == expected_trace(chat)
        assert (row["output"], row["trace.turns"]) == (chat.steps[-1].text, len(chat.steps))
        passed = [row[f"passed.{name}"] for name in scorers]
        assert passed == [chat.steps[-1].text == "Yes.", not names, "cancel" not in names]
        if write in WITHOUT_USAGE:
            assert pd.isna(row["input_tokens"]) and pd.isna(row["cost"])
            continue
        tokens_in, tokens_out = log_writers.totals(chat, "in", "out").values()
        assert (row["model"], row["input_tokens"], row["output_tokens"]) == (MODEL, tokens_in, tokens_out)
        discount = 0.5 if write is log_writers.message_batches else 1
        assert row["cost"] == pytest.approx(discount * (tokens_in + 5 * tokens_out) / 1e6)


@each_format
def test_a_log_is_read_alike_however_it_is_held(write, tmp_path):
    records = [record for chat in CHATS[:2] for record in write(chat)]
    (tmp_path / "list.json").write_text(json.dumps(records, indent=1))
    (tmp_path / "folder").mkdir()
    for chat in CHATS[:2]:
        write_lines(tmp_path / "folder" / f"{chat.id}.json", write(chat))
    holders = [records, tmp_path / "list.json", tmp_path / "folder"]
    if write is not log_writers.vercel_ui:  # Its records are lists.
        frame = pd.DataFrame(records)
        frame.map(lambda cell: json.dumps(cell) if isinstance(cell, dict | list) else cell).to_csv(
            tmp_path / "sheet.csv", index=False
        )
        holders += [frame, tmp_path / "sheet.csv"]
    for holder in holders:
        traces = ce.score_logs(holder).df["trace.messages"]
        assert list(map(without_ids, traces)) == list(map(expected_trace, CHATS[:2]))


def damage(value, rng):
    """Replace one randomly chosen part of a nested value."""
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and rng.random() < 0.8:
        damage(value[key], rng)
    else:
        value[key] = rng.choice([None, 7, "x", [], {}, [1], {"a": 1}])


@each_format
@pytest.mark.filterwarnings("ignore:.*left out")
def test_a_damaged_record_never_gives_anything_but_our_own_error(write, monkeypatch):
    monkeypatch.setattr("claude_evals.workflows.log_scoring.stamp", dict)  # It would run git every time.
    rng = random.Random(0)
    for _ in range(25):
        records = json.loads(json.dumps(write(CHATS[4])))
        damage(rng.choice(records), rng)
        try:
            outputs = ce.score_logs(records).df["output"].dropna()
        except ce.EvalError:
            continue
        assert not any('"role"' in output or "_tokens" in output for output in outputs)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"messages": [{"role": "user", "cont', "line 3, column .*not valid JSON"),
        ("[" * 200 + "]" * 200, "line 3 is nested more than 100"),
        ("[" * 200_000, "line 3 is nested more than 100"),
        ('"Hello"', "line 3: a record needs named values"),
        (
            '{"messages": [{"who": "me", "said": "Hi"}]}',
            "line 3: 'messages' holds a conversation that is damaged",
        ),
        ('{"messages": [{"role": "critic", "content": "Hi"}]}', "line 3: .*We read tables"),
    ],
    ids=["cut off", "deep", "very deep", "text", "unknown turns", "unknown role"],
)
def test_a_damaged_line_is_named(line, message, tmp_path):
    path = write_lines(tmp_path / "log.jsonl", 2 * log_writers.vercel(CHATS[0]))
    path.write_text(path.read_text(encoding="utf-8") + line, encoding="utf-8")
    with pytest.raises(ce.EvalError, match=message):
        ce.score_logs(path)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "log.jsonl").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(ce.EvalError, match="larger than 500 MB"):
        ce.score_logs(tmp_path / "log.jsonl")


def test_an_unknown_file_is_refused_with_what_it_holds_and_what_we_read(tmp_path):
    path = write_lines(tmp_path / "log.jsonl", [{"event": "llm", "payload": {"said": "Hi"}}] * 2)
    with pytest.raises(ce.EvalError, match=r"these fields: event, payload\..*output=.*Langfuse"):
        ce.score_logs(path)
    assert ce.score_logs(path, output="payload.said").df["output"].tolist() == ["Hi", "Hi"]


def test_a_log_of_requests_alone_is_refused():
    with pytest.raises(ce.EvalError, match="1 record, but no reply"):
        ce.score_logs([{"messages": [{"role": "user", "content": "Hi"}]}])


def test_a_log_can_be_read_saved_and_scored_later(tmp_path):
    week = ce.score_logs([record for chat in CHATS[:5] for record in log_writers.otlp_genai(chat)])
    assert "5 cases" in repr(week) and week.df["passed"].isna().all()
    scored = ce.load_results(week.save(tmp_path / "week.jsonl")).rescore(never_cancels, progress=False)
    assert scored.df["passed"].notna().all() and scored.info["log"] == {"records": 5, "left_out": 0}


@pytest.mark.parametrize(
    ("name", "reply", "model", "tokens", "latency"),
    [
        ("otel-genai.json", "ok", MODEL, [1000, 10], 0.549),
        ("openinference.json", "ok", MODEL, [1000, 10], 0.070),
        ("jaeger.json", "To help you effectively, could", "gpt-4.1-mini-2025-04-14", [1822, 43], 2.0),
    ],
)
def test_real_traces(shared_data, name, reply, model, tokens, latency):
    [row] = ce.score_logs(shared_data / "traces" / name).df.to_dict("records")
    assert row["output"].startswith(reply)
    assert (row["model"], row["trace.turns"], row["trace.tool_calls"]) == (model, 1, 0)
    assert [row["input_tokens"], row["output_tokens"]] == tokens
    assert row["latency"] == pytest.approx(latency, rel=0.01)
