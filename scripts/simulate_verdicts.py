"""How often the verdicts are right where the truth is known. It takes some minutes; the tests run a small part.

Name some parts to run only those, as in `python scripts/simulate_verdicts.py looks until`.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support import gate_simulations, simulations, working_habits
from tests.support.paths import ROOT

TRIALS = 1000
ZEROEVAL = ROOT.parent / "shared" / "data" / "zeroeval.csv"
BAD = 0.8 - simulations.MARGIN - 1e-4  # just too far behind a best of 0.8
RECOMMENDATIONS = {
    "1 variant": ([0.8], 68, 1000, {}),
    "15 equal variants": ([0.8] * 15, 68, 200, {}),
    "a worse variant with 8% errors": ([0.8, BAD], 1000, 200, {"errors": 0.08}),
    "a lead of 10 points over 14": ([0.8] + [0.7] * 14, 500, 100, {}),
}


def show(title, shares, trials):
    figures = (
        f"{name} {share:.1%} ± {(share * (1 - share) / trials) ** 0.5:.1%}" for name, share in shares.items()
    )
    print(f"{title} ({trials:,} trials): {', '.join(figures)}", flush=True)


def looks():
    show("An equal model at the first look", working_habits.first_look_power(10 * TRIALS), 10 * TRIALS)
    for name, setting in working_habits.SETTINGS.items():
        show(f"False over 30 looks, {name}", working_habits.false_yes_over_looks(setting, TRIALS), TRIALS)


def until():
    for name, setting in working_habits.SETTINGS.items():
        show(f"False under until, {name}", working_habits.false_yes_under_until(setting, TRIALS), TRIALS)


def editing():
    for name, (habit, edits) in working_habits.HABITS.items():
        show(f"Worse by the margin, {name}", working_habits.editing(habit, edits, TRIALS, gap=0.0201), TRIALS)
    gain = working_habits.editing(working_habits.independent_edits, 10, TRIALS, gap=-0.08)
    show("A true gain of 8 points", gain, TRIALS)


def gate():
    for title, share in gate_simulations.gate_figures(TRIALS):
        show(title, {"the gate fails": share}, TRIALS)


def zeroeval():
    if not ZEROEVAL.exists():
        print("ZeroEval is left out, because ../shared/data is absent.")
        return
    saved = working_habits.saved_by_until(ZEROEVAL, samples=67)
    print(
        f"On 67 samples of 1,000 cases for each of ZeroEval's 15 pairs, until saves {saved:.1%} of the calls"
    )


def choice():
    for title, (rates, cases, trials, options) in RECOMMENDATIONS.items():
        show(
            f"{title}, {cases:,} cases", simulations.recommendations(rates, cases, trials, **options), trials
        )


def intervals():
    for cases in (30, 68, 200):
        shares = (0.02, 0.05, 0.1, 0.2)
        covered = {f"{zeros:.0%} zeros": simulations.rare_zeros(cases, zeros, 4000) for zeros in shares}
        show(f"A mean's interval covers, {cases} cases", covered, 4000)
    for swap in simulations.SWAPS:
        approved = {cases: simulations.approvals(swap, cases, TRIALS) for cases in (150, 1000)}
        show(f"Approved at the margin, {swap.__name__}", approved, TRIALS)
    show("Macro F1, 500 cases of 10 classes", simulations.macro_f1(500, 10, 200), 200)


PARTS = {part.__name__: part for part in (looks, until, editing, gate, zeroeval, choice, intervals)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
