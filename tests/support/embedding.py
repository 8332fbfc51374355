"""Examples and embedders for the tests of retrieval."""

import claude_evals as ce

EXAMPLES = [{"text": "My card has not come", "label": "Cards"}, {"text": "退款已到账", "label": "None"}]


def length(texts):
    return [[len(text), 1] for text in texts]


def hosted(server, name="voyage-4"):
    return ce.VectorDB(name, base_url=f"{server.url}/v1", api_key=server.key)
