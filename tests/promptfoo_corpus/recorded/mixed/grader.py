import json


def call_api(prompt, options, context):
    polite = "kindly" in prompt
    return {"output": json.dumps({"pass": polite, "score": 0.9 if polite else 0.2, "reason": "Read."})}


def call_embedding_api(text, options):
    return {"embedding": [text.count("a"), text.count("b")]}
