"""The overlap scorers work in any script, and agree with their reference libraries."""

import random
from functools import partial

import numpy as np
import pytest

from claude_evals import scorers as s
from tests.support.scoring import stsb_pairs

OVERLAPS = [s.edit_distance, s.bleu, s.chrf, s.rouge, partial(s.rouge, kind=1), partial(s.rouge, kind=2)]


@pytest.mark.parametrize("make", OVERLAPS)
def test_overlap_works_on_chinese_with_no_setting(make):
    scorer = make("退款已到账")
    assert scorer("退款已到账").value == 1
    assert 0 < scorer("退款还没到账").value < 1
    assert scorer("今天下雨").value == 0
    assert make(["今天下雨", "退款已到账"])("退款已到账").value == 1


def test_any_text_gets_a_score_from_0_to_1_and_matches_itself():
    chance = random.Random(0)
    pieces = [*'ab 19.,-/%$\n{}[]"\\退款，１²½😀\u200b\x00', "e9", "{{x}}", "万", "1/0"]
    makers = [s.equals, s.contains, s.edit_distance, s.bleu, s.chrf, s.rouge]
    scorers = [make("{{reference}}") for make in makers]
    others = [s.number(1), s.json_schema(), s.fields({"a": 1}), s.key_points("a 退款; 19")]
    for _ in range(300):
        output, reference = ("".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(2))
        case = {"reference": f"{reference}z"}
        assert all(0 <= scorer(output, case).value <= 1 for scorer in scorers + others), (output, case)
        assert all(scorer(case["reference"], case).value == 1 for scorer in scorers), case


@pytest.mark.slow
def test_overlap_matches_the_reference_libraries_on_english(shared_data):
    stsb = stsb_pairs(shared_data)
    import sacrebleu
    from rouge_score.rouge_scorer import RougeScorer

    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"])
    bleu, chrf, rouges = s.bleu(), s.chrf(), {f"rouge{kind}": s.rouge(kind=kind) for kind in (1, 2, "L")}
    for output, reference, _ in stsb[::4]:
        case = {"reference": reference}
        assert abs(bleu(output, case).value - sacrebleu.sentence_bleu(output, [reference]).score / 100) < 1e-9
        assert abs(chrf(output, case).value - sacrebleu.sentence_chrf(output, [reference]).score / 100) < 1e-9
        if (output + reference).isascii():  # rouge-score drops every other letter
            for name, wanted in theirs.score(reference, output).items():
                found = rouges[name](output, case)
                assert np.allclose([*found.parts.values(), found.value], wanted)
