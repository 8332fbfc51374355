"""A prompt's tools and follow-ups are checked, and fingerprinted, before any call."""

import pytest
from anthropic import beta_tool

import claude_evals as ce
from tests.support.agents import Counter
from tests.support.jobs import HAIKU
from tests.support.tool_runs import WEATHER, double, run


def unusable(thing: Counter):
    pass


class Unusable:
    def take(self, thing: Counter):
        pass


class Decorated:
    double = beta_tool(double)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tools": Counter()}, "All rows would share"),
        ({"tools": double}, "takes a list"),
        ({"tools": [lambda: 1]}, "function with a name"),
        ({"tools": [double, double]}, "Two tools"),
        ({"tools": [unusable]}, "unusable cannot be a tool"),
        ({"tools": Unusable}, "take cannot be a tool"),
        ({"tools": Decorated}, "Take the decorator off Decorated.double"),
        ({"tools": [WEATHER | {"name": "a.b"}]}, "letters, digits"),
        ({"tools": [WEATHER | {"input_schema": {"type": "dict"}}]}, '"type": "object"'),
        ({"tools": "{{input}}"}, "Tools are a list"),
        ({"tools": "{{tols}}"}, "no column"),
        ({"tools": [double], "prefill": "A"}, "prefill"),
        ({"tools": [double], "max_turns": 0}, "max_turns"),
        ({"follow_up": "{{turns}}"}, "no column"),
        ({"follow_up": [None]}, "user's next words"),
        ({"follow_up": lambda trace: None}, r"function of \(trace, case\)"),
        ({"follow_up": ce.simulated_user("{{persona}}", model=HAIKU)}, "no column"),
        (
            {"follow_up": ce.simulated_user("A", model=ce.Model("claude-opus-5-6", temperature=0))},
            "no temperature",
        ),
    ],
)
def test_a_mistake_is_named_before_any_call(server, settings, message):
    with pytest.raises(ce.EvalError, match=message):
        run(ce.Prompt(**settings))
    assert not server.bodies


def test_the_fingerprint_follows_the_tools_and_not_their_addresses():
    def fingerprint(**settings):
        [record] = run(ce.Prompt(**settings), models=lambda request: "[END]").info["variants"].values()
        return record["prompt"]

    def tool(factor):
        def scale(number: int):
            return factor * number

        return scale

    class Other(Counter):
        def reset(self):
            self.total = 0

    def user(persona, **settings):
        return ce.simulated_user(persona, model=ce.Model(HAIKU, base_url="http://127.0.0.1:1", **settings))

    from claude_evals.runner.provenance import identity

    kept = [tool(2), tool(2)]
    assert fingerprint(tools=kept[:1]) == fingerprint(tools=kept[1:])
    assert identity(ce.Prompt(follow_up=user("A", api_key="a"))) == identity(
        ce.Prompt(follow_up=user("A", api_key="b"))
    )
    tools = [kept[:1], [tool(3)], [beta_tool(tool(2))], [beta_tool(tool(3))], [WEATHER], Counter, Other]
    distinct = [{}, {"max_turns": 3}, *({"tools": given} for given in tools)]
    distinct += [{"follow_up": given} for given in (["A"], user("A"), user("B"), user("A", temperature=0))]
    assert len({identity(ce.Prompt(**settings)) for settings in distinct}) == len(distinct)


def test_a_class_of_tools_may_have_a_to_dict_method():
    class Shop:
        def to_dict(self):
            """Show the orders."""

    assert [tool["name"] for tool in ce.Prompt("Hi", tools=Shop).render({}).tools] == ["to_dict"]
