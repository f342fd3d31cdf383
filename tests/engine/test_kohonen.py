import numpy as np
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose

from tests.helpers import at, edit, layers, make

INPUTS = np.random.default_rng(0).random((40, 3))
SCHEDULE = {"rate": 0.5, "final_rate": 0.05, "radius": 2.0, "final_radius": 0.3, "steps": 100}


def kohonen(rows, cols, grid="square", **settings):
    return {"kind": "kohonen", "rows": rows, "cols": cols, "grid": grid, **settings}


def minisom_like(run, step):
    """MiniSom's weights are [column][row]. Its hexagonal grid is ours when the rows are even in number."""
    model = run.model
    som = MiniSom(model.cols, model.rows, 3, topology="hexagonal" if model.grid == "hex" else "rectangular")
    weights = layers(run, step)[0].reshape(model.rows, model.cols, 3)
    # It shifts odd rows left where we shift them right, so the map is mirrored.
    som.get_weights()[:] = weights[:, ::-1].swapaxes(0, 1)
    return som


@pytest.mark.parametrize(
    "shape", [(4, 5, "square"), (4, 5, "hex"), (6, 3, "hex"), (1, 12, "square"), (30, 1, "square")], ids=str
)
def test_updates_and_errors_match_minisom(shape):
    run = make(kohonen(*shape, **SCHEDULE), {"inputs": INPUTS}, order="fixed")
    som = minisom_like(run, 0)
    for step in range(120):
        progress, pattern = min(step / 100, 1), INPUTS[step % 40]
        # MiniSom's own decay is nil at its step 0, which lets our schedule stand in for it.
        som._learning_rate, som._sigma = 0.5 * 0.1**progress, 2.0 * 0.15**progress
        som.update(pattern, som.winner(pattern), 0, 100)
    assert_allclose(minisom_like(run, 120).get_weights(), som.get_weights(), atol=1e-12)

    for step in (0, 120):
        som, score = minisom_like(run, step), at(run, step).train.score
        assert score.error == pytest.approx(som.quantization_error(INPUTS))
        assert score.measures["topographic_error"] == pytest.approx(som.topographic_error(INPUTS))


def test_one_step_by_hand():
    run = make(kohonen(1, 3, rate=0.5, radius=1), {"inputs": [[1]]}, start={"weights": [[[0.8], [0], [-1]]]})
    assert_allclose(layers(run, 1)[0][:, 0], [0.9, 0.5 * np.exp(-0.5), -1 + np.exp(-2)])
    trace = run.model.report(at(run, 1).state)
    assert trace["winner"] == 0
    assert_allclose(trace["distances"], [0.2, 1, 2])


def test_the_first_of_two_equally_close_units_wins():
    run = make(kohonen(1, 3), {"inputs": [[0]]}, start={"weights": [[[5], [1], [-1]]]})
    assert run.model.report(at(run, 1).state)["winner"] == 1


@pytest.mark.parametrize(("grid", "neighbours"), [("square", 4), ("hex", 6)])
def test_an_inner_unit_has_its_grids_number_of_neighbours(grid, neighbours):
    edges = make(kohonen(5, 5, grid), "square").layout.grid.edges
    assert [(edges == unit).sum() for unit in (7, 12)] == [neighbours] * 2


def test_the_default_radius_follows_the_size_of_the_map():
    radii = [make(kohonen(*shape), "square").model.radius for shape in [(4, 4), (20, 20), (1, 60)]]
    assert radii == [2, 10, 30]


@pytest.mark.parametrize("seed", range(5))
def test_a_chain_sorts_itself_along_a_line(seed):
    run = make(kohonen(1, 15), {"inputs": np.linspace(0, 1, 100)[:, None]}, seed=seed)
    gaps = np.diff(layers(run, run.model.steps)[0][:, 0])
    assert (gaps > 0).all() or (gaps < 0).all()


def test_a_cut_unit_never_wins():
    run = make(kohonen(3, 3), "square")
    assert 4 in at(run, 3000).train.evaluation.winners
    assert 4 not in at(edit(run, 3000, "cut_unit", level=1, unit=4), 3600).train.evaluation.winners
