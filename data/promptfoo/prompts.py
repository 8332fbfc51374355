"""Three ways to ask for a ticket's category. Each gets promptfoo's `context` and returns messages."""

import csv

from claude_evals import VectorDB

with open("../tickets/categories.csv", encoding="utf-8", newline="") as file:
    CATEGORIES = "\n".join(f"- {row['label']}: {row['description']}" for row in csv.DictReader(file))

# The training tickets, and the vectors of the test tickets too, so that no embedding model is needed.
db = VectorDB().load_db("vector_db.npz")

ANSWER = "Give the one category that fits best, spelt exactly as above, in <category> tags."
REASON = "First reason in <scratchpad> tags, in a sentence or two: what does the customer want?"


def messages(*parts):
    return [
        {
            "role": "system",
            "content": f"You sort an insurer's support tickets into these categories.\n\n{CATEGORIES}",
        },
        {"role": "user", "content": "\n\n".join(parts)},
    ]


def ticket(context):
    return f"<ticket>{context['vars']['text']}</ticket>"


def examples(context):
    nearest = [hit["metadata"] for hit in db.search(context["vars"]["text"], k=5, exclude_same=True)]
    return "\n".join(
        f"<example>{row['text']} <category>{row['label']}</category></example>" for row in nearest
    )


def simple_classify(context):
    return messages(ticket(context), ANSWER)


def rag_classify(context):
    return messages(examples(context), ticket(context), ANSWER)


def rag_chain_of_thought_classify(context):
    return messages(examples(context), ticket(context), REASON, ANSWER)
