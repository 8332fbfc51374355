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
