"""These tests read what `show` displays of a request: its example turns, its files and its failed steps."""

import io
import re

import pytest
from PIL import Image

import claude_evals as ce
from tests.support.case_views import Page
from tests.support.jobs import HAIKU
from tests.support.made_up import make_run


def tool_round(name, result, *, is_error=False):
    answer = {"type": "tool_result", "tool_use_id": name, "content": result, "is_error": is_error}
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": name, "name": name, "input": {}}]},
        {"role": "user", "content": [answer]},
    ]


def text_in_view(shown):
    without_folds = re.sub(r"(?s)</summary>.*?</details>", "", shown._repr_html_())
    return re.sub("<[^>]*>", " ", without_folds)


def png():
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(file, "PNG")
    return file.getvalue()


def test_a_folded_conversation_opens_on_the_real_request_and_the_step_that_failed():
    lookups = [message for number in range(3) for message in tool_round(f"find_{number}", "It is late.")]
    messages = [
        {"role": "system", "content": "Help customers."},
        {"role": "user", "content": "Cancel order 1. " * 20},
        *tool_round("cancel_order", "Cancelled."),
        {"role": "assistant", "content": "Done."},
        {"role": "user", "content": "Refund order 2."},
        *lookups,
        *tool_round("refund", "The bank said no.", is_error=True),
        *lookups,
        {"role": "assistant", "content": "Sorry."},
    ]
    row = {"output": "Sorry.", "passed": False, "trace.messages": messages, "trace.turns": 8}
    shown = make_run({"a": [row]}).show()
    in_view = text_in_view(shown)
    for text in ("Earlier turns in the prompt", "Refund order 2.", "Calls refund", "bank said no", "Sorry."):
        assert text in in_view
    assert "cancel_order" not in in_view and "It is late." not in in_view
    assert "cancel_order" in Page(shown).text and "Calls cancel_order:" not in repr(shown)


@pytest.mark.parametrize("form", [bytes, lambda data: Image.open(io.BytesIO(data)), lambda data: [data]])
def test_a_picture_in_a_case_is_shown_once_and_never_as_text(server, form):
    prompts = {name: ce.Prompt("Read it.", system=name, files="{{scan}}") for name in ("a", "b")}
    results = ce.Experiment([{"scan": form(png())}], prompts, HAIKU).run()
    for run in (results, ce.load_results(results.save("run.jsonl"))):
        page = Page(run.show())
        assert page.tags.count("img") == 1 and "PNG" not in page.text and "iVBOR" not in page.text


def test_other_bytes_are_counted_and_encoded_data_is_cut():
    cases = [{"audio": bytes(5_000_000), "broken": b"\x89PNG no", "clip": "QUJD" * 1_000_000}]
    shown = make_run({"a": [True]}, cases=cases).show()
    assert "audio: (5,000,000 bytes)" in repr(shown) and "broken: (7 bytes)" in repr(shown)
    assert "(4,000,000 characters)" in repr(shown) and len(shown._repr_html_()) < 20_000


def test_an_image_sent_as_a_block_is_drawn_and_one_sent_by_url_is_a_link(server):
    url = f"{server.url}/cat.png"
    server.files[url] = png()
    prompt = ce.Prompt("What is it?", files=["{{scan}}", url])
    html = ce.Experiment([{"scan": png()}], prompt, HAIKU).run().show()._repr_html_()
    assert html.count("<img") == 1 and f'href="{url}"' in html and f'src="{url}"' not in html
