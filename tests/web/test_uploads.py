"""From a file to a trained network."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.helpers import Remote, answer, refusal, upload

FRUIT = "id,grams,skin,fruit\n" + "".join(
    f"{row + 1},{grams + row * 7 % 23},{skin},{fruit}\n"
    for row, (grams, skin, fruit) in enumerate(
        [(150, "smooth", "apple"), (80, "furry", "kiwi"), (30, "smooth", "plum")] * 20
    )
)


def trained(client, content, kind="backprop", **form):
    return Remote.create(client, kind, {"id": answer(upload(client, content, **form), 201)["id"]})


def test_an_upload_says_how_each_column_was_read(client):
    table = answer(upload(client, FRUIT), 201)
    assert table["rows"] == 60
    assert table["columns"][0]["role"] == "ignored"
    assert table["columns"][1:] == [
        {"name": "grams", "type": "number", "role": "input"},
        {"name": "skin", "type": "category", "role": "input"},
        {"name": "fruit", "type": "category", "role": "target"},
    ]
    assert answer(client.get(f"/api/datasets/{table['id']}")) == table


@pytest.mark.parametrize("kind", ["perceptron", "backprop"])
def test_a_network_learns_the_users_labels(client, kind):
    prediction = trained(client, FRUIT, kind).predict(5000, [[160, "smooth"], [90, "Furry"], [35, "smooth"]])
    assert prediction["labels"] == ["apple", "kiwi", "plum"]


def test_numbers_are_predicted_in_the_users_units(client):
    prices = "area,price\n" + "".join(f"{area},{3000 * area + 50_000}\n" for area in range(40, 200, 3))
    prediction = trained(client, prices).predict(20_000, [[80], [150]])
    assert_allclose(prediction["outputs"], [[290_000], [500_000]], rtol=0.03)
    assert not prediction["labels"]


def test_another_column_can_be_the_target(client):
    assert trained(client, FRUIT, target="skin").predict(5000, [[90, "kiwi"]])["labels"] == ["furry"]


def test_a_correction_makes_a_new_upload(client):
    first = answer(upload(client, FRUIT), 201)
    second = answer(
        client.post(f"/api/datasets/{first['id']}/readings", json={"roles": {"skin": "ignored"}}), 201
    )
    runs = [Remote.create(client, "backprop", {"id": table["id"]}) for table in (first, second)]
    assert [np.shape(run.state(0)["weights"][0])[1] for run in runs] == [2, 1]


@pytest.mark.parametrize(
    "content",
    [
        FRUIT.replace(",", ";"),
        FRUIT.replace(",", "\t").encode("utf-16"),
        "Harvest\n\n" + FRUIT.replace(",", " , "),
    ],
    ids=["semicolons", "utf-16", "title and spaces"],
)
def test_an_untidy_file_gives_the_same_network(client, content):
    assert trained(client, content).state(100) == trained(client, FRUIT).state(100)


def test_rows_with_gaps_are_counted_and_reported(client):
    table = answer(upload(client, FRUIT + "61,140,smooth,\n"), 201)
    assert table["rows"] == 61
    assert len(table["notes"]) > len(answer(upload(client, FRUIT), 201)["notes"])


@pytest.mark.parametrize(
    ("content", "form", "cause"),
    [
        (b"", {}, "empty"),
        (FRUIT + "61,heavy,smooth,apple\n", {}, "heavy"),
        (FRUIT + "61,140\n", {}, "62"),
        (FRUIT.replace("kiwi", "apple").replace("plum", "apple"), {"target": "fruit"}, "fruit"),
        (FRUIT, {"target": "colour"}, "colour"),
    ],
    ids=["empty", "stray word", "short row", "one class", "unknown target"],
)
def test_a_faulty_file_is_refused_with_the_row_or_column(client, content, form, cause):
    assert cause in refusal(upload(client, content, **form))


def test_a_label_that_was_never_seen_is_refused(client):
    detail = refusal(trained(client, FRUIT).post(0, "predict", {"inputs": [[100, "spiky"]]}))
    assert all(word in detail for word in ("skin", "spiky", "furry"))
