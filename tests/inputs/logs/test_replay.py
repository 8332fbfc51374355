"""Logged conversations as the cases for a new prompt."""

import pytest

import claude_evals as ce
from tests.support import log_writers

CHATS = [log_writers.make_chat(seed) for seed in range(8)]
YES = ce.scorers.equals("Yes.")


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("name", ["anthropic", "openai_chat", "sharegpt", "claude_code", "otlp_genai"])
def test_a_new_prompt_is_asked_the_last_question_and_pairs_with_the_log(name, tmp_path):
    week = ce.score_logs(
        [record for chat in CHATS for record in getattr(log_writers, name)(chat)], YES, progress=False
    )
    week = ce.load_results(week.save(tmp_path / "week.jsonl"))
    asked = {}

    def model(request):
        asked[request.case["id"]] = (request.system, request.text, len(request.messages))
        return "Yes."

    prompt = ce.Prompt("{{messages}}", system="Agree.")
    new = ce.Experiment(week.cases, prompt, models=model, scorers=YES).run(progress=False, cache=False)
    assert new.compare(week).cases == len(CHATS)
    for chat, case_id in zip(CHATS, week.df["case_id"], strict=True):
        last = max(number for number, step in enumerate(chat.steps) if step.question)
        earlier_turns = log_writers.anthropic_turns(chat.steps[:last])
        assert asked[case_id] == ("Agree.", chat.steps[last].question, len(earlier_turns) + 1)


def test_the_old_system_prompt_thinking_and_reply_are_not_in_the_case():
    thinking = {"type": "thinking", "thinking": "Hmm.", "signature": "s"}
    chat = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": [thinking, {"type": "text", "text": "Hello"}]},
        {"role": "user", "content": "Lima or Quito?"},
        {"role": "assistant", "content": "Quito."},
    ]
    [case] = ce.score_logs([{"messages": chat, "label": "Quito", "channel": "web"}]).cases.to_dict("records")
    assert case["messages"] == [
        chat[1],
        {"role": "assistant", "content": [{"type": "text", "text": "Hello"}]},
        chat[3],
    ]
    assert (case["label"], case["channel"], case["input"]) == ("Quito", "web", "Hi")


def test_the_cases_of_an_ordinary_run_and_of_a_flat_log_keep_their_ids():
    run = ce.Experiment([{"ID": 7, "input": "Hi"}], models=lambda request: "Hello").run(progress=False)
    assert run.cases.to_dict("records") == [{"ID": "7", "input": "Hi"}]
    log = ce.score_logs([{"input": "Hi", "reply": "Hello"}])
    assert log.cases.to_dict("records") == [{"id": log.df["case_id"][0], "input": "Hi"}]
    assert "results.rescore(scorers)" in repr(log) and "coverage" not in repr(log)
