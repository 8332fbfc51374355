"""Hard input: the limits, and seeded property tests of the parsers."""

import csv
import io
import json
import random
import re
from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.promptfoo.assertions.checks import TEXT_CHECKS, split_commas
from claude_evals.promptfoo.assertions.markup import MARKUP_CHECKS
from claude_evals.promptfoo.assertions.overlap import OVERLAP_CHECKS
from claude_evals.promptfoo.config import documents
from claude_evals.promptfoo.config.sheets import cell_assertion
from claude_evals.promptfoo.runtime.patterns import search
from claude_evals.promptfoo.runtime.templates import BrokenTemplate, Templates
from tests.support.projects import HAIKU, asserting, load, noise, rows, write

PIECES = [
    "{{",
    "}}",
    "{%",
    "%}",
    "{#",
    "#}",
    "text",
    "env.HOME",
    "7*6",
    " ",
    "\n",
    "'",
    '"',
    "\\",
    "退款",
    "😀",
    ",",
    "|",
    "a",
]


def aliases(levels):
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x, x]"]
    lines += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels)]
    return {"files": {"promptfooconfig.yaml": "\n".join([*lines, "providers: [echo]"])}}


LIMITS = {
    "a billion aliases": (aliases(9), "aliases"),
    "a million aliases": (aliases(6), "aliases and \\$ref add"),
    "an alias in itself": ({"files": {"promptfooconfig.yaml": "tests: &a [*a]"}}, "nested"),
    "doubling references": (
        {f"r{n}": [{"$ref": f"#/r{n - 1}"}] * 2 if n else [1] * 50 for n in range(40)},
        "\\$ref add",
    ),
    "deep nesting": ({"files": {"promptfooconfig.yaml": "[" * 500 + "]" * 500}}, "nested"),
    "multiplying lists": ({"tests": [{"vars": {f"v{n}": list("abcdefghij") for n in range(30)}}]}, "200,000"),
    "multiplying scenarios": ({"scenarios": [{"config": [{}] * 500, "tests": [{}] * 500}]}, "250,000 tests"),
    "doubling variables": (
        {"tests": [{"vars": {f"v{n}": f"{{{{v{n - 1}}}}}" * 9 if n else "ab" for n in range(30)}}]},
        "grow past",
    ),
    "chained variables": (
        {"tests": [{"vars": {f"v{n}": f"{{{{v{n + 1}}}}}" for n in range(300)}}]},
        "100 deep",
    ),
    "a file that names itself": ({"files": {"t.yaml": "[file://t.yaml]"}, "tests": "t.yaml"}, "chain"),
    "endless repeats": ({"evaluateOptions": {"repeat": 10**9}}, "10,000"),
    "too many rows": (
        {"evaluateOptions": {"repeat": 10_000}, "tests": [{"vars": {"text": list(map(str, range(300)))}}]},
        "3,000,000 rows",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_runaway_input_is_refused(name, monkeypatch):
    monkeypatch.setattr(documents, "MAX_VALUES", 5000)  # to count up to the real one takes seconds
    config, words = LIMITS[name]
    with pytest.raises(ce.EvalError, match=words):
        rows(**config)


def test_variables_in_a_circle_end():
    assert rows(tests=[{"vars": {"text": "a {{other}}", "other": "b {{text}}"}}])["output"][0].startswith(
        "a b "
    )


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set s = 'ab' %}" + "{% set s = s + s %}" * 60 + "{{ s }}",
        "{{ text.__class__.__mro__[1].__subclasses__() }}",
        "{% include '../outside.txt' %}",
    ],
    ids=["loops", "doubling", "attributes", "include"],
)
def test_templates_stay_in_their_sandbox(template):
    Path("outside.txt").write_text("private")
    Path("project").mkdir()
    with pytest.raises(ce.EvalError):
        Templates(Path("project").absolute(), {}).render(template, {"text": "Hi"})


@pytest.mark.parametrize(
    "expression",
    [
        "range(99999999) | sum",
        "text | center(300000)",
        "text | indent(width=300000)",
        "text | batch(300000, 'a') | first",
        "text | slice(300000) | list",
    ],
)
def test_a_filter_cannot_run_away_without_a_loop(expression):
    templates = Templates(Path.cwd(), {})
    with pytest.raises(ce.EvalError, match="may take up to"):
        templates.render(f"{{{{ {expression} }}}}", {"text": "Hi"})
    assert templates.render(re.sub(r"\d+", "3", f"{{{{ {expression} }}}}"), {"text": "Hi"})


def test_templates_may_include_the_projects_files():
    df = rows({"part.j2": "part {{text}}"}, prompts=["{% include 'part.j2' %}"])
    assert df["output"].tolist() == ["part Hi"]


def test_any_template_renders_or_is_refused():
    generator, templates = random.Random(0), Templates(Path.cwd(), {})
    pieces = [*PIECES, "if", "endif", "for x in", "endfor", "(", ")", "[", "]", ".", "upper", "==", "0", "/"]
    rendered = 0
    for _ in range(400):
        try:
            rendered += isinstance(
                templates.render("{{ " + noise(generator, pieces, 4) + " }}", {"text": "Hi"}), str
            )
        except BrokenTemplate as error:
            assert "The template" in str(error)
    assert rendered > 40


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_data_reaches_the_model_unchanged(suffix):
    generator = random.Random(1)
    texts = [f"{n}{noise(generator, PIECES)}" for n in range(40)]
    sheet = io.StringIO()
    csv.writer(sheet).writerows([["text", "n"], *([text, "1"] for text in texts)])
    files = {
        "t.csv": sheet.getvalue(),
        "t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in texts),
        "p.py": "def ask(c): return '<' + c['vars']['text'] + '>'\n"
        "def chat(c): return [{'role': 'user', 'content': ask(c)}]",
    }
    prompts = [
        "<{{text}}>",
        "<{{ text | safe }}>",
        "{{outer}}",
        "p.py:ask",
        "p.py:chat",
        '[{"content": "<{{text}}>"}]',
    ]
    default = {
        "vars": {"outer": "<{{text}}>"},
        "assert": [{"type": "python", "value": "context['vars']['text'] == '{{text}}'"}],
    }
    df = rows(files, prompts=prompts, tests=f"t.{suffix}", defaultTest=default)
    found = [
        json.loads(output)[0]["content"] if output.startswith("[") else output for output in df["output"]
    ]
    assert found == [f"<{text}>" for text in texts for _ in prompts]
    assert df["passed"].all()


def test_variables_in_inline_python_are_values():
    tests = [
        *asserting({"type": "python", "value": "len(output) == {{text}}"}, text="1"),
        *asserting({"type": "python", "value": "{{text}}"}, text="len(output) > 5"),
        *asserting({"type": "python", "value": "len(output) == {{text}}"}, text="open('made', 'w')"),
        *asserting({"type": "python", "value": "{% if text %}True{% endif %}"}),
    ]
    df = rows(tests=tests)
    assert df["passed"][:2].all() and df["status"].tolist() == ["ok", "ok", "error", "error"]
    assert not Path("made").exists()


def test_expected_cells_keep_their_parts():
    generator = random.Random(2)
    for _ in range(500):
        kind = generator.choice(["", "not-"]) + generator.choice(
            ["equals", "contains", "regex", "bleu", "python"]
        )
        value, threshold = noise(generator, [*PIECES, ":", "(1)"]), generator.choice([None, 0.5, 3])
        expected = {"type": kind, "value": value.strip()} | ({"threshold": threshold} if threshold else {})
        assert cell_assertion(f"{kind}{f'({threshold})' if threshold else ''}:{value}") == expected
        assert cell_assertion(f"X{kind}:{value}") == {"type": "equals", "value": f"X{kind}:{value}".strip()}


def test_comma_lists_round_trip():
    generator = random.Random(3)
    for _ in range(300):
        items = [f"a{noise(generator, PIECES)}z" for _ in range(generator.randint(1, 4))]
        assert split_commas(", ".join('"' + item.replace('"', '""') + '"' for item in items)) == items


def test_patterns_agree_with_pythons_on_plain_text():
    generator, compared = random.Random(4), 0
    pieces = [
        "a",
        "b",
        ".",
        "\\d",
        "\\w",
        "\\s",
        "\\S",
        "[ab]",
        "[^a]",
        "[\\s.$]",
        "(a|1)",
        "*",
        "?",
        "^",
        "$",
        "\\b",
        "\\$",
    ]
    for _ in range(1000):
        pattern, text = noise(generator, pieces, 5), noise(generator, list("ab1 .$"))
        try:
            expected = bool(re.search(pattern, text))
        except re.error:
            continue
        compared += 1
        assert search(pattern, text) == expected, (pattern, text)
    assert compared > 500


def test_json_is_found_wherever_it_stands():
    generator = random.Random(5)
    for _ in range(200):
        value = json.dumps({"key": noise(generator, PIECES)})
        text = noise(generator, ["{", "}", "[", " word ", "\n"]) + " " + value + noise(generator, PIECES)
        assert MARKUP_CHECKS["contains-json"](text, {"required": ["key"]}, None).passed, text


def test_every_check_scores_or_refuses_any_value():
    generator = random.Random(6)
    pieces = [*PIECES, "<a>", "</a>", "<b/>", "[", "(", "1", "\ud83d", "\x00", "\r"]
    for kind, check in (TEXT_CHECKS | OVERLAP_CHECKS | MARKUP_CHECKS).items():
        for _ in range(80):
            word = noise(generator, pieces)
            value = generator.choice(
                [word, word, None, 3, True, [word], [None, 1], {"min": word}, {"type": word}, {}]
            )
            try:
                assert (
                    0 <= check(noise(generator, pieces), value, generator.choice([None, 0, 2])).value <= 1
                ), kind
            except ce.EvalError as error:
                assert str(error)


@pytest.mark.filterwarnings("ignore")
def test_any_misshapen_config_loads_or_is_refused():
    def config():
        checks = [
            {"type": "assert-set", "assert": [{"type": "contains", "value": "a", "weight": 1, "metric": "m"}]}
        ]
        checks += [{"type": "llm-rubric", "value": "a", "provider": {"id": "echo"}, "rubricPrompt": "a"}]
        checks += [
            {
                "type": "similar",
                "value": "a",
                "provider": {"id": "voyage:voyage-4", "config": {"apiKey": "a"}},
            }
        ]
        settings = {
            "temperature": 0,
            "max_tokens": 9,
            "headers": {"a": "b"},
            "effort": None,
            "thinking": None,
        }
        test = {
            "vars": {"text": "a"},
            "assert": checks,
            "options": {"repeat": 1},
            "metadata": {},
            "prompts": ["p"],
        }
        return {
            "prompts": [{"raw": "{{text}}", "label": "p", "config": {"top_k": 1}}],
            "providers": [
                {"id": HAIKU, "label": "h", "config": settings, "prompts": ["p"], "transform": None}
            ],
            "tests": [test | {"description": "a", "provider": None}],
            "defaultTest": {"threshold": 1, "options": {"prefix": "a"}},
            "scenarios": [{"config": [{"vars": {}}], "tests": [{}]}],
            "commandLineOptions": {
                "filterPattern": None,
                "filterMetadata": None,
                "filterFailing": None,
                "var": {},
            },
            "env": {"A": "b"},
            "outputPath": "a.csv",
        }

    def slots(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from slots(value[key])

    generator, loaded = random.Random(7), 0
    for _ in range(120):
        owner, key = generator.choice(list(slots(document := config())))
        owner[key] = generator.choice(
            [None, 1, -1.5, True, "", "a", "file://", "x" * 5000, "a\0.txt", [], [[1]], ["a"], {"a": 1}]
        )
        Path("config.json").write_text(json.dumps(document))
        try:
            loaded += bool(ce.promptfoo.load_config("config.json").cases)
        except ce.EvalError as error:
            assert str(error)
    assert 20 < loaded < 120


def test_sheets_as_people_save_them():
    text = "text,__expected\n退款已到账，谢谢你们的帮助,contains:退款\nNA,equals:NA\n"
    for content in (
        text.encode("utf-8-sig"),
        text.encode("gbk"),
        text.replace(",", "\t").replace("\n", "\r\n"),
    ):
        experiment = ce.promptfoo.load_config(write(files={"t.csv": content}, tests="t.csv"))
        assert [case["text"] for case in experiment.cases.values()] == ["退款已到账，谢谢你们的帮助", "NA"]
        assert experiment.run().df["passed"].all()
    assert len(load(tests=[{"vars": {"text": "same"}}] * 2).cases) == 2


@pytest.mark.parametrize(
    ("expression", "in_javascript"),
    [
        ("(2.5).toFixed(0)", "3"),
        ("(-2.5).toFixed()", "-3"),
        ("(0.125).toFixed(2)", "0.13"),
        ("(1.005).toFixed(2)", "1.00"),
        ("3 > 2 > 1", "false"),
        ("0 < 5 < 3", "true"),
        ("1 === 1 === true", "true"),
    ],
)
def test_rounding_and_chained_comparisons_are_javascripts(expression, in_javascript):
    assert rows(prompts=["Is {{ " + expression + " }}"])["output"][0] == f"Is {in_javascript}"
