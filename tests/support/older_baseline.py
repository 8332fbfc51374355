"""The experiment in `formats/released-baseline.jsonl`, which commit ac35c11 ran and saved."""

import claude_evals as ce
from claude_evals import scorers as s

REPLIES = ["Nigeria"] * 8 + ["Niger"] * 8


def short(output, case):
    return len(output) < 20


def scorers():
    return {
        "right": s.contains(),
        "mix": s.weighted({s.keywords("Niger"): 3, short: 1}),
        "some": s.report_only(s.sampled(s.contains(), 0.5)),
        "staged": s.report_only(s.borderline(s.contains(), short, between=(0.2, 0.8))),
        "valid": s.one_of(["Niger", "Nigeria"]),
        "overlap": s.rouge(kind=1, threshold=0),
        "fields": s.report_only(s.fields({"a": 1})),
        "json": s.report_only(s.json_schema()),
        "number": s.report_only(s.number(1, tolerance=0.5)),
        "pattern": s.regex("^N"),
    }


def run(replies=REPLIES):
    cases = [{"id": n, "input": str(n), "reference": "Niger"} for n in range(len(replies))]
    experiment = ce.Experiment(cases, None, lambda request: replies[int(request.text)], scorers())
    return experiment.run(cache=False, progress=False)
