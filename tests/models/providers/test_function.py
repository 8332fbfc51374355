import pytest

from tests.support.jobs import echo_job
from tests.support.stand_in import Failure


def test_a_function_that_raises_a_failure_is_one_error_row():
    def model(request):
        raise Failure(500) if request.case["id"] == "c0" else SystemExit(3)

    assert list(echo_job(2, model).run().df["status"]) == ["error", "error"]


def pieces(request):
    yield from (request.text[:3], request.text[3:])


async def async_pieces(request):
    for piece in pieces(request):
        yield piece


async def returns_pieces_later(request):
    return async_pieces(request)


@pytest.mark.parametrize(
    "model", [pieces, async_pieces, returns_pieces_later, lambda request: iter(request.text)]
)
def test_a_reply_that_is_yielded_in_pieces_is_joined(model):
    assert echo_job(2, model).run().df["passed"].all(skipna=False)


def test_a_piece_that_is_not_text_is_named():
    assert "must yield text, not {}" in echo_job(1, lambda request: iter(["a", {}])).run().df["error"][0]
