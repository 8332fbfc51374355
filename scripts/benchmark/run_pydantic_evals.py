"""pydantic-evals around the bare loop's call, which spares it the cost of an agent. It has no cache."""

import asyncio
import csv
import json
from itertools import product
from pathlib import Path

from anthropic import AsyncAnthropic, DefaultAioHttpClient
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import EqualsExpected

job = json.loads(Path("job.json").read_text(encoding="utf-8"))
with open("cases.csv", encoding="utf-8", newline="") as file:
    cases = [
        Case(inputs=(prompt, case["text"], temperature), expected_output=case["label"])
        for case, prompt, temperature in product(csv.DictReader(file), job["prompts"], job["temperatures"])
    ]


async def main():
    async with AsyncAnthropic(max_retries=job["retries"], http_client=DefaultAioHttpClient()) as client:

        async def classify(inputs):
            prompt, text, temperature = inputs
            message = await client.messages.create(
                model=job["model"],
                max_tokens=job["max_tokens"],
                messages=[{"role": "user", "content": prompt.replace("{{text}}", text)}],
                extra_body={"temperature": temperature},
                extra_headers={"anthropic-version": "2023-06-01"},
            )
            return message.content[0].text

        dataset = Dataset(name="tickets", cases=cases, evaluators=[EqualsExpected()])
        concurrency = job["concurrency"] or job["guess"]
        return await dataset.evaluate(classify, max_concurrency=concurrency, progress=False)


scores = [case.assertions["EqualsExpected"].value for case in asyncio.run(main()).cases]
print(f"{sum(scores)} passed, {len(scores) - sum(scores)} failed")
