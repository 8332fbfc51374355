"""How often `improve` claims a gain where the truth is known. It takes some minutes; the tests run a small part."""

import sys
import warnings
from pathlib import Path
from statistics import fmean

from scipy.stats import binomtest

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support import searches as s

SEEDS = range(int(sys.argv[1]) if len(sys.argv) > 1 else 100)


def show(title, count):
    low, high = binomtest(count, len(SEEDS)).proportion_ci(method="wilson")
    print(f"  {title}: {count} of {len(SEEDS)} (95% interval {low:.0%} to {high:.0%})", flush=True)


def equally_good(cases):
    print(f"Equally good prompts, {cases} cases")
    show("improve claims a gain", sum(s.improved(seed, cases).verdict == "better" for seed in SEEDS))
    gains = [gain for seed in SEEDS if (gain := s.plain_gepa(seed, cases)[1]) > 0]
    show(f"plain gepa claims a gain, of {100 * fmean(gains or [0]):.1f} points on average", len(gains))


def hidden_rules(cases):
    print(f"Three hidden rules worth 15 points, {cases} cases")
    runs = [s.improved(seed, cases, s.RULES) for seed in SEEDS]
    rules = [s.rules_in(run.prompt.system) for run in runs]
    show("improve confirms a true gain", sum(map(bool, rules)))
    show("improve finds and confirms all 15 points", rules.count(3))
    tested = [run for run in runs if run.comparison]
    covered = (r.comparison.low <= 0.05 * s.rules_in(r.candidate.system) <= r.comparison.high for r in tested)
    show("its interval holds the true gain", sum(covered))
    show(
        "plain gepa finds all 15",
        sum(s.rules_in(s.plain_gepa(seed, cases, s.RULES)[0]) == 3 for seed in SEEDS),
    )


if __name__ == "__main__":
    # These models are functions, and spend nothing.
    warnings.filterwarnings("ignore", "The budget cannot cover")
    equally_good(200)
    hidden_rules(400)
    hidden_rules(200)
