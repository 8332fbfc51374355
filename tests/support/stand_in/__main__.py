"""Serve until standard input closes. Prints the URL first, and the totals as JSON last."""

import argparse
import json
import sys
import threading
import time

from . import Limits, StandIn, user_text

parser = argparse.ArgumentParser(prog="python -m tests.support.stand_in", description=__doc__)
parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1; by default, any free one")
parser.add_argument("--reply", default=user_text, help="by default, the last user message")
parser.add_argument("--latency", type=float, default=0, help="seconds")
parser.add_argument("--fault-rate", type=float, default=0, help="share of requests that meet a fault")
parser.add_argument(
    "--faults", type=int, nargs="+", default=StandIn.faults, help="by default 500, 529 and drops"
)
parser.add_argument("--seed", type=int, default=0, help="of the faults")
parser.add_argument("--after", type=int, help="print a line once this many replies have gone out")
parser.add_argument("--outage", type=float, default=0, help="seconds of 503s from then on")
parser.add_argument("--requests", type=float, help="a minute")
parser.add_argument("--input-tokens", type=float, help="a minute")
parser.add_argument("--output-tokens", type=float, help="a minute")
parser.add_argument("--burst", type=float, default=60, help="seconds of each limit that can be spent at once")
options = vars(parser.parse_args())
limits = Limits(*(options.pop(name) for name in ("requests", "input_tokens", "output_tokens", "burst")))
after, outage = options.pop("after"), options.pop("outage")


def watch(server):
    while server.statuses[200] < after:
        time.sleep(0.005)
    print(f"{after} replies", flush=True)
    if outage:
        server.faults, server.fault_rate = (503,), 1
        time.sleep(outage)
        server.faults, server.fault_rate = options["faults"], options["fault_rate"]


with StandIn(limits=limits, record=False, **options) as server:
    print(server.url, flush=True)
    if after:
        threading.Thread(target=watch, args=[server], daemon=True).start()
    sys.stdin.read()
print(json.dumps(server.totals()))
