"""Serve until standard input closes. Prints the URL first, and the totals as JSON last."""

import argparse
import json
import sys

from . import Limits, StandIn, user_text

parser = argparse.ArgumentParser(prog="python -m stand_in", description=__doc__)
parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1; by default, any free one")
parser.add_argument("--reply", default=user_text, help="by default, the last user message")
parser.add_argument("--latency", type=float, default=0, help="seconds")
parser.add_argument("--fault-rate", type=float, default=0, help="share of 500s, 529s and dropped connections")
parser.add_argument("--requests", type=float, help="a minute")
parser.add_argument("--input-tokens", type=float, help="a minute")
parser.add_argument("--output-tokens", type=float, help="a minute")
parser.add_argument("--burst", type=float, default=60, help="seconds of each limit that can be spent at once")
options = vars(parser.parse_args())
limits = Limits(*(options.pop(name) for name in ("requests", "input_tokens", "output_tokens", "burst")))

with StandIn(limits=limits, record=False, **options) as server:
    print(server.url, flush=True)
    sys.stdin.read()
print(json.dumps(server.totals()))
