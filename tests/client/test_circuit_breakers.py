import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job, ticket_number
from tests.support.stand_in import Failure, user_text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Failure(401), "key was refused"),
        (Failure(402, "Billing is off."), "Billing is off"),
        (
            Failure(429, "You have reached your usage limits.", code="enforced_spend_limit_reached"),
            "usage limits",
        ),
    ],
)
def test_an_account_problem_stops_the_run_at_once(server, fault, message):
    server.reply = fault
    with pytest.raises(ce.EvalError, match=message):
        echo_job(100).run(concurrency=2)
    assert len(server.requests) <= 2


def test_a_spend_cap_in_mid_run_keeps_the_finished_rows(server):
    server.fail(*[None] * 5, Failure(429, "Over.", code="enforced_spend_limit_reached"))
    with pytest.warns(UserWarning, match="stopped early"):
        df = echo_job(20).run(concurrency=1).df
    assert df["status"].value_counts().to_dict() == {"ok": 5, "error": 1, "skipped": 14}


def test_a_retired_model_stops_its_variant_only(server):
    with pytest.warns(UserWarning, match="retired"):
        summary = echo_job(30, [HAIKU, "claude-3-haiku-20240307"]).run().summary()
    assert list(summary["scored"]) == [30, 0] and server.statuses[404] == 1


@pytest.mark.slow
def test_a_server_that_is_down_is_not_tried_for_every_row(server, hasty):
    server.reply = Failure(500)
    with pytest.warns(UserWarning, match="HTTP 500"):
        df = echo_job(3000).run().df
    assert df["passed"].isna().all() and len(server.requests) < 1000


@pytest.mark.slow
def test_identical_rejections_stop_the_variant(server):
    server.reply = Failure(400, "Some words that nobody foresaw.")
    with pytest.warns(UserWarning, match="nobody foresaw"):
        echo_job(1020).run()
    assert len(server.requests) < 60


def test_rejections_of_some_cases_stop_nothing_whatever_their_words(server):
    server.latency = lambda body: 0.05 * (ticket_number(body) % 3 == 0)
    server.reply = lambda body: (
        Failure(400, "Unsupported temperature image.") if ticket_number(body) % 3 else user_text(body)
    )
    results = echo_job(150).run()
    assert results.df["status"].value_counts().to_dict() == {"error": 100, "ok": 50}
