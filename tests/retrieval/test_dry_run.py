import warnings
from pathlib import Path

from click.testing import CliRunner

import claude_evals as ce
from claude_evals.cli import main
from tests.support.embedding import hosted


def test_an_estimate_embeds_nothing_through_a_paid_service(server):
    db = hosted(server).load_data(
        [{"text": "fee " * n, "label": "fees"} for n in range(1, 9)] + [{"text": "card", "label": "cards"}]
    )
    scorer = ce.scorers.similarity("fees", embedder=db.embedder)
    job = ce.Experiment(
        [{"text": "my card"}], ce.prompts.rag_classify(["fees", "cards"], db, k=1), "claude-haiku-4-5", scorer
    )
    server.requests.clear()
    estimate = job.estimate()
    assert not server.requests and "is left to the run" in repr(estimate)
    results = job.run()
    assert "<category>cards" in results.df["request"][0] and results.spent <= estimate.worst
    assert job.estimate().calls == 0 and "is left to the run" not in repr(job.estimate())
    own = ce.Experiment([{"text": "a fee"}], lambda case: str(db.search(case["text"])), "claude-haiku-4-5")
    assert "own code has just embedded 1 text" in repr(own.estimate())


def test_a_dry_run_embeds_nothing_even_in_the_users_code(server):
    Path("job.py").write_text(
        "import claude_evals as ce\n"
        f"db = ce.VectorDB('voyage-4', base_url='{server.url}/v1', api_key='{server.key}')\n"
        "db.load_data([{'text': 'card'}, {'text': 'fee'}]).save_db('saved.npz')\n"
        "nearest = lambda case: db.search(case['input'], 1, 0.5)[0]['metadata']['text']\n"
        "experiment = ce.Experiment([{'input': 'fee'}], nearest, 'claude-haiku-4-5', ce.scorers.equals('fee'))"
    )
    with warnings.catch_warnings(action="default"):
        dry = CliRunner().invoke(main, ["run", "job.py", "--dry-run"])
    assert "1 call to make" in dry.output and "embeds nothing with voyage-4" in dry.output
    assert not server.requests and not Path("saved.npz").exists()
    assert CliRunner().invoke(main, ["run", "job.py"]).exit_code == 0
