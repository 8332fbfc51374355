"""Takes the category out of a reply, so that a label in the reasoning earns nothing."""

import re


def get_transform(output, context):
    answer = re.sub(r"<scratchpad>.*?(</scratchpad>|\Z)", "", output, flags=re.DOTALL)
    labels = re.findall(r"<category>(.*?)</category>", answer, re.DOTALL)
    return (labels[-1] if labels else answer).strip()
