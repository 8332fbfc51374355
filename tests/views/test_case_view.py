"""What a notebook shows: whole cases, names that can be told apart, and text that stays text."""

import base64
import io
import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import claude_evals as ce
from claude_evals.display.names import short_names
from claude_evals.display.text_differences import excerpt_text, marked
from claude_evals.views.plots.style import offscreen
from tests.support.documents import pdf
from tests.support.made_up import awkward_text, conversation, first, lookups, make_run
from tests.support.stand_in import Answer

LETTER = "We looked into it. " * 100 + "Your claim was {}. " + "Keep this letter. " * 100


class Page(HTMLParser):
    def __init__(self, displayed):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(displayed._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def headings(shown):
    return re.findall(r"=== Case (.*) ===", repr(shown))


def letters():
    denied, approved = (dict.fromkeys(["raw", "output"], LETTER.format(w)) for w in ("denied", "approved"))
    return make_run({"a": [denied | {"passed": False}], "b": [approved | {"passed": True}]})


def test_long_replies_are_whole_and_folded_at_their_difference():
    shown = letters().show()
    for text in (repr(shown), Page(shown).text):
        assert LETTER.format("denied") in text and LETTER.format("approved") in text
    assert re.findall(r">(\w+)</mark>[^<]*</summary>", shown._repr_html_()) == ["denied", "approved"]
    assert not {"script", "style"} & set(Page(shown).tags)  # an untrusted notebook would lose them


def test_each_scorer_has_its_score_threshold_and_reason():
    scorers = {
        "label": lambda output, case: ce.Score(0.49999, reason="Close; tone aside.", parts={"recall": 0.25}),
        "tone": ce.scorers.report_only(lambda output, case: ce.Score(0.1, reason="Curt.")),
    }
    run = ce.Experiment(
        [{"input": "Hi"}], None, lambda request: "No", scorers, ce.extract_tag("answer")
    ).run()
    text = repr(run.show())
    assert "✕ label 0.49999 (threshold 0.5), recall 0.25: Close; tone aside.\n" in text
    assert "· tone 0.1 (threshold 0.5), reported only: Curt.\n" in text and "transform found nothing" in text


def test_cases_are_chosen_by_kind_name_or_table():
    outcomes = {"a": [True, False, True, None], "b": [True, False, False, True], "guess": [False] * 4}
    run = make_run(outcomes, info={"variants": {"guess": {"baseline": True}}})
    for only, found in {"failed": ["c1", "c2"], "errors": ["c3"], "disagree": ["c2"]}.items():
        assert headings(run.show(only=only)) == found
    assert headings(run.show(variants="a", only="failed")) == headings(run.show(run.failures("a"))) == ["c1"]
    assert headings(run.show(["c3", "c0"])) == ["c3", "c0"]
    assert headings(run.show(run.compare("a", "b").changed)) == ["c2"]
    assert headings(run.show(run.df["status"] == "error")) == ["c3"]
    assert re.findall(r"(?m)^(\w+): failed", repr(run.show("c1", variants=["guess", "a"]))) == ["guess", "a"]
    assert repr(run.show(most=1)).startswith("4 cases, of 4 in the run. Showing the first 1")
    assert repr(run.show(variants="b", only="errors")) == "0 cases with an error, of 4 in the run."


def test_a_case_without_an_id_goes_by_its_row():
    run = ce.Experiment([{"input": "One"}, {"input": "Two"}], None, lambda request: request.text).run()
    assert headings(run.show()) == ["1", "2"] and "Reply: Two" in repr(run.show(2))
    assert headings(run.show(run.df["case_id"][1])) == ["2"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"cases": "c9"}, "no case 'c9'"),
        ({"only": "fail"}, "Did you mean 'failed'"),
        ({"only": "disagree"}, "two variants"),
        ({"variants": "x"}, "no variant 'x'"),
        ({"most": 0}, "1 or more"),
        ({"cases": pd.DataFrame({"text": ["Case 0"]})}, "case_id"),
    ],
)
def test_a_mistake_is_named(options, said):
    with pytest.raises(ce.EvalError, match=said):
        make_run({"a": [True]}).show(**options)


def test_of_many_variants_and_repeats_the_failure_is_in_view_and_none_is_lost():
    outcomes = {f"v{n}": [(True, True)] for n in range(17)} | {"last": [(True, False)]}
    in_view, folded = make_run(outcomes).show()._repr_html_().split("<details")
    assert "v0, repeats 1, 2" in in_view and "last, repeat 2" in in_view and folded.count("<th ") == 16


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


@pytest.mark.parametrize("column", ["a", "difference", "before", "agreement", "repeats"])
def test_a_case_is_known_by_its_text_even_if_a_finding_has_a_column_of_that_name(column):
    cases = [{column: text} for text in ("It fell.", "It never passed.", "It flips.")]
    outcomes = {"old": [True, False, (True, False)], "new": [False, False, (True, False)]}
    run = make_run(outcomes, cases=cases)
    gate = ce.gate(run, run, variant="new", baseline_variant="old")
    for text in (repr(run.compare("old", "new")), repr(gate), gate.markdown()):
        assert "It fell." in text
    assert repr(ce.gate(run, run)).startswith("The gate passes.")
    assert "It never passed." in repr(run.diagnose()) and "It flips." in repr(run.diagnose())


def test_a_result_follows_its_call_and_a_step_that_only_moved_is_no_difference():
    shown = make_run({"a": [lookups("17", "18")], "b": [lookups("18")]}).show()
    assert re.findall(r"(Calls|Result of) find: \D*(\d+)", repr(shown))[:3] == [
        ("Calls", "17"),
        ("Result of", "17"),
        ("Calls", "18"),
    ]
    assert re.findall(r">(\w+)</mark>", shown._repr_html_()) == ["17", "17"]


def test_a_long_conversation_keeps_its_last_reply_in_view():
    row = lookups(*"12345") | {"returned.context": ["p1", "p2"], "returned.retrieved": [1]}
    in_view = re.sub(r"(?s)<details>.*</details>", "", make_run({"a": [row]}).show()._repr_html_())
    assert "Soon." in in_view and "p1\np2" in in_view and "is late" not in in_view


def test_a_table_brings_its_own_variants_into_view():
    run = make_run({f"v{n}": [n % 2 == 0] for n in range(8)})
    for table, variants in (
        (run.compare("v6", "v7").changed.head(), ["v6", "v7"]),
        (run.failures("v5"), ["v5"]),
    ):
        in_view = run.show(table)._repr_html_().split("<details")[0]
        assert all(f" {name}</th>" in in_view for name in variants)


def test_the_leaderboard_marks_the_choice_and_keeps_a_long_name_short():
    names = [
        f"retrieval with five examples and a scratchpad | claude-{m} T=0.4" for m in ("haiku-4-5", "opus-5")
    ]
    info = {"spent": 0.5, "maybe_spent": 0.25, "unseen": ["app"]}
    run = make_run({names[0]: first(100, 200), names[1]: first(190, 200)}, info=info)
    unwrapped = re.sub(r"</?span[^>]*>", "", run._repr_html_())
    best, other = re.findall(r'<tr[^>]*><td [^>]*title="([^"]*)">([^<]*)</td><td[^>]*>([^<]*)', unwrapped)
    assert best == (names[1], "retrieval with five examples… | opus-5 T=0.4", "← ship")
    assert other[1].endswith("haiku-4-5 T=0.4") and not other[2]
    assert re.search(
        r'\$0.500 spent; perhaps up to \$0.250 more .* inside "app" is not counted', Page(run).text
    )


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


def test_an_agent_that_runs_out_of_turns_says_so(server):
    def find(number: int):
        """Find an order."""

    server.reply = Answer("Looking.", tools=[("find", {"number": 17})])
    text = repr(
        ce.Experiment([{"input": "Hi"}], ce.Prompt(tools=[find], max_turns=2), "claude-haiku-4-5")
        .run()
        .show()
    )
    assert "reached max_turns" in text and text.count("Calls find") == 2 and "tool_use" not in text


def test_users_text_stays_text():
    rng, allowed = random.Random(0), set(Page(letters().show()).tags) | {"b"}
    for _ in range(6):
        name, text, reply = (f"<i>{awkward_text(rng)}\x1b[2J" for _ in range(3))
        reply += "\ud83d"
        row = dict.fromkeys(["raw", "output", "request", "reason", "error"], reply) | {"passed": False}
        run = make_run({name: [row | {f"score.{name}": 0}], "b": [True]}, cases=[{"text": text, name: text}])
        shown = run.show()
        assert set(Page(shown).tags) <= allowed and "\x1b" not in repr(shown)
        (repr(shown) + shown._repr_html_()).encode()
        for displayed in (shown, run, run.failures(), run.failures().head(), run.compare(name, "b")):
            assert "mathjax_ignore" in displayed._repr_html_()[:60] and "i" not in Page(displayed).tags


def test_marks_and_excerpts_of_any_two_texts():
    rng = random.Random(0)
    for _ in range(300):
        start, one, other, end = (
            " ".join(awkward_text(rng) for _ in range(rng.randrange(30))) for _ in range(4)
        )
        first_text, second_text = start + one + end, start + other + end
        assert "".join(piece for piece, _ in marked(first_text, second_text)) == first_text
        if first_text.split() != second_text.split():
            assert excerpt_text(first_text, second_text) != excerpt_text(second_text, first_text)


def test_names_never_shorten_alike():
    rng, words = (
        random.Random(0),
        ["retrieval", "with", "five", "v1", "v2", "_", " ", " | ", "提示", "x" * 50],
    )
    for _ in range(100):
        stem = rng.choices(words, k=20)
        names = {"".join([*stem[:n], rng.choice(words), *stem[n:]]) for n in rng.sample(range(21), 8)}
        labels = short_names(names, 28)
        assert len(set(labels)) == len(names) and max(map(len, labels)) <= 46


def test_plots_tell_long_names_apart():
    names = [
        f"retrieval with five examples, {tone} wording | claude-haiku-4-5" for tone in ("strict", "kind")
    ]
    ax = make_run({names[0]: first(9, 10), names[1]: first(5, 10)}).plot.leaderboard(ax=offscreen())
    strict, kind = (text.get_text() for text in ax.get_yticklabels())
    assert "strict" in strict and "kind" in kind


def test_compare_and_the_gate_show_where_two_replies_differ():
    run = letters()
    old, new = (ce.Results(run.df[run.df["variant"] == name].assign(variant="v")) for name in "ba")
    gate = ce.gate(new, old, min_pass_rate=0.5, min_score=0)
    for text in (repr(run.compare("a", "b")), repr(gate), gate.markdown()):
        assert "was denied" in text and "was approved" in text
    assert headings(new.show(gate.regressed)) == ["c0"]
    alerts = re.findall(r'font-weight:bold">(\w+ \w+)', gate._repr_html_())
    assert "FAIL min_pass_rate" in alerts and not any(alert.startswith("PASS") for alert in alerts)
