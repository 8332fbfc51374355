"""Runs with chosen outcomes, for testing what is said about them. No model is called."""

import base64
import io
import random

from PIL import Image

import claude_evals as ce
from claude_evals.core.table import make_table

AWKWARD_TEXTS = [
    *("", " ", "None", "NA", "null", "nan", "007", "-0.5", "=2+3", "+A1", "@SUM(1)", " =1", "#N/A"),
    *("已退款 ✅", "a,b", 'say "hi"', "two\nlines", "cr\r\nlf", "tab\there", "back\\slash", "\u2028", "\x85"),
    *("</script><script>alert(1)</script>", "<!--", "{{name}} {# x", "$5 to $9", "_x0041_"),
]


def awkward_text(rng: random.Random):
    return "".join(rng.choices(AWKWARD_TEXTS, k=rng.choice([1, 1, 3])))


def row_for(outcome):
    """A bool is a verdict, a float a score, `None` a timeout, "skipped" a skip, and a dict the row itself."""
    if outcome is None:
        return {"status": "error", "error": "timed out", "cost": None}
    if isinstance(outcome, dict):
        return {"status": "ok"} | outcome
    if isinstance(outcome, str):
        return {"status": outcome, "cost": None}
    text = "right" if outcome >= 0.5 else "wrong"
    scores = {"passed": bool(outcome >= 0.5), "score": float(outcome), "score.check": float(outcome)}
    return {"status": "ok", "raw": text, "output": text, **scores}


def make_run(outcomes, *, cases=None, parts=None, info=None):
    """`outcomes` has a list for each variant, with an outcome for each case, or a tuple of them for repeats.

    `parts` has the other values of each variant's rows, such as its cost or prompt.
    """
    size = max(map(len, outcomes.values()))
    cases = {f"c{n}": cases[n] if cases else {"text": f"Case {n}"} for n in range(size)}
    rows = [
        {"case_id": f"c{n}", "variant": name, "repeat": repeat}
        | (parts or {}).get(name, {})
        | row_for(outcome)
        for n in range(size)
        for name, own in outcomes.items()
        if n < len(own)
        for repeat, outcome in enumerate(own[n] if isinstance(own[n], tuple) else [own[n]])
    ]
    return ce.Results(make_table(rows, cases), info)


def first(right, of):
    """Outcomes in which the first `right` cases pass."""
    return [n < right for n in range(of)]


def classified(pairs, **options):
    """A run of one variant from pairs of the right label and the output, or `None` for an error."""
    outcomes = [None if said is None else {"output": said, "passed": said == label} for label, said in pairs]
    cases = [{"text": f"Case {n}", "label": label} for n, (label, _) in enumerate(pairs)]
    return make_run({"only": outcomes}, cases=cases, **options)


def sweep(labels=("Billing", "Claims", "Account"), size=30, temperatures=(0, 0.5)):
    """Three prompts at each temperature, classifying `size` cases with rising skill and cost."""
    rng, outcomes, parts = random.Random(0), {}, {}
    cases = [{"text": f"Ticket {n}", "label": labels[n % len(labels)]} for n in range(size)]
    for number, (prompt, skill) in enumerate({"simple": 0.55, "rag": 0.9, "cot": 0.9}.items(), 1):
        for temperature in temperatures:
            name = f"{prompt} | T={temperature}"
            usage = {"cost": number / 1000, "input_tokens": 100 * number, "output_tokens": 10, "latency": 0.5}
            parts[name] = {"prompt": prompt, "model": "m", "temperature": temperature, **usage}
            outcomes[name] = [
                {"output": labels[(n - (not right)) % len(labels)], "passed": right, "score": float(right)}
                | {"score.tone": rng.random()}
                for n in range(size)
                for right in [rng.random() < skill]
            ]
    return make_run(outcomes, cases=cases, parts=parts, info={"scorers": {"tone": {"threshold": 0.6}}})


def conversation(order):
    """A row in which an agent looks at a picture and fails to find an order."""
    Image.new("RGB", (40, 30), "red").save(picture := io.BytesIO(), "PNG")
    pixels = {
        "type": "base64",
        "media_type": "image/png",
        "data": base64.b64encode(picture.getvalue()).decode(),
    }
    sources = [pixels, {"type": "url", "url": "https://example.invalid/a.png"}, pixels | {"data": '"><b>'}]
    call = {"type": "tool_use", "id": "1", "name": "find_order", "input": {"number": order}}
    turns = [
        ("system", "Be brief."),
        (
            "user",
            [{"type": "text", "text": "Where is it?"}, *({"type": "image", "source": s} for s in sources)],
        ),
        ("assistant", [{"type": "thinking", "thinking": "Look it up."}, call]),
        (
            "user",
            [{"type": "tool_result", "tool_use_id": "1", "content": "No such order.", "is_error": True}],
        ),
        ("assistant", "Sorry."),
    ]
    messages = [{"role": role, "content": content} for role, content in turns]
    return {"trace.messages": messages, "raw": "Sorry.", "output": "Sorry.", "passed": False}


def lookups(*orders):
    """A row in which an agent looks up all of `orders` at once."""
    calls = [{"type": "tool_use", "id": n, "name": "find", "input": {"number": n}} for n in orders]
    results = [{"type": "tool_result", "tool_use_id": n, "content": f"Order {n} is late."} for n in orders]
    turns = [("user", "Where?"), ("assistant", calls), ("user", results), ("assistant", "Soon.")]
    messages = [{"role": role, "content": content} for role, content in turns]
    return {"trace.messages": messages, "raw": "Soon.", "output": "Soon.", "passed": False}
