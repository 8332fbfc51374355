"""These tests cover `claude_evals.promptfoo.config.files`."""

import json

from tests.support.paths import CORPUS
from tests.support.projects import HAIKU, rows

MEDIA = CORPUS / "recorded" / "media"


def test_an_image_is_sent_as_one_and_stored_by_name(server):
    files = {name: (MEDIA / name).read_bytes() for name in ("red.png", "invoice.pdf")}
    blocks = [
        {"type": "image_url", "image_url": {"url": "data:image/jpeg;base64,{{picture}}"}},
        {
            "type": "document",
            "source": {"type": "base64", "media_type": "application/pdf", "data": "{{paper}}"},
        },
        {"type": "text", "text": "Hi"},
    ]
    df = rows(
        files,
        env={"PROMPTFOO_DISABLE_PDF_AS_TEXT": True},
        prompts=[json.dumps([{"role": "user", "content": blocks}])],
        providers=[HAIKU],
        tests=[{"vars": {"picture": "file://red.png", "paper": "file://invoice.pdf"}}],
    )
    assert df[["status", "picture", "paper"]].to_numpy().tolist() == [
        ["ok", "file://red.png", "file://invoice.pdf"]
    ]
    sent = server.bodies[0]["messages"][0]["content"]
    assert [block["source"]["media_type"] for block in sent[:2]] == ["image/png", "application/pdf"]
