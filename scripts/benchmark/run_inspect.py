"""Inspect as one task, with its cache on and its display and live log off."""

import csv
import json
from itertools import product
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, get_model
from inspect_ai.scorer import exact
from inspect_ai.solver import solver

job = json.loads(Path("job.json").read_text(encoding="utf-8"))
with open("cases.csv", encoding="utf-8", newline="") as file:
    samples = [
        Sample(prompt.replace("{{text}}", case["text"]), target=case["label"], metadata={"T": temperature})
        for case, prompt, temperature in product(csv.DictReader(file), job["prompts"], job["temperatures"])
    ]

# Inspect leaves `temperature` out of the request, so it goes in `extra_body`.
# It keeps its own HTTP client, since passing one for aiohttp makes its cache miss in the next process.
# Without `max_connections`, it finds its own concurrency.
models = {
    temperature: get_model(
        f"anthropic/{job['model']}",
        config=GenerateConfig(max_tokens=job["max_tokens"], max_connections=job["concurrency"]),
        extra_body={"temperature": temperature},
        default_headers={"anthropic-version": "2023-06-01"},
    )
    for temperature in job["temperatures"]
}


@solver
def classify():
    async def solve(state, generate):
        state.output = await models[state.metadata["T"]].generate(state.messages, cache=True)
        return state

    return solve


[log] = eval(
    Task(dataset=samples, solver=classify(), scorer=exact()),
    model=models[0],
    max_connections=job["concurrency"],
    fail_on_error=False,
    display="none",
    ctl_server=False,
    log_realtime=False,
    log_model_api=False,
    log_buffer=1000,
    log_header_only=True,
)
[score] = log.results.scores
passed = round(score.metrics["mean"].value * score.scored_samples)
print(f"{passed} passed, {score.scored_samples - passed} failed")
