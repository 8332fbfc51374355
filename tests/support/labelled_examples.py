"""The tests of prompts share these labelled examples."""

EXAMPLES = [
    {"text": "Where is my card?", "label": "Cards"},
    {"text": "My card is lost", "label": "Cards"},
    {"text": "Why this fee?", "label": "{Fees}"},
]
