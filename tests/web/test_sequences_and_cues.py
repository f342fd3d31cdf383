import pytest

from tests.helpers import Remote, answer, refusal, spec_of


@pytest.mark.parametrize(
    ("by", "text", "prefix", "likeliest", "generated"),
    [
        ("letter", "Abcd ", "AB", "c", "cd abcd "),
        ("word", "The cat sat down. ", "the Cat", "sat", "sat down . the cat sat down ."),
    ],
)
def test_pasted_text_is_learnt_and_continued(client, by, text, prefix, likeliest, generated):
    run = Remote.create(client, "elman", {"text": text * 20, "by": by})
    found = answer(run.post(30_000, "continue", {"prefix": prefix, "length": 8}))
    assert next(iter(found["next"])) == likeliest
    assert sum(found["next"].values()) == pytest.approx(1)
    assert found["generated"] == generated


def test_predict_reads_its_rows_as_a_sequence(client):
    run = Remote.create(client, "elman", {"text": "aab" * 30})
    assert run.predict(20_000, [[letter] for letter in "baabaa"])["labels"][-3:] == ["a", "a", "b"]


@pytest.mark.parametrize(
    ("model", "data", "says"),
    [
        ("elman", {"text": ""}, "data.text: There is nothing to predict"),
        ("elman", {"text": "aaa  a"}, "two different letters"),
        ("elman", {"text": "ab" * 10_001}, "limit is 20,000"),
        ("elman", {"text": " ".join(f"w{n}" for n in range(401)), "by": "word"}, "401 different words"),
        ("elman", {"name": "reber", "points": 90_000}, "Use a shorter sequence"),
        ("hopfield", {"inputs": []}, "data.inputs"),
        ("hopfield", {"inputs": [[1, 0], [1]]}, "Row 2 has 1 values"),
        ("hopfield", {"inputs": [[1, 0.3]]}, "patterns of 0 and 1"),
        ("hopfield", {"inputs": [[1] * 500]}, "from 2 to 447"),
        ("hopfield", {"inputs": [[1] * 6], "image": [2, 2]}, "data.image"),
        ("visnet", {"inputs": [[1] * 50]}, "square retina"),
        ({"kind": "visnet", "fields": [2, 9]}, "retina", "too wide"),
    ],
)
def test_bad_sequences_and_bitmaps_are_explained(client, model, data, says):
    assert says in refusal(client.post("/api/runs", json=spec_of(model, data)))


@pytest.mark.parametrize(
    ("prefix", "says"), [("", "0 items"), ("b" * 501, "501 items"), ("bax", "“x” is not in the data")]
)
def test_a_bad_prefix_is_explained(client, prefix, says):
    assert says in refusal(
        Remote.create(client, "elman", "ba-dii-guuu").post(0, "continue", {"prefix": prefix})
    )


def test_recall_gives_every_update(client):
    run = Remote.create(client, "hopfield", "dog")
    found = answer(run.post(1, "recall", {"cue": [1, 1, 0, 0.5, 0.5, 0.5]}))
    assert (found["settled"], found["energies"][0], found["energies"][-1]) == ([1, 1, 0, 1, 0, 0], -3, -15)
    assert "has 2 values. Give 6" in refusal(run.post(1, "recall", {"cue": [1, 0]}))
    assert "Use predict" in refusal(
        Remote.create(client, "backprop", "xor").post(1, "recall", {"cue": [1, 0]})
    )


def test_activity_that_feeds_on_itself_stays_finite(client):
    model = {"kind": "elman", "hidden": 1, "activation": "linear", "rate": 0}
    run = Remote.create(client, model, "temporal-xor", start={"weights": [[[1, 5]], [[1]]]})
    assert run.state(1000)["metrics"]["train"]["error"] > 1e6
    assert answer(run.download(1000, "inside/pca"))["points"]
