"""The check of the data for leaks, duplicates and conflicts."""

import pytest

import claude_evals as ce


def test_leaks_duplicates_and_conflicts_are_found():
    examples = ["Where is my card?", "How do I reset my PIN code", "退款什么时候到账？", "Close my account"]
    cases = ["where is my card", "how do i  reset my pin code", "退款什么时候到账", "Rates?", "rates"]
    labels = ["card", "pin", "refund", "fees", "exchange"]
    found = ce.check_data(
        [{"text": text, "label": label} for text, label in zip(cases, labels, strict=True)],
        [{"text": text, "label": label} for text, label in zip(examples, labels, strict=False)],
    )
    assert dict(found.leaks[["text", "exact"]].to_numpy()) == {
        cases[0]: False,
        cases[1]: True,
        cases[2]: False,
    }
    assert found.duplicates["count"].tolist() == [2]
    assert found.conflicts["labels"].tolist() == [["fees", "exchange"]]
    assert not found.clean and "3 cases leaked" in repr(found)


def test_the_sample_tickets_are_clean():
    tickets = ce.datasets.tickets()
    assert ce.check_data(tickets.test, tickets.train).clean


def test_an_edited_document_is_a_near_leak():
    words = [f"word{n}x" for n in range(2000)]
    found = ce.check_data([{"body": " ".join(words[5:])}], [{"body": " ".join(words)}, {"body": "Other"}])
    assert found.leaks["exact"].tolist() == [False]


def test_the_data_check_asks_when_it_cannot_tell():
    with pytest.raises(ce.EvalError, match="Name it with text="):
        ce.check_data([{"subject": "a", "body": "b"}])
    with pytest.raises(ce.EvalError, match="near is a similarity"):
        ce.check_data([{"text": "a"}], near=90)


@pytest.mark.slow
def test_banking77_has_seven_leaked_texts(shared_data):
    found = ce.check_data(shared_data / "banking77/test.csv", shared_data / "banking77/train.csv")
    assert found.leaks["exact"].sum() == 7


def test_a_leak_with_another_label_is_told_apart():
    cases = [{"text": "Someone stole my cards!", "label": "stolen"}, {"text": "Hello", "label": "chat"}]
    examples = [{"text": "Someone stole my card!", "label": "lost"}, {"text": "hello", "label": "Chat"}]
    assert "but for 1 whose example has another label" in " ".join(
        repr(ce.check_data(cases, examples)).split()
    )
