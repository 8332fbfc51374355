"""The floor: the async SDK on aiohttp, with no cache and no record of the replies."""

import asyncio
import csv
import json
from itertools import product
from pathlib import Path

from anthropic import AsyncAnthropic, DefaultAioHttpClient

job = json.loads(Path("job.json").read_text(encoding="utf-8"))
with open("cases.csv", encoding="utf-8", newline="") as file:
    calls = product(list(csv.DictReader(file)), job["prompts"], job["temperatures"])
scores = []


async def work(client):
    for case, prompt, temperature in calls:
        message = await client.messages.create(
            model=job["model"],
            max_tokens=job["max_tokens"],
            messages=[{"role": "user", "content": prompt.replace("{{text}}", case["text"])}],
            extra_body={"temperature": temperature},
            extra_headers={"anthropic-version": "2023-06-01"},
        )
        scores.append(message.content[0].text == case["label"])


async def main():
    async with AsyncAnthropic(max_retries=job["retries"], http_client=DefaultAioHttpClient()) as client:
        await asyncio.gather(*(work(client) for _ in range(job["concurrency"] or job["guess"])))


asyncio.run(main())
print(f"{sum(scores)} passed, {len(scores) - sum(scores)} failed")
