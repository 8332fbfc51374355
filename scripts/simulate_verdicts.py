"""How often the verdicts are right where the truth is known. It takes some minutes; the tests run a small part."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support import simulations as s

BAD = 0.8 - s.MARGIN - 1e-4  # just too far behind a best of 0.8
RECOMMENDATIONS = {
    "1 variant": ([0.8], 68, 1000, {}),
    "15 equal variants": ([0.8] * 15, 68, 300, {}),
    "50 equal variants": ([0.8] * 50, 68, 200, {}),
    "50 equal and independent variants": ([0.6] * 50, 30, 200, {"correlation": 0}),
    "a cheaper variant just outside the margin": ([0.8, BAD], 500, 1000, {"cheap": True}),
    "14 cheaper variants just outside it": (
        [0.8] + [BAD] * 14,
        2000,
        200,
        {"cheap": True, "correlation": 0.9},
    ),
    "a worse variant with 8% errors": ([0.8, BAD], 1000, 400, {"errors": 0.08}),
    "a better variant with 15% errors": ([BAD, 0.8], 1000, 200, {"errors": 0.15}),
    "a lead of 10 points": ([0.8, 0.7], 500, 300, {"correlation": 0}),
    "a lead of 10 points over 14": ([0.8] + [0.7] * 14, 500, 200, {}),
    "a lead of 10 points over a variant with 8% errors": ([0.8, 0.7], 500, 200, {"errors": 0.08}),
}


def show(title, shares, trials):
    figures = (
        f"{name} {share:.1%} ± {(share * (1 - share) / trials) ** 0.5:.1%}" for name, share in shares.items()
    )
    print(f"{title} ({trials:,} trials): {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    for title, (rates, cases, trials, options) in RECOMMENDATIONS.items():
        show(f"{title}, {cases:,} cases", s.recommendations(rates, cases, trials, **options), trials)
    for cases in (30, 68, 200):
        covered = {f"{zeros:.0%} zeros": s.rare_zeros(cases, zeros, 4000) for zeros in (0.02, 0.05, 0.1, 0.2)}
        show(f"A mean's interval covers, {cases} cases", covered, 4000)
    sizes = [*range(100, 400, 3), 500, 1000, 1319]
    worst = max((s.exact_approvals(n, gains), n, gains) for n in sizes for gains in (0, 0.005, 0.02, 0.05))
    print("A pass-or-fail swap at the margin is approved at most {:.2%} ({} cases, gains {})".format(*worst))
    for swap in s.SWAPS:
        show(
            f"Approved at the margin, {swap.__name__}",
            {n: s.approvals(swap, n, 2000) for n in (150, 1000)},
            2000,
        )
    for cases, classes in ((68, 10), (500, 10)):
        show(f"Macro F1, {cases} cases of {classes} classes", s.macro_f1(cases, classes, 200), 200)
