"""What a run does with a 403, and with the id of a failed request."""

import pytest

from tests.support.jobs import HAIKU, echo_job, ticket_number
from tests.support.providers import openai_model
from tests.support.stand_in import Failure, user_text

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("vendor", ["anthropic", "openai"])
@pytest.mark.parametrize("flagged", [0, 7])
def test_one_403_fails_one_row_and_names_its_request(server, vendor, flagged):
    server.reply = lambda body: (
        Failure(403, "Flagged.") if ticket_number(body) == flagged else user_text(body)
    )
    df = echo_job(12, HAIKU if vendor == "anthropic" else openai_model(server)).run().df
    assert server.statuses == {200: 11, 403: 1}
    assert df["error"].dropna().to_dict() == {flagged: "HTTP 403: Flagged. (request id req_000001)"}


def test_a_403_for_every_call_stops_the_variant_although_the_ids_differ(server):
    server.reply = Failure(403, "This key may not use the model.")
    results = echo_job(200, openai_model(server)).run()
    assert server.statuses == {403: 3}
    assert results.df["status"].value_counts()["skipped"] >= 197


def test_the_most_common_error_is_counted_without_its_ids(server):
    server.reply = lambda body: Failure(400, "Rare." if ticket_number(body) == 0 else "Common.")
    assert "The most common: HTTP 400: Common." in repr(echo_job(4).run())
