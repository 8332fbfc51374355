"""What CI measures. `claude-evals run` looks for the name `experiment`."""

import claude_evals as ce

tickets = ce.datasets.tickets()

experiment = ce.Experiment(
    cases=tickets.test,
    prompts={"support": ce.prompts.simple_classify(tickets.categories)},
    models=ce.Model("claude-haiku-4-5", temperature=0),
    transform=ce.extract_tag("category"),
    scorers={"correct": ce.scorers.equals("{{label}}")},
)
