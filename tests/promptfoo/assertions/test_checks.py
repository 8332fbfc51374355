"""These tests cover `claude_evals.promptfoo.assertions.checks`."""

import random

import claude_evals as ce
from claude_evals.promptfoo.assertions.checks import TEXT_CHECKS, split_commas
from claude_evals.promptfoo.assertions.markup import MARKUP_CHECKS
from claude_evals.promptfoo.assertions.overlap import OVERLAP_CHECKS
from tests.support.projects import TEMPLATE_PIECES, noise


def test_comma_lists_round_trip():
    generator = random.Random(3)
    for _ in range(300):
        items = [f"a{noise(generator, TEMPLATE_PIECES)}z" for _ in range(generator.randint(1, 4))]
        assert split_commas(", ".join('"' + item.replace('"', '""') + '"' for item in items)) == items


def test_every_check_scores_or_refuses_any_value():
    generator = random.Random(6)
    pieces = [*TEMPLATE_PIECES, "<a>", "</a>", "<b/>", "[", "(", "1", "\ud83d", "\x00", "\r"]
    for kind, check in (TEXT_CHECKS | OVERLAP_CHECKS | MARKUP_CHECKS).items():
        for _ in range(80):
            word = noise(generator, pieces)
            value = generator.choice(
                [word, word, None, 3, True, [word], [None, 1], {"min": word}, {"type": word}, {}]
            )
            try:
                assert (
                    0 <= check(noise(generator, pieces), value, generator.choice([None, 0, 2])).value <= 1
                ), kind
            except ce.EvalError as error:
                assert str(error)
