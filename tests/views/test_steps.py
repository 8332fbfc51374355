"""These tests check how a row is read as steps."""

import base64
import io
import random
from pathlib import Path

import pytest
from PIL import Image

import claude_evals as ce
from tests.support.case_views import Page
from tests.support.documents import pdf
from tests.support.made_up import conversation, make_run


def test_a_conversation_shows_its_tools_and_only_images_that_it_holds():
    shown = make_run(
        {"a": [conversation("17") | {"returned.context": ["p1"]}], "b": [conversation("71")]}
    ).show()
    for said in ('Calls find_order: {"number": "71"}', "Error from find_order: No such", "context: p1"):
        assert said in repr(shown)
    assert Page(shown).tags.count("img") == 1 and "example.invalid" in Page(shown).text


@pytest.mark.parametrize("damage", ["exif", "chunk"])
def test_an_image_that_pillow_cannot_decode_is_named(damage):
    file, noise = io.BytesIO(), Image.frombytes("RGB", (200, 200), random.Random(0).randbytes(120_000))
    noise.save(file, "WEBP" if damage == "exif" else "PNG", exif=b"Exif\0\0not a TIFF header")
    data = file.getvalue() if damage == "exif" else b"\0\0\0\0".join(file.getvalue().rsplit(b"IDAT", 1))
    source = {"type": "base64", "media_type": "image/x", "data": base64.b64encode(data).decode()}
    messages = [{"role": "user", "content": [{"type": "image", "source": source}]}]
    run = make_run({"a": [{"output": "A cat.", "passed": True, "trace.messages": messages}]})
    assert "Image: image/x, " in repr(run.show())
    assert "image/x, " in run.report("report.html").read_text(encoding="utf-8")


def test_the_files_of_a_prompt_are_shown_once_and_stay_out_of_a_sheet(server):
    Image.new("RGB", (40, 30), "red").save("scan.png")
    Path("bill.pdf").write_bytes(pdf("Total: 9", "Thanks"))
    prompt = ce.Prompt("Read it.", files=["{{path}}", "bill.pdf"])
    run = ce.Experiment([{"path": "scan.png"}], prompt, ce.grid("claude-haiku-4-5", temperature=[0, 1])).run()
    for results in (run, ce.load_results(run.save("run.jsonl"))):
        assert Page(results.show()).tags.count("img") == 2 and "1 turn" not in repr(results.show())
    assert "Document, page 1 of 2" in repr(run.show())
    sheet = run.export("run.csv").read_text(encoding="utf-8")
    assert "image/png" in sheet and "iVBOR" not in sheet
