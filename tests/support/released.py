"""What a release promises, described in a form that can be stored and compared with a later one."""

import inspect

import claude_evals as ce
from claude_evals.cli import main

# Users get these from methods and never make one, so their constructors are not pinned.
RETURNED = [
    "Calibration",
    "Comparison",
    "Confusion",
    "Diagnosis",
    "Estimate",
    "Gate",
    "History",
    "Improvement",
    "Plots",
    "Preference",
    "Recommendation",
]
DATASETS = ["tickets", "questions", "cookbook", "recorded_replies", "data_folder"]
NOWHERE = {"base_url": "http://127.0.0.1:9", "api_key": "dummy"}  # only ever looked up in a cache
CASES = [
    {"input": "Where is my card?", "reference": "card", "label": "card"},
    {"input": "退款已到账 ✅", "reference": "refund", "label": "refund"},
]
EXAMPLES = [{"text": "My card is lost", "label": "card"}, {"text": "Pay me back", "label": "refund"}]
SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": False}


def parameters(thing):
    found = inspect.signature(thing).parameters.values()
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def signatures():
    """The parameters of each public function and method. A field or a property has none."""
    things = {name: getattr(ce, name) for name in ce.__all__}
    for module in (ce.prompts, ce.scorers, ce.promptfoo, ce.datasets):
        names = DATASETS if module is ce.datasets else module.__all__
        things |= {f"{module.__name__.rpartition('.')[2]}.{name}": getattr(module, name) for name in names}
    found = {}
    for name, thing in things.items():
        made_by_users = callable(thing) and name not in RETURNED and thing is not ce.EvalError
        found[name] = parameters(thing) if made_by_users else []
        if inspect.isclass(thing) and thing is not ce.EvalError:
            for member in [*dir(thing), *getattr(thing, "__dataclass_fields__", ())]:
                if not member.startswith("_"):
                    value = getattr(thing, member, None)
                    found[f"{name}.{member}"] = parameters(value) if inspect.isfunction(value) else []
    return found


def flags():
    """The options and arguments of each command."""
    commands = {name: main.get_command(None, name) for name in main.list_commands(None)}
    return {
        name: sorted(flag for option in command.params for flag in (*option.opts, *option.secondary_opts))
        for name, command in commands.items()
    }


def letters(texts, *_):
    return [[text.lower().count(letter) + 0.1 for letter in "aeiouy"] for text in texts]


def prompts():
    database = ce.VectorDB(letters).load_data(EXAMPLES)
    return {
        "plain": ce.Prompt("Answer: {{input}}"),
        "system": ce.Prompt("{{input}}", system="Be brief."),
        "chat": ce.Prompt(
            [
                {"role": "user", "content": "Hi"},
                {"role": "assistant", "content": "Hello"},
                {"role": "user", "content": [{"type": "text", "text": "{{input}}"}]},
            ]
        ),
        "prefill": ce.Prompt("{{input}}", prefill="<a>", stop="</a>", prefill_optional=True),
        "schema": ce.Prompt("{{input}}", schema=SCHEMA),
        "simple": ce.prompts.simple_classify(["card", "refund"], text="input"),
        "rag": ce.prompts.rag_classify(["card", "refund"], database, text="input"),
    }


def application(request):
    raise AssertionError("The cache holds this reply.")


def models():
    return {
        "haiku": ce.Model("claude-haiku-4-5", **NOWHERE),
        "warm": ce.Model("claude-haiku-4-5", temperature=0.5, max_tokens=50, **NOWHERE),
        "budgeted": ce.Model("claude-haiku-4-5", thinking=2000, **NOWHERE),
        "adaptive": ce.Model("claude-opus-4-7", thinking=True, **NOWHERE),
        "effort": ce.Model("claude-sonnet-5-6", effort="low", **NOWHERE),
        "beta": ce.Model(
            "claude-sonnet-4-6", extra_headers={"Anthropic-Beta": "x-2026", "X-Team": "a"}, **NOWHERE
        ),
        "extra": ce.Model("claude-sonnet-4-6", extra_body={"top_k": 5}, **NOWHERE),
        "openai": ce.Model("openai:small", temperature=0, **NOWHERE),
        "function": ce.Model(application, version="1"),
    }


def paid_experiments():
    """A spread of requests, all of which a cache of the release holds."""
    judges = [
        ce.scorers.judge(model=models()["haiku"], votes=2),
        ce.scorers.judge({"tone": "It is polite."}, model=models()["effort"], reference="{{reference}}"),
    ]
    return [
        ce.Experiment(CASES[:1], prompts(), models()),
        ce.Experiment(CASES, prompts()["system"], models()["warm"], judges, repeats=2),
    ]


def finished_run():
    scorers = {
        "equals": ce.scorers.equals(),
        "contains": ce.scorers.contains(),
        "one_of": ce.scorers.one_of(["card", "refund"]),
        "number": ce.scorers.number(3),
        "regex": ce.scorers.regex("c.rd"),
        "fields": ce.scorers.report_only(ce.scorers.fields({"a": "b"})),
        "json_schema": ce.scorers.json_schema(SCHEMA),
        "keywords": ce.scorers.keywords(["card"]),
        "rouge": ce.scorers.rouge(),
        "judge": ce.scorers.report_only(ce.scorers.judge(model=marker)),
    }
    experiment = ce.Experiment(CASES, prompts(), {"a": replier, "b": replier}, scorers, ce.extract_tag("a"))
    return experiment.run(cache=False, progress=False)


def replier(request):
    return "<a>card</a>"


def marker(request):
    return '{"comment": "", "relevance": 1, "accuracy": 1, "completeness": 1, "fluency": 1}'


def columns(results):
    tables = {
        "df": results.df,
        "summary": results.summary(),
        "compare": results.compare(),
        "failures": results.failures(),
        "temperature_effect": results.temperature_effect(),
        "estimate": ce.Experiment(CASES, models=replier).estimate().df,
    }
    return {
        name: {column: str(kind) for column, kind in table.dtypes.items()} for name, table in tables.items()
    }


def fingerprints(results):
    return {name: results.info[name] for name in ("cases", "variants", "scorers", "transform")}
