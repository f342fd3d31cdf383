from app.data.columns import Column, unit_names


def test_a_category_that_two_columns_share_is_named_with_its_column():
    answers = [Column(name=name, categories=["no", "yes"]) for name in ("smokes", "runs")]
    assert unit_names([*answers, Column(name="sex", categories=["female", "male"])]) == [
        "smokes yes",
        "runs yes",
        "male",
    ]
