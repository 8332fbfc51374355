"""Bedrock, Mantle, Vertex and Foundry: their routes, their model ids and what they lack."""

import re

from .conversation import is_server_tool
from .rules import NEW_VERSION, OLD_VERSION
from .wire import Failure, require

ROUTES = {
    "bedrock": "/model/{id}/{verb:invoke|invoke-with-response-stream}",
    "vertex": "/projects/{project}/locations/{region}/publishers/anthropic/models/{id}",
    "mantle": "/mantle/v1/messages",
    "foundry": "/foundry/v1/messages",
}
OLD_VERSIONS = {"bedrock": "bedrock-2023-05-31", "vertex": "vertex-2023-10-16"}
IDS = {
    "bedrock": r"(?:(?:global|us|eu|apac|jp|au)\.)?anthropic\.(.*?)(?:-v1(?::0)?)?",
    "mantle": r"(?:global\.)?anthropic\.(.*)",
    "vertex": r"([^@]*)(?:@\d{8})?",
}


def as_messages_request(platform, call, deployments):
    """The body as the Messages API would have it, its API version, and whether the endpoint is regional."""
    body, steps = dict(call.body), call.path.split("/")
    version, regional = call.headers.get("anthropic-version"), False
    if platform in OLD_VERSIONS:
        require("model" not in body, "model: Extra inputs are not permitted")
        versions = {OLD_VERSIONS[platform]: OLD_VERSION, NEW_VERSION: NEW_VERSION}
        version = versions.get(body.pop("anthropic_version", None))
    require(version in (OLD_VERSION, NEW_VERSION), "anthropic_version: Invalid API version")
    if platform == "bedrock":
        require("stream" not in body, "stream: Extra inputs are not permitted")
        body.pop("anthropic_beta", None)
        body["model"] = steps[2]
        if steps[3] != "invoke":
            body["stream"] = True
    if platform == "vertex":
        body["model"], regional = steps[-1].rpartition(":")[0], steps[4] != "global"
    if platform in ("bedrock", "mantle"):
        regional = not body["model"].startswith("global.")
    if platform == "foundry":
        body["model"] = deployments.get(body["model"], body["model"])
        return body, version, regional
    if not (found := re.fullmatch(IDS[platform], body["model"])):
        raise Failure(404, f"The provided model identifier is invalid: {body['model']}")
    body["model"] = found[1]
    for tool in filter(is_server_tool, body.get("tools", ())):
        require(
            platform == "vertex" and tool["name"] == "web_search", f"tools: {tool['type']} is not supported"
        )
    require(not body.keys() & {"thread", "speed", "inference_geo"}, "Extra inputs are not permitted")
    has_schemas = platform == "vertex" or (platform == "bedrock" and re.search("-4-[56]", body["model"]))
    require(
        has_schemas or "format" not in body.get("output_config", {}),
        "output_config.format: Extra inputs are not permitted",
    )
    return body, version, regional


def client_for(platform, url, key, asynchronous, options):
    """Each is given its token and address, so that none looks for default credentials."""
    import anthropic

    name, access = {
        "anthropic": ("", {"api_key": key}),
        "bedrock": ("Bedrock", {"api_key": key, "aws_region": "us-east-1"}),
        "mantle": ("BedrockMantle", {"api_key": key, "aws_region": "us-east-1", "base_url": f"{url}/mantle"}),
        "vertex": ("Vertex", {"access_token": key, "project_id": "dummy", "region": "global"}),
        "foundry": ("Foundry", {"api_key": key, "base_url": f"{url}/foundry"}),
    }[platform]
    kind = getattr(anthropic, f"{'Async' * asynchronous}Anthropic{name}")
    return kind(**{"base_url": url} | access | options)
