"""Images and PDFs reach the model through `files=`, and are counted rightly."""

import io
import random
from pathlib import Path

import pytest
from PIL import Image

import claude_evals as ce
from claude_evals.core.request import Request
from claude_evals.inputs import media as documents
from claude_evals.models.capabilities import capabilities_of
from claude_evals.models.prompt_cache import mark_prefix, shared_prefix
from claude_evals.models.tokens import image_tokens
from tests.support.documents import block, pdf, picture
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import openai_model
from tests.support.stand_in.media import read_image
from tests.support.stand_in.wire import blocks

READ = ce.Prompt("Read it.", files="{{path}}")


def job(files, model=HAIKU, prompt=READ):
    return ce.Experiment([{"id": f"c{n}", "path": file} for n, file in enumerate(files)], prompt, model)


def saved(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)
    return name


def noise(side):
    file = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side**2)).save(
        file, "PNG", compress_level=0
    )
    return file.getvalue()


def sent(body):
    return [
        part.get("source", {}).get("media_type", part["type"]) for part in body["messages"][-1]["content"]
    ]


@pytest.mark.parametrize("read", [str, ce.read_cases, lambda path: ce.read_cases(path).sample(frac=1)])
def test_paths_are_relative_to_the_file_of_cases(server, read):
    saved("data/scans/发票 1.png", picture(kind="JPEG")), saved("data/scans/b.pdf", pdf("Total: 9"))
    saved("scans/b.pdf", picture())
    rows = "id,path\none,scans\\发票 1.png\ntwo,\"['scans/b.pdf', 'scans/发票 1.png']\"\nnone,\n"
    results = ce.Experiment(read(saved("data/cases.csv", rows.encode())), READ, HAIKU).run()
    with_files = [sent(body) for body in server.bodies if body["messages"][0]["content"] != "Read it."]
    assert sorted(with_files) == [["application/pdf", "image/jpeg", "text"], ["image/jpeg", "text"]]
    assert list(results.df["output"]) == ["Read it."] * 3


@pytest.mark.parametrize(("on_disk", "typed"), [("caf\xe9", "cafe\u0301"), ("cafe\u0301", "caf\xe9")])
def test_an_accent_matches_however_it_is_stored(on_disk, typed):
    saved(f"{on_disk}.png", picture())
    assert job([f"{typed}.png"]).estimate().calls == 1


def test_bytes_and_pillow_images_are_files_too(server):
    data = picture()
    job(
        [
            data,
            f"data:image/png;base64,{block(picture(kind='WEBP'))['source']['data']}",
            {"bytes": pdf("a"), "path": None},
            Image.new("CMYK", (9, 9)),
            Path(saved("a.gif", picture(kind="GIF"))),
        ]
    ).run()
    assert sorted(sent(body)[0] for body in server.bodies) == [
        "application/pdf",
        "image/gif",
        *["image/png"] * 2,
        "image/webp",
    ]
    with pytest.raises(ce.EvalError, match="not valid base64"):
        job(["data:image/png;base64,iVBOR"]).estimate()


def test_the_cache_follows_a_files_content_and_not_its_name(server):
    job([saved("a.png", picture())]).run()
    assert job([saved("b.png", picture())]).run().df["cached"].all()
    assert not job([saved("a.png", picture(colour="black"))]).run().df["cached"].any()


def test_a_file_is_read_once(server, monkeypatch):
    reads, read = [], documents.read_bytes
    monkeypatch.setattr(documents, "read_bytes", lambda path: reads.append(path) or read(path))
    prompts = [ce.Prompt(f"{text} {{{{input}}}}", files=saved("book.pdf", pdf("a"))) for text in "ab"]
    echo_job(5, ce.grid(HAIKU, temperature=[0, 1]), prompts=prompts).run()
    assert len(reads) == 1 and len(server.bodies) == 20


@pytest.mark.parametrize("shared", ["file", "system"])
def test_what_cases_with_files_share_is_paid_for_in_full_once(server, shared):
    prompt = {
        "file": ce.Prompt(files=[saved("book.pdf", pdf(*["word " * 400] * 4)), "{{scan}}"]),
        "system": ce.Prompt(system="A line of the handbook.\n" * 900, files="{{scan}}"),
    }[shared]
    cases = [{"id": n, "input": f"Question {n}", "scan": picture(colour=n)} for n in range(6)]
    experiment = ce.Experiment(cases, prompt, ce.Model(HAIKU, max_tokens=3))
    estimate, results = experiment.estimate(), experiment.run(budget=1)
    written = server.usage["cache_creation_input_tokens"]
    assert written > 4096 and server.usage["cache_read_input_tokens"] == 5 * written
    assert results.spent == pytest.approx(server.spent) == pytest.approx(estimate.likely, rel=0.1)
    assert experiment.estimate().calls == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_mark_follows_what_is_shared_and_changes_nothing_else(seed):
    draw = random.Random(seed)
    choices = [documents.file_block(picture(colour=n)) for n in range(2)]
    choices += [{"type": "text", "text": text} for text in ("Rules.\nA", "Rules.\nB", "Rules.\n")]

    def spelt(body):
        parts = [body["system"], *(message["content"] for message in body["messages"])]
        for number, part in enumerate(parts):
            for each in blocks(part):
                yield from ((number, c) for c in each.get("text") or [each["source"]["data"]])
                yield from ["mark"] * ("cache_control" in each)

    for _ in range(100):
        chats = [[draw.choices(choices, k=draw.randint(1, 2)) for _ in "ab"] for _ in "ab"]
        requests = [Request([{"role": "user", "content": c} for c in chat], system="Hi") for chat in chats]
        prefix, openings = shared_prefix(requests), []
        for body in ({"system": "Hi", "messages": request.messages} for request in requests):
            marked = list(spelt(mark_prefix(body, prefix)))
            openings.append(marked[: marked.index("mark")])
            assert [each for each in marked if each != "mark"] == list(spelt(body))
        assert openings[0] == openings[1]


def test_nothing_is_marked_behind_tools_that_differ():
    requests = [Request([{"role": "user", "content": "Hi"}], tools=({"name": name},)) for name in "aab"]
    assert shared_prefix(requests[:2]) and not shared_prefix(requests)


@pytest.mark.parametrize("model", [HAIKU, "claude-opus-5"])
@pytest.mark.parametrize("data", [noise(500), picture(4032, 3024), pdf("word " * 900, "word " * 20)], ids=len)
def test_the_estimate_is_true(server, model, data):
    experiment = job([data], ce.Model(model, max_tokens=3))
    estimate, results = experiment.estimate(), experiment.run()
    assert estimate.df["input_tokens"].iloc[0] == pytest.approx(
        results.df["input_tokens"][0], rel=0.02, abs=60
    )
    assert results.spent <= estimate.worst < 6 * results.spent


def test_any_image_is_counted_as_the_service_counts_it():
    draw = random.Random(0)
    for _ in range(40):
        size = [round(3000 ** draw.random()), draw.randint(1, 5000)]
        draw.shuffle(size)
        for name, version in ((HAIKU, 4.5), ("claude-opus-5", 5)):
            file = io.BytesIO()
            Image.new("1", size).save(file, "PNG")
            true = read_image(file.getvalue(), None, version).tokens
            assert image_tokens(size, capabilities_of(name).capacity) == pytest.approx(true, abs=0)


def test_a_block_that_the_user_encoded_is_counted_by_its_pixels(server):
    prompt = [{"role": "user", "content": [block(noise(500))]}]
    assert 324 < echo_job(1, prompts=prompt).estimate().df["input_tokens"].iloc[0] < 400


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (None, "bad.bin does not exist"),
        (lambda: b"", "bad.bin is empty"),
        (lambda: b"Dear Sir,", "bad.bin is not a JPEG"),
        (lambda: picture(kind="TIFF"), "bad.bin is not a JPEG"),
        (lambda: picture()[:-30], "bad.bin is a damaged image"),
        (lambda: noise(1700), r"bad.bin has 11.\d MB"),
        (lambda: bytes(25_000_000), "bad.bin has 25 MB"),
        (lambda: picture(8001, 2), "bad.bin is 8,001 pixels"),
        (lambda: pdf("a")[:99], "bad.bin is a damaged PDF"),
        (lambda: pdf("a", password="secret"), "bad.bin is encrypted"),
        (lambda: pdf(*"a" * 101), "bad.bin: 101 pages"),
    ],
)
def test_a_bad_file_is_named_before_any_call(server, make, message):
    with pytest.raises(ce.EvalError, match=f"c1.*{message}"):
        job([saved("good.png", picture()), saved("bad.bin", make()) if make else "bad.bin"]).run()
    assert not server.requests


def test_limits_depend_on_the_platform_and_on_the_other_files(server):
    model = ce.Model("claude-opus-5", client=server.client("vertex"))
    assert job([saved("big.png", noise(1200))]).estimate().calls == 1
    with pytest.raises(ce.EvalError, match=r"big\.png.*here is 5"):
        job(["big.png"], model).run()
    with pytest.raises(ce.EvalError, match="more than 20 images"):
        job([[saved("wide.png", picture(2001, 2))] * 21]).run()
    assert not server.requests


def test_openai_gets_files_in_its_own_format(server):
    server.chat_price = (1, 2)
    experiment = job([[noise(500), pdf("a")]], openai_model(server, price=ce.Price(1, 2)))
    assert experiment.estimate().df["input_tokens"].iloc[0] < 3000
    assert experiment.run(budget=1).spent == pytest.approx(server.spent) != 0
    image, document, _ = server.bodies[0]["messages"][0]["content"]
    assert image["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert document["file"]["file_data"].startswith("data:application/pdf;base64,JVBER")
