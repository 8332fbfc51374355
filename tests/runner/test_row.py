import claude_evals as ce
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer


def test_a_failure_at_any_step_costs_one_row():
    def model(request):
        return {"c0": None}.get(request.case["id"], request.text)

    def transform(output, case):
        return {"c2": output, "c3": output}[case["id"]]

    def scorer(output, case):
        return 1 / (case["id"] == "c3")

    df = echo_job(4, model, transform=transform, scorers=scorer).run().df
    assert list(df["status"]) == ["error", "error", "error", "ok"]
    assert list(df["passed"].isna()) == [True, True, True, False]
    assert "must return a string" in df["error"][0] and df["error"][1].startswith("transform: KeyError")
    assert df["raw"][1] == "Ticket 1" and "ZeroDivisionError" in df["error"][2]


def test_a_reply_cut_off_in_its_reasoning_gives_no_label(server):
    server.reply = Answer("<scratchpad>It may be <category>Billing</category>, or" + " else" * 50)
    model = ce.Model(HAIKU, max_tokens=20)
    job = echo_job(1, model, transform=ce.extract_tag("category"), scorers=ce.scorers.equals("Billing"))
    row = job.run().df.iloc[0]
    assert (row["status"], row["output"], row["passed"]) == ("truncated", "", False)
