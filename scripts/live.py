"""Check what the package assumes about the vendors' APIs against the services themselves.

It spends real money, under a cap that it states first. It needs ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN. It
also uses VOYAGE_API_KEY, OPENAI_API_KEY and GEMINI_API_KEY if they are set. It exits with 1 if an assumption fails.
"""

import asyncio
import io
import json
import os
import tempfile
import warnings
from dataclasses import dataclass, replace
from unittest.mock import patch

import click
import pydantic
from matplotlib.figure import Figure

import claude_evals as ce
from claude_evals.core.errors import describe
from claude_evals.core.reply import Usage
from claude_evals.models.capabilities import DATE_SUFFIX, RETIREMENTS
from claude_evals.models.providers.base import CallError, environment
from claude_evals.models.providers.routing import provider_for
from claude_evals.models.providers.streams import LONGEST_UNSTREAMED

OLDER, NEWEST, CHEAP = "claude-haiku-4-5", "claude-sonnet-5-6", "claude-haiku-5-5"
SHORT = ce.Model(OLDER, max_tokens=50)
BRIEF = ce.Model(NEWEST, effort="low", max_tokens=1000)
CODE = "4127"
SAY_CODE = f"Repeat this number, and add nothing: {CODE}"
RULES = "".join(f"Rule {number}: answer every question in a few words.\n" for number in range(55))
OTHER_PRICE = ce.Price(1, 6)  # This is no less than the list price of the other vendors' models here.
CHECKS = []


class Untried(Exception):
    """The check can neither pass nor fail."""


def expect(condition, otherwise):
    if not condition:
        raise AssertionError(otherwise)


def check(cap):
    """Register a check, whose docstring is its assumption, with the most dollars that it may spend."""
    return lambda function: CHECKS.append((function, cap))


@dataclass
class Trial:
    """One check's way to the service. It makes one run or one bare call, so its cap is hard."""

    cap: float
    minutes: float
    other_url: str | None
    spent: float = 0

    def run(self, prompt, model, cases=({"input": SAY_CODE},), scorers=None, batch=False):
        """The rows of an experiment, which must all be answered within its estimate's worst case."""
        experiment = ce.Experiment(list(cases), prompt, model, scorers)
        self.estimate = experiment.estimate(batch=batch)
        work = experiment.arun(budget=self.cap, batch=batch, progress=False)
        try:
            results = asyncio.run(asyncio.wait_for(work, 60 * self.minutes))
        except TimeoutError:
            self.spent = self.cap
            raise Untried(f"it had not ended after {self.minutes:g} minutes, and may yet be billed") from None
        self.spent = results.spent or 0
        for row in results.df.itertuples():
            expect(row.status == "ok", f"{row.status}: {row.error or row.raw}")
        expect(self.spent > 0, "the reply's usage gave no price")
        expect(self.spent <= (self.estimate.worst or self.cap), "it cost more than the estimate's worst case")
        return results.df

    def send(self, model, **unchecked):
        """The headers of one bare call, with fields that the package would refuse to send."""
        provider, request = provider_for(model), ce.Prompt(SAY_CODE).render({})
        body = provider.body(request) | unchecked
        expect(provider.forecast(body, request).worst <= self.cap, "prices have risen past this check's cap")

        async def once():
            provider.open()
            try:
                return await provider.send(body, request)
            finally:
                await provider.close()

        reply, headers = asyncio.run(once())
        self.spent = provider.cost(reply) or 0
        return headers

    def rejection(self, model, **unchecked):
        try:
            self.send(model, **unchecked)
        except CallError as error:
            return error
        raise AssertionError("the service accepted it")


def expect_code(df):
    for output in df["output"]:
        expect(CODE in output, f"the reply lacks {CODE}: {output!r}")


@check(0.002)
def temperature(trial):
    """Haiku 4.5 takes a temperature, under the older API version."""
    expect_code(trial.run(None, ce.Model(OLDER, temperature=0.3, max_tokens=50)))


@check(0.002)
def no_temperature(trial):
    """The newest models reject one."""
    error = trial.rejection(ce.Model(NEWEST, max_tokens=50), temperature=0.3)
    expect(error.status == 400, error)


@check(0.002)
def prefill(trial):
    """A reply goes on from its prefill, and ends before its stop sequence."""
    prompt = ce.Prompt("Count from 1 to 9, with commas.", prefill="1, 2,", stop="5")
    output = trial.run(prompt, SHORT)["output"][0]
    expect("3" in output and not {"1", "5"} & set(output), f"the reply was {output!r}")


def door_code(room: str) -> str:
    """The code for a room's door."""
    return CODE


DOOR = ce.Prompt("What is the door code of the archive room?", tools=[door_code], max_turns=3)


@check(0.08)
def tools(trial):
    """A thinking model calls a tool, and accepts its own turn back with the result."""
    expect_code(trial.run(DOOR, BRIEF))


def other_vendor(trial, name, key_variable, url):
    if not environment(key_variable):
        raise Untried(f"{key_variable} is not set")
    access = {"base_url": trial.other_url or url, "api_key": environment(key_variable)}
    return ce.Model(f"openai:{name}", effort="low", max_tokens=400, price=OTHER_PRICE, **access)


@check(0.015)
def openai_tools(trial):
    """GPT-5.6 runs a tool loop through the Responses API."""
    model = other_vendor(trial, "gpt-5.6-luna", "OPENAI_API_KEY", "https://api.openai.com/v1")
    expect_code(trial.run(DOOR, model))


@check(0.015)
def gemini_tools(trial):
    """Gemini 3 accepts its own call back, with its signature."""
    url = "https://generativelanguage.googleapis.com/v1beta/openai"
    expect_code(trial.run(DOOR, other_vendor(trial, "gemini-3.1-flash-lite", "GEMINI_API_KEY", url)))


@check(0.07)
def signed_text(trial):
    """A stored reply, whose request our cache mark cut in two, can begin a conversation."""
    cases = [{"input": f"Is {number} prime? Then write {CODE}."} for number in (1009, 1027)]
    first, second = (replace(trial, cap=trial.cap / 2) for _ in range(2))
    try:
        first.run(ce.Prompt(RULES + "{{input}}"), BRIEF, cases)
        expect_code(second.run(ce.Prompt(RULES + "{{input}}", follow_up=[SAY_CODE]), BRIEF, cases))
    finally:
        trial.spent = first.spent + second.spent


@check(0.06)
def thinking(trial):
    """A summary of the thinking comes when it is asked for, and its tokens are counted."""
    question = "How many integers below 1,000 have digits that sum to 14 and are divisible by 7? Be brief."
    df = trial.run(question, ce.Model(NEWEST, effort="high", max_tokens=4000))
    expect(df["thinking"][0], "the reply holds no thinking")
    expect(df["thinking_tokens"][0] > 0, "the usage counts no thinking tokens")


@check(0.09)
def built_in_prompts(trial):
    """The newest models refuse neither the built-in reasoning prompt nor the judge."""
    db = ce.VectorDB(lambda texts: [[1, len(text)] for text in texts])
    db.load_data([{"text": "What is this fee?", "label": "Billing"}])
    prompt = ce.prompts.rag_chain_of_thought_classify(["Billing", "Claims"], db, k=1)
    judge = ce.scorers.judge("It names a fitting category.", model=BRIEF)
    df = trial.run(prompt, BRIEF, [{"input": "I was charged twice."}], judge)
    expect("<category>" in df["output"][0], f"the reply was {df['output'][0]!r}")


class Number(pydantic.BaseModel):
    number: int = pydantic.Field(gt=0)


@check(0.02)
def schema(trial):
    """A pydantic model with bounds is accepted as a schema, and followed."""
    output = trial.run(ce.Prompt(schema=Number), BRIEF)["output"][0]
    expect(json.loads(output) == {"number": int(CODE)}, f"the reply was {output!r}")


@check(0.002)
def fitted_schema(trial):
    """A schema is accepted once its union, format and pattern have been fitted."""
    number = {"type": "integer", "anyOf": [{"minimum": 0}, {"const": -1}]}
    properties = {"number": number, "file": {"type": "string", "format": "path", "pattern": "^(?!x)"}}
    prompt = ce.Prompt(schema={"type": "object", "properties": properties, "required": ["number"]})
    expect_code(trial.run(prompt, ce.Model(CHEAP, effort="low", max_tokens=1000)))


def read_file(trial, kind, tolerance):
    figure, file = Figure(figsize=(8.5, 11)), io.BytesIO()
    figure.text(0.2, 0.5, CODE, size=90)
    figure.savefig(file, format=kind)
    prompt = ce.Prompt("Which number is shown?", files="{{file}}")
    df = trial.run(prompt, SHORT, [{"id": kind, "file": file.getvalue()}])
    expect_code(df)
    counted, foreseen = df["input_tokens"][0], trial.estimate.df["input_tokens"].iloc[0]
    expect(abs(foreseen / counted - 1) <= tolerance, f"{counted:.0f} tokens, where we foresaw {foreseen}")


@check(0.005)
def image(trial):
    """An image is read, and its tokens are within 10% of the estimate."""
    read_file(trial, "png", 0.1)


@check(0.01)
def pdf(trial):
    """A PDF is read, and its tokens are within 30% of the estimate."""
    read_file(trial, "pdf", 0.3)


@check(0.03)
def stream(trial):
    """A long call streams, and ends with its text and usage."""
    expect_code(trial.run(None, ce.Model(CHEAP, effort="low", max_tokens=LONGEST_UNSTREAMED + 1)))


@check(0.08)
def prompt_caching(trial):
    """Calls read a shared prefix of under 1,000 tokens that the first of them wrote."""
    cases = [{"input": f"What is {number} + 1?"} for number in range(4)]
    df = trial.run(ce.Prompt(system=RULES), BRIEF, cases)
    ((_, price), *_) = provider_for(BRIEF).prices
    uncached = price.of(Usage(df["input_tokens"].sum(), df["output_tokens"].sum()))
    expect(trial.spent < 0.999 * uncached, "it was no cheaper than without the cache")


@check(0.002)
def rate_limit_headers(trial):
    """A response names each limit and what remains of it."""
    headers = trial.send(SHORT)
    for limit in ("requests", "input-tokens", "output-tokens"):
        for name in (f"anthropic-ratelimit-{limit}-{part}" for part in ("limit", "remaining")):
            expect(headers.get(name, "").isdecimal(), f"{name} is {headers.get(name)!r}")


@check(0.002)
def unknown_model(trial):
    """An unknown model is a 404, which stops its variant and names its request."""
    error = trial.rejection(ce.Model("claude-unheard-of-9", max_tokens=50, price=ce.Price(1, 5)))
    expect((error.status, error.action) == (404, "stop variant"), error)
    expect("(request id " in str(error), f"the error has no request id: {error}")


@check(0)
def retirements(trial):
    """The Models API gives no date of retirement that our table lacks."""
    provider = provider_for(SHORT)

    async def listed():
        provider.open()
        try:
            return (await provider.fetch("get", "/v1/models", query={"limit": 1000})).json()["data"]
        finally:
            await provider.close()

    for model in asyncio.run(listed()):
        ours = RETIREMENTS.get(DATE_SUFFIX.sub("", model["id"]))
        if theirs := model.get("retires_at"):
            expect(theirs[:10] == str(ours), f"{model['id']} retires on {theirs[:10]}, where we have {ours}")


@check(0.001)
def voyage(trial):
    """Voyage embeds documents and a query, and the nearest is the right one."""
    if not environment("VOYAGE_API_KEY"):
        raise Untried("VOYAGE_API_KEY is not set")
    texts = ["When does the office open?", "I lost my card"]
    db = ce.VectorDB("voyage-4", base_url=trial.other_url).load_data([{"text": text} for text in texts])
    expect(db.search("my card is gone", 1)[0]["metadata"]["text"] == texts[1], "it found the other text")


@check(0.002)
def batch(trial):
    """A batch with a temperature is accepted, and its results are found where it was sent."""
    models = ce.grid(OLDER, temperature=[0, 0.5], max_tokens=50)
    expect_code(trial.run(None, models, batch=True))


def outcome_of(function, trial):
    try:
        with warnings.catch_warnings(action="ignore"):  # the rows say the same
            function(trial)
    except Untried as why:
        return "untried", str(why)
    except Exception as error:
        return "FAIL", str(error) if isinstance(error, AssertionError | ce.EvalError) else describe(error)
    return "pass", ""


@click.command(help=__doc__)
@click.option("--yes", is_flag=True, help="Spend without asking.")
@click.option(
    "--minutes", default=15.0, show_default=True, help="How long to wait for a check, such as the batch."
)
@click.option(
    "--other-url", help="Another address for the other vendors. For Claude, set ANTHROPIC_BASE_URL."
)
def main(yes, minutes, other_url):
    if not (environment("ANTHROPIC_API_KEY") or environment("ANTHROPIC_AUTH_TOKEN")):
        raise click.ClickException("Set ANTHROPIC_API_KEY, in the environment or in a .env file.")
    most = sum(cap for _, cap in CHECKS)
    click.echo(f"{len(CHECKS)} checks against {provider_for(SHORT).endpoint} will spend at most ${most:.2f}.")
    if not yes:
        click.confirm("Go ahead?", abort=True)
    outcomes, spent = [], 0.0
    # A stored reply would prove nothing, so the cache starts empty.
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, CLAUDE_EVALS_CACHE=empty):
        for function, cap in CHECKS:
            outcome, why = outcome_of(function, trial := Trial(cap, minutes, other_url))
            click.echo(f"{outcome:<8}{function.__name__:<20}{function.__doc__}")
            if why:
                click.echo(f"{'':<28}{' '.join(why.split()):.400}")
            outcomes.append(outcome)
            spent += trial.spent
    counts = (outcomes.count(outcome) for outcome in ("pass", "FAIL", "untried"))
    click.echo("\n{} passed, {} failed, {} untried.".format(*counts) + f" The models cost ${spent:.4f}.")
    raise SystemExit(1 if "FAIL" in outcomes else 0)


if __name__ == "__main__":
    main()
