"""These tests cover `claude_evals.promptfoo.providers.vendor_settings`."""

from tests.support.projects import load, rows


def test_ollama_takes_its_own_words():
    schema = {"type": "object", "properties": {"team": {"type": "string"}}}
    configs = [
        {"passthrough": {"format": schema, "options": {"seed": 3}}},
        {"format": "json", "think": False},
    ]
    shaped, plain = load(providers=[{"id": "ollama:a", "config": each} for each in configs]).models.values()
    assert shaped.extra_body == {
        "seed": 3,
        "response_format": {"type": "json_schema", "json_schema": {"name": "output", "schema": schema}},
    }
    assert (plain.extra_body, plain.effort) == ({"response_format": {"type": "json_object"}}, "none")


def test_gemini_takes_googles_words(server):
    schema = {"type": "object", "properties": {"team": {"type": "string"}}}
    config = {
        "apiBaseUrl": f"{server.url}/v1",
        "generationConfig": {"maxOutputTokens": 50, "response_schema": schema},
    }
    google = {"id": "google:gemini-2.5-flash", "config": config, "env": {"GOOGLE_API_KEY": server.key}}
    assert rows(providers=[google])["cost"][0] > 0
    [body] = server.bodies
    assert (body["max_tokens"], body["response_format"]["json_schema"]["schema"]) == (50, schema)
    [model] = load(
        providers=[{"id": "vertex:gemini-2.5-pro", "config": {"projectId": "shop"}}]
    ).models.values()
    assert (
        model.name == "openai:google/gemini-2.5-pro" and "/projects/shop/locations/global/" in model.base_url
    )
