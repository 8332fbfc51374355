"""`similarity` compares embeddings, in batches."""

import json
import threading
import time

import numpy as np
import pytest

import claude_evals as ce
from claude_evals import scorers as s
from claude_evals.retrieval.embedders import Embedder
from tests.support.scoring import score_outputs, stsb_pairs


def test_similarity_is_batched_and_the_run_records_the_embedder():
    batches = []

    def compass(texts):
        batches.append(texts)
        return np.array([{"n": [0, 2], "e": [3, 0], "s": [0, -1], "x": [1, 1]}[text[0]] for text in texts])

    outputs = ["n", "e", "s", "x", " ", *(f"n{number}" for number in range(200))]
    results = score_outputs(outputs, s.similarity("north", embedder=compass))
    assert results.df["score"][:4].tolist() == [1, 0, 0, 0.70711]
    assert len(batches) < 50
    assert sum(batch.count("north") for batch in batches) == 1
    assert "compass" in json.dumps(results.info["scorers"])


def test_an_embedding_function_that_hangs_costs_its_rows_and_not_the_run():
    released = threading.Event()

    def hangs(texts):
        if "stuck" in texts:
            released.wait(20)
        return np.ones((len(texts), 2))

    def run(embedder):
        scorer = s.similarity("north", embedder=embedder)
        return (
            ce.Experiment([{"input": "Hi"}], models=lambda request: "stuck", scorers=scorer).run(timeout=1).df
        )

    try:
        assert "The embedder function hangs gave no reply within 1 s" in str(run(hangs)["error"][0])
        assert run(lambda texts: np.ones((len(texts), 2)))["passed"][0]
    finally:
        released.set()


@pytest.mark.parametrize(
    "reference", ["退款已到账", "使用 list.sort() 方法", "Возврат получен", "تم رد المبلغ"]
)
def test_an_english_embedder_refuses_mostly_references_in_another_script_before_any_call(reference):
    asked = []
    cases = [{"input": "Refund?", "reference": text} for text in ("It has arrived.", reference, reference)]
    with pytest.raises(ce.EvalError, match=r"knows only English.*2 of 3 cases.*embedder="):
        ce.Experiment(cases, "{{input}}", asked.append, s.similarity()).run(progress=False)
    assert not asked


def test_a_few_references_in_another_script_are_announced_and_left_unscored():
    def slowly(texts, kind):
        time.sleep(0.2)  # The rows with errors then end first, as if the scorer were broken.
        return np.ones((len(texts), 2))

    embedder = Embedder("ones", slowly, english_only=True)
    references = ["退款已到账"] * 10 + ["It has arrived."] * 11
    cases = [{"input": f"Refund {n}?", "reference": text} for n, text in enumerate(references)]
    experiment = ce.Experiment(cases, "{{input}}", lambda request: "Yes.", s.similarity(embedder=embedder))
    with pytest.warns(UserWarning) as caught:
        df = experiment.run(progress=False, concurrency=21).df
    assert "10 of 21 cases" in str(caught[0].message)
    assert not any("stopped early" in str(warning.message) for warning in caught)
    assert df["score"][:10].isna().all() and df["score"][10:].eq(1).all()
    assert df["error"][:10].str.contains("knows only English.*embedder=").all()


def test_an_english_embedder_fails_a_reply_in_another_script_and_reads_a_quoted_word():
    embedder = Embedder("ones", lambda texts, kind: np.ones((len(texts), 2)), english_only=True)
    near = s.similarity("The area is π r²", embedder=embedder)
    assert near("你好 means hello in Chinese").value == near("π").value == 1
    df = score_outputs(["面积等于圆周率乘以半径的平方"], near).df
    assert df["score"][0] == 0 and "another script" in df["reason"][0]


@pytest.mark.slow
def test_local_similarity_follows_human_scores_on_stsb(shared_data):
    stsb = stsb_pairs(shared_data)
    from scipy.stats import spearmanr

    cases = [{"id": n, "input": a, "reference": b} for n, (a, b, _) in enumerate(stsb)]
    df = (
        ce.Experiment(cases, "{{input}}", lambda request: request.text, s.similarity()).run(progress=False).df
    )
    correlation = spearmanr(df["score"], [float(human) for *_, human in stsb]).statistic
    print(f"Spearman {correlation:.4f} on {len(df)} pairs")
    assert correlation >= 0.80
