"""A schema for the reply is made acceptable to each provider, or refused before any call."""

import datetime
import io
import json

import pydantic
import pytest

import claude_evals as ce
from tests.support.jobs import echo_job
from tests.support.providers import openai_model


class Line(pydantic.BaseModel):
    item: str = pydantic.Field(max_length=80)
    amount: float = pydantic.Field(gt=0)


class Invoice(pydantic.BaseModel):
    due: datetime.date | None
    lines: list[Line] = pydantic.Field(min_length=2)


class Tree(pydantic.BaseModel):
    children: list["Tree"]


class Totals(pydantic.BaseModel):
    by_country: dict[str, float]


OLDER = json.loads(json.dumps(Invoice.model_json_schema()).replace("$defs", "definitions"))


@pytest.mark.parametrize(
    ("schema", "batch"),
    [
        (Invoice, False),
        (Invoice, True),
        (Invoice.model_json_schema(), False),
        (OLDER, False),
        (list[Line], False),
    ],
)
def test_a_schema_is_made_acceptable(server, schema, batch):
    assert echo_job(1, "claude-sonnet-5-6", prompts=ce.Prompt(schema=schema)).run(batch=batch).df["passed"][0]


def test_an_acceptable_schema_is_sent_as_it_is(server):
    schema = {
        "type": "object",
        "properties": {"a": {"type": "string", "pattern": "x"}},
        "additionalProperties": False,
    }
    echo_job(1, prompts=ce.Prompt(schema=schema)).run()
    assert server.bodies[0]["output_config"]["format"]["schema"] == schema


def test_openai_gets_a_closed_schema(server):
    echo_job(1, openai_model(server), prompts=ce.Prompt(schema=Invoice)).run()
    wanted = server.bodies[0]["response_format"]["json_schema"]
    assert wanted["strict"] and wanted["schema"]["$defs"]["Line"]["additionalProperties"] is False


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (Tree, "refers to itself"),
        (Totals, "names no properties"),
        ("a.json", "as a dict"),
        (io.BytesIO, "as a dict"),
    ],
)
def test_a_schema_that_cannot_work_is_refused(server, schema, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(1, prompts=ce.Prompt(schema=schema)).run()
    assert not server.requests


def closed(properties, required=True):
    names = list(properties) if required else []
    return {"type": "object", "properties": properties, "required": names, "additionalProperties": False}


TEXT = {"type": "string"}
AWKWARD = {
    "an unknown format": closed({"file": {"type": "string", "format": "path"}}),
    "a lookahead": closed({"code": {"type": "string", "pattern": "^(?!000)"}}),
    "a word boundary": closed({"code": {"type": "string", "pattern": r"\bA\b"}}),
    "anyOf beside type": closed(
        {"to": {"type": "string", "anyOf": [{"format": "email"}, {"format": "uri"}]}}
    ),
    "anyOf beside properties": closed({"a": TEXT, "b": TEXT}, required=False)
    | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
    "oneOf beside type": closed({"size": {"type": "integer", "oneOf": [{"const": 1}, {"minimum": 5}]}}),
}


@pytest.mark.parametrize("schema", AWKWARD.values(), ids=AWKWARD)
def test_a_schema_that_breaks_a_rule_is_fitted_for_a_reply_and_for_a_strict_tool(server, schema):
    tool = {"name": "save", "strict": True, "input_schema": closed({"value": schema})}
    echo_job(1, "claude-sonnet-5-6", prompts=[ce.Prompt(schema=schema), ce.Prompt(tools=[tool])]).run()
    assert server.statuses == {200: 2}


def test_each_branch_keeps_what_stood_beside_its_union(server):
    echo_job(1, prompts=ce.Prompt(schema=AWKWARD["anyOf beside properties"])).run()
    branches = server.bodies[0]["output_config"]["format"]["schema"]["anyOf"]
    assert [(list(branch["properties"]), branch["required"]) for branch in branches] == [
        (["a", "b"], ["a"]),
        (["a", "b"], ["b"]),
    ]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (closed({"a": {"$ref": "https://example.com/a.json"}}), "no .ref outside"),
        (closed({"a": {"$ref": "#/$defs/Missing"}}), "does not define"),
        (closed({"a": {"enum": [[1, 2]]}}), "no list or object in an enum"),
        (closed({"a": {"allOf": [TEXT, {"type": "integer"}]}}), "different types"),
        (closed({"a": {"allOf": [TEXT, {"anyOf": [TEXT]}]}}), "Merge its parts"),
        (closed({f"f{n}": TEXT for n in range(25)}, required=False), "at most 24 optional"),
        (closed({f"f{n}": {"type": ["string", "null"]} for n in range(17)}), "at most 16"),
    ],
)
def test_a_schema_with_no_acceptable_form_is_refused_before_any_call(server, schema, message):
    with pytest.raises(ce.EvalError, match=message):
        echo_job(1, prompts=ce.Prompt(schema=schema)).run()
    assert not server.requests
