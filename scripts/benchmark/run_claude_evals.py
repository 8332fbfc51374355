"""claude_evals with its default settings, the cache among them."""

import json
from pathlib import Path

import claude_evals as ce

job = json.loads(Path("job.json").read_text(encoding="utf-8"))
experiment = ce.Experiment(
    cases="cases.csv",
    prompts={f"prompt {number}": prompt for number, prompt in enumerate(job["prompts"], 1)},
    models=ce.grid(job["model"], temperature=job["temperatures"], max_tokens=job["max_tokens"]),
    scorers=ce.scorers.equals("{{label}}"),
)
results = experiment.run(concurrency=job["concurrency"], progress=False)
print(results.summary())
passed = results.df["passed"].dropna()
print(f"{passed.sum()} passed, {len(passed) - passed.sum()} failed")
