from tests.support.jobs import echo_job
from tests.support.stand_in import Failure


def test_a_function_that_raises_a_failure_is_one_error_row():
    def model(request):
        raise Failure(500) if request.case["id"] == "c0" else SystemExit(3)

    assert list(echo_job(2, model).run().df["status"]) == ["error", "error"]
