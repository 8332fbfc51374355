"""Seeded tasks for `improve` in which every prompt's true pass rate is known.

A reply is right or wrong by a hash. Four fifths of the cases go the same way under every prompt, and the rest
are drawn anew for each wording, as a real model's near misses are.
"""

import re
from random import Random

import gepa
from gepa.core.adapter import EvaluationBatch

import claude_evals as ce

START = "Answer the customer's question."
RULES = ("amber", "cobalt", "violet")  # each is needed by 5% of the cases


def made_up_cases(count, seed, marks=()):
    """Texts that are unlike each other. One in twenty has each of the `marks`."""
    random = Random(seed)

    def text():
        words = ["".join(random.choices("bdfghklmnprstaeiou", k=6)) for _ in range(6)]
        return " ".join([*words, *marks[(place := random.randrange(20)) : place + 1]])

    return [{"id": str(number), "text": text(), "reference": "right"} for number in range(count)]


def is_right(system, text, seed):
    """A marked case is right only if the prompt has its rule. Every prompt passes 80% of the others."""
    if mark := next((rule for rule in RULES if text.endswith(rule)), None):
        return f"Mind {mark}." in system
    own = Random(f"{seed} {text}")
    luck = Random(f"{seed} {text} {system}") if own.random() < 0.2 else own
    return luck.random() < 0.8


def rewrite(system, failures, seed):
    """A weak proposer. It rewords the prompt, and half the time sees a rule that two of the `failures` need."""
    random = Random(f"{seed} {system} {failures}")
    kept = [rule for rule in RULES if f"Mind {rule}." in system]
    seen = [
        rule for rule in RULES if rule not in kept and failures.count(rule) >= 2 and random.random() < 0.5
    ]
    return " ".join([START, *(f"Mind {rule}." for rule in kept + seen), f"Style {random.randrange(10**9)}."])


def rules_in(system):
    return sum(f"Mind {rule}." in system for rule in RULES)


def improved(seed, count, marks=(), **options):
    async def model(request):
        return "right" if is_right(request.system, request.case["text"], seed) else "wrong"

    async def proposer(request):
        system, failures = re.search(
            r"# The system prompt\n```\n(.*?)\n```(.*)", request.text, re.DOTALL
        ).groups()
        return f"```\n{rewrite(system, failures, seed)}\n```"

    prompt, scorer = ce.Prompt("{{text}}", system=START), ce.scorers.equals("{{reference}}")
    experiment = ce.Experiment(made_up_cases(count, seed, marks), prompt, model, scorer)
    settings = {"budget": 0, "tune": "system", "cache": False, "progress": False} | options
    return experiment.improve(proposer=proposer, seed=seed, **settings)


class PlainAdapter:
    """The same task for gepa alone."""

    def __init__(self, seed):
        self.seed, self.proposals = seed, 0

    def evaluate(self, batch, candidate, capture_traces=False):
        scores = [float(is_right(candidate["system"], case["text"], self.seed)) for case in batch]
        return EvaluationBatch(scores, scores, batch)

    def make_reflective_dataset(self, candidate, batch, parts):
        return {
            "system": [
                case for case, score in zip(batch.trajectories, batch.scores, strict=True) if not score
            ]
        }

    def propose_new_texts(self, candidate, failures, parts):
        self.proposals += 1
        return {"system": rewrite(candidate["system"], f"{self.proposals} {failures}", self.seed)}

    def log(self, message):
        pass


def plain_gepa(seed, count, marks=(), tries=24):
    """gepa's winner and the gain that it reports, with its own defaults and the same share for validation."""
    cases, adapter, cut = made_up_cases(count, seed, marks), PlainAdapter(seed), round(0.7 * count)
    found = gepa.optimize(
        {"system": START},
        cases[:cut],
        cases[cut:],
        adapter=adapter,
        logger=adapter,
        stop_callbacks=lambda state: adapter.proposals >= tries,
        seed=seed,
    )
    scores = found.val_aggregate_scores
    return found.best_candidate["system"], scores[found.best_idx] - scores[0]
