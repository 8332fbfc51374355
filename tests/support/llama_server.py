"""Serve a small real model with llama.cpp until standard input closes. Prints the URL first."""

import sys

import xllamacpp

from claude_evals.models.providers.gguf_file import gguf_path
from claude_evals.models.providers.local import TOOL_TEMPLATE

if __name__ == "__main__":
    params = xllamacpp.CommonParams()
    params.model.path = str(gguf_path("local:HuggingFaceTB/SmolLM2-135M-Instruct"))
    params.chat_template = TOOL_TEMPLATE
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.n_ctx, params.n_parallel = 4096, 1
    params.ui = params.warmup = False
    params.verbosity = -1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
