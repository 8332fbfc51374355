"""These helpers run a prompt with tools against the stand-in server."""

import claude_evals as ce
from tests.support.jobs import HAIKU
from tests.support.stand_in import Answer

WEATHER = {"name": "weather", "input_schema": {"type": "object", "properties": {"city": {"type": "string"}}}}


CASE = {"id": "q1", "input": "Hello"}


def run(prompt, scorers=None, cases=(CASE,), models=HAIKU, **options):
    return ce.Experiment(cases, prompt, models, scorers).run(progress=False, **options)


def calling(*calls):
    return Answer(tools=calls)


def double(number: int):
    """Twice a number."""
    return 2 * number


def is_user(body):
    return "You play a user" in str(body.get("system"))
