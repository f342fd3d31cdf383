import numpy as np
import pytest

from app import limits
from app.data.columns import decode_rows
from app.data.tables import default_test_share


def test_scaling_comes_from_the_training_rows_only(load):
    data = load("x,split,y\n10,train,1.5\n30,train,5.5\n120,test,9.5\n")
    assert data.inputs.tolist() == [[-1], [1], [10]]
    assert data.targets.tolist() == [[-1], [1], [3]]
    assert decode_rows(data.about.target_columns, np.array([[0.5]])) == [[4.5]]


def test_a_table_within_one_is_left_alone(load):
    data = load("a,b,y\n0.01,-1,0.5\n0.03,1,0.25\n")
    assert (data.inputs.tolist(), data.targets.tolist()) == ([[0.01, -1], [0.03, 1]], [[0.5], [0.25]])


def test_huge_values_and_outliers_stay_within_bounds(load):
    data = load("a,b,set,y\n1e300,2,train,p\n3e300,2.5,train,q\n2e300,-1.7e308,test,p\n")
    assert data.inputs == pytest.approx(np.array([[-1, -1], [1, 1], [0, -limits.VALUE]]))


def test_constant_inputs_work_when_asked_for(load):
    data = load("a,b,x,y\n7,k,2,p\n7,k,4,q\n", roles={"a": "input", "b": "input"})
    assert data.inputs.tolist() == [[0, -1], [0, 1]]


@pytest.mark.parametrize("step", [1, -1])
def test_categories_are_sorted_by_value_then_by_word(load, step):
    rows = ["Red,10", "blue,2", "red,2.0", "Green,10", "red,2"][::step]
    data = load("\n".join(["colour,class", *rows]))
    assert data.about.input_columns[0].categories == ["blue", "Green", "red"]
    assert data.about.target_columns[0].categories == ["2", "10"]
    assert data.inputs[::step].tolist() == [[0, 0, 1], [1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 0, 1]]
    assert data.targets[::step, 0].tolist() == [1, 0, 0, 1, 0]


def test_rows_with_gaps_in_used_columns_are_dropped_with_their_labels(read, load):
    text = "who,x,extra,y\nAda,0.1,NA,+\nBo,?,1,odd\nCy,0.3,2,\nDi,0.4,3,-\n"
    roles = {"who": "label", "extra": "ignored"}
    table, data = read(text, roles=roles), load(text, roles=roles)
    assert (table.rows, [column.gaps for column in table.columns]) == (4, [0, 1, 1, 1])
    assert "Left out 2 rows with a gap in x, y: row 3, 4. That leaves 2 rows." in table.notes
    assert (data.inputs.tolist(), data.about.labels) == ([[0.1], [0.4]], ["Ada", "Di"])
    assert data.about.target_columns[0].categories == ["+", "-"]


def test_a_table_may_have_no_target(load):
    data = load("a,b\n0,1\n1,0\n", roles={"b": "input"})
    assert (data.inputs.tolist(), data.targets.shape) == ([[0, 1], [1, 0]], (2, 0))


def test_test_rows_are_drawn_from_each_class(read, load):
    text = "x,y\n" + "".join(f"{n / 50},{'rare' if n < 8 else 'usual'}\n" for n in range(40))
    assert (default_test_share(read(text)), default_test_share(read("x,y\n0,1\n1,0\n"))) == (0.25, 0)
    draws = [load(text, test_share=0.25, seed=seed).is_test for seed in range(5)]
    assert {(draw[:8].sum(), draw[8:].sum()) for draw in draws} == {(2, 8)}
    assert len({draw.tobytes() for draw in draws}) == 5
