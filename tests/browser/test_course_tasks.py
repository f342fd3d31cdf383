"""Assignments of the kind that courses set, done with no code."""

import numpy as np


def test_and_by_hand_with_the_arithmetic_of_all_four_rows(app):
    app.open("perceptron", "and")
    for link, value in (("0.0.0", 1), ("0.0.1", 1), ("0.0.bias", 2)):
        app.set_weight(link, value)
    app.press("Patterns")
    for arithmetic in ("1×0 + 1×0 = 0 < 2", "1×0 + 1×1 = 1 < 2", "1×1 + 1×0 = 1 < 2", "1×1 + 1×1 = 2 ≥ 2"):
        assert arithmetic in app.text("#detail")
    assert app.text(".verdict").startswith("Converged")


def test_a_homework_sheet_gives_the_hidden_error_term_of_pencil_work(app):
    """Mazur's example, whose first hidden unit has δ = 0.036350306 × 0.241300709."""
    app.open("backprop", "xor")
    app.press("Patterns", "Edit patterns", *["Remove this pattern"] * 3, "Add an output")
    app.paste('dialog [data-role="inputs"]', "0.05\t0.10\t0.01\t0.99")
    app.press("Apply")
    for name, value in (("hidden", 2), ("activation", "sigmoid"), ("loss", "squared"), ("rate", "0,5")):
        app.set(f"model.{name}", value)
    app.edit_layer(0, ".15\t.20\t.35\n.25\t.30\t.35")
    app.edit_layer(1, ".40\t.45\t.60\n.50\t.55\t.60")
    app.press("This step", "Step", "Back")
    line = "h₁: δ = (0.4×0.1385 + 0.5×(−0.0381)) × 0.5933×(1 − 0.5933) = 0.00877"
    assert line in app.text(".phase.open")


def test_xor_with_two_hidden_units_and_then_with_one_and_direct_links(app):
    app.open("backprop", "xor")
    for hidden, direct in ((2, False), (1, True)):
        app.set("model.hidden", hidden)
        app.set("model.direct_links", direct)
        # Networks this small often stick, and a student tries other starting weights until one learns.
        for seed in range(1, 11):
            app.set("seed", seed)
            app.go_to(20_000)
            if app.text(".verdict").startswith("Converged"):
                break
        assert app.text(".verdict").startswith("Converged")
        assert [np.shape(layer) for layer in app.state()["weights"]] == [
            (hidden, 2),
            (1, hidden + 2 * direct),
        ]


def test_a_spreadsheet_mapped_and_labelled_by_a_column(app, page):
    rng, regions = np.random.default_rng(0), ["coast", "hills", "plain"]
    rows = [
        f"{regions[k]},{rng.normal(900 * k, 90):.0f},{rng.normal(9 + 4 * k):.1f},{rng.random():.2f}"
        for k in [0, 1, 2] * 15
    ]
    app.upload("towns.csv", "\n".join(["region,height,heat,rain", *rows]).encode())
    app.correct("Role of region", "label")
    app.correct("Role of rain", "input")
    app.open_in("Kohonen")
    app.play_until_it_pauses()
    assert len(app.state()["weights"][0][0]) == 3
    assert all(region in page.text_content("#plot") for region in regions)
