"""Every part of the package agrees on when two texts are the same."""

import pytest

import claude_evals as ce
from claude_evals import scorers as s
from tests.support.scoring import score_outputs


def test_the_confusion_matrix_reads_as_the_scorer_does():
    for scorer, reference, outputs in [
        (s.equals(), ["Mumbai", "Bombay"], ["Bombay", "<think>Delhi</think>$Mumbai$", "Delhi"]),
        (s.choice(), "C", ["A is tempting. ANSWER: C", "(c)", "I pick A"]),
    ]:
        results = score_outputs(outputs, scorer, reference=reference)
        assert results.confusion().accuracy.value == pytest.approx(2 / 3) == results.df["passed"].mean()


@pytest.mark.parametrize(
    ("query", "copy"), [("2+2", "2+2"), ("2-2", "2-2"), ("22", "22"), ("hi where is it", "Hi, where is it?")]
)
def test_a_search_leaves_out_only_the_example_with_the_same_wording(query, copy):
    texts = {"2+2", "2-2", "22", "Hi, where is it?"}
    db = ce.VectorDB(embedder=lambda batch: [[1, len(text)] for text in batch])
    db.load_data([{"text": text, "label": text} for text in sorted(texts)])
    hits = db.search(query, k=4, exclude_same=True)
    assert {hit["metadata"]["text"] for hit in hits} == texts - {copy}
