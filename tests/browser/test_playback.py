import pytest
from playwright.sync_api import expect

from app.engine.registry import MODELS
from tests.serving import serving

PANELS = ("#network", "#plot", "#detail", "#scores", "#curve")
every_model = pytest.mark.parametrize("kind", MODELS)


def screen(app):
    return [app.text("#detail"), app.text("#scores"), app.page.text_content("#network")]


@every_model
def test_step_and_step_back_return_to_the_same_screen(app, kind):
    app.open(kind)
    app.press("Step")
    first = screen(app)
    app.press("Step")
    assert app.step == 2
    assert screen(app) != first
    app.press("Step back")
    assert (app.step, screen(app)) == (1, first)
    shown = float(app.text("[data-split=train] td >> nth=0"))
    closeness = {"rel": 0.02} if "(sample)" in first[1] else {"abs": 5.1e-5}
    assert shown == pytest.approx(app.state()["metrics"]["train"]["error"], **closeness)


@every_model
def test_play_pause_and_a_click_that_lands_during_play(app, page, kind):
    app.open(kind)
    app.set("stop.rule", "never")
    app.set_speed(300)
    app.press("Play")
    app.wait_for_step_past(20)
    unit = page.locator('#network [data-ref^="unit"]').first.bounding_box()
    page.mouse.click(unit["x"] + unit["width"] / 2, unit["y"] + unit["height"] / 2, delay=150)
    expect(page.locator("#popover")).to_be_visible()
    app.wait_for_step_past(app.step)

    app.press("Pause")
    paused = app.step
    page.wait_for_timeout(300)
    assert app.step == paused
    assert f"step={paused}" in page.url


@every_model
def test_phases_can_be_walked_both_ways(app, page, kind):
    app.open(kind)
    labels = page.locator(".phase-list li").all_inner_texts()
    start = app.text("#scores .scores")
    app.choose("#by", "phase")
    for label in labels:
        assert app.text("#scores .scores") == start
        app.press("Step")
        assert (app.step, app.text(".phase.open > button")) == (1, label)
    for label in labels[-2::-1]:
        app.press("Step back")
        assert app.text(".phase.open > button") == label
    app.press("Step back")
    assert app.step == 0


def test_epochs_keys_and_the_timeline(app, page):
    app.open("backprop", "xor")
    page.keyboard.press("ArrowRight")
    app.choose("#by", "epoch")
    app.press("Step", "Step")
    assert (app.step, app.text("#position")) == (8, "epoch 2")
    page.keyboard.press("ArrowLeft")
    app.settle()
    assert app.step == 4
    page.fill("#timeline", "777")
    app.settle()
    assert app.step == 777
    page.click("#scores")
    page.keyboard.press("Space")
    expect(app.button("Pause")).to_be_visible()


def test_quick_clicks_are_all_counted(app):
    app.open()
    app.button("Step").evaluate("button => { for (let i = 0; i < 7; i++) button.click(); }")
    app.settle()
    assert app.step == 7


def test_reload_returns_to_the_same_phase(app, page):
    app.open()
    app.go_to(1234)
    app.press("Error")
    before = screen(app)
    page.reload()
    app.settle()
    assert (app.step, screen(app)) == (1234, before)


def test_restart_replays_and_new_weights_does_not(app):
    app.open("backprop", "xor")
    start = app.state()["weights"]
    app.go_to(100)
    app.set("model.rate", "1/2")
    app.press("Restart")
    assert (app.step, app.state()["weights"], app.spec()["model"]["rate"]) == (0, start, 0.5)
    app.press("New weights")
    assert app.state()["weights"] != start


@pytest.mark.parametrize(("task", "verdict"), [("and", "Converged"), ("xor", "Cycling: not separable")])
def test_play_pauses_at_the_step_of_a_verdict(app, task, verdict):
    app.open("perceptron", task)
    app.play_until_it_pauses()
    assert app.text(".verdict").startswith(verdict)
    assert not app.state(app.step - 1)["stopped"]


def test_divergence_is_explained(app):
    app.open("backprop", "slope")
    app.set("model.rate", 100)
    app.play_until_it_pauses()
    assert "lower learning rate" in app.text(".verdict")


def test_sonar_climbs_past_75_percent(app, page):
    app.visit("/")
    page.get_by_role("link", name="Sonar").click()
    expect(page.locator("#sidebar")).to_contain_text("Tell mines from rocks")
    app.arrive()
    accuracy = "[data-split=test] [data-accuracy]"
    assert float(app.text(accuracy)[:-1]) < 70
    app.play_until_it_pauses()
    assert float(app.text(accuracy)[:-1]) > 75


def test_pointing_reads_the_curve_and_lights_a_term(app, page):
    app.open("perceptron")
    app.go_to(8)
    box = page.locator("#curve svg").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 16, box["y"] + 40)
    assert app.text("#tooltip") == f"step 8 train squared error {app.state()['metrics']['train']['error']:g}"
    page.hover('#detail [data-ref="link:0.0.1"]')
    expect(page.locator('#network path[data-ref="link:0.0.1"]')).to_contain_class("lit")


def test_a_bad_setting_is_explained_beside_its_field(app, page):
    app.open()
    app.go_to(50)
    run, before = app.position("run"), screen(app)
    app.set("model.rate", "fast")
    expect(page.locator('.field:has([name="model.rate"]) + .error')).to_contain_text("“fast” is not a number")
    app.set("model.hidden", "4, 9999")
    expect(page.locator('.field:has([name="model.hidden"]) + .error')).to_contain_text("512")
    app.go_to(10**12)
    expect(page.locator("#notice")).to_contain_text("steps 0 to 100,000,000")
    assert (app.position("run"), app.step, screen(app)) == (run, 50, before)


@pytest.mark.parametrize("control", ["Step", "Play"])
def test_backprop_explains_threshold_units(app, page, control):
    app.open()
    app.set("model.activation", "threshold")
    app.press(control)
    expect(page.locator("#notice")).to_contain_text("slope is zero")


def test_a_long_seek_shows_progress_and_can_be_cancelled(app, page):
    app.open("backprop", "sonar")
    page.fill("#step", "60000000")
    page.press("#step", "Enter")
    expect(page.locator("#notice progress")).to_be_visible()
    app.press("Cancel")
    expect(page.locator("#notice")).to_be_empty()
    assert app.step == 0


def test_play_goes_on_after_the_server_comes_back(app, page, tmp_path):
    with serving(tmp_path / "runs.db") as first:
        app.visit(f"{first.url}/?model=kohonen")
        app.set_speed(30)
        app.press("Play")
        app.wait_for_step_past(3)
    expect(page.locator("#notice")).to_contain_text("connection is lost")
    with serving(tmp_path / "runs.db", port=first.url.rpartition(":")[2]):
        app.wait_for_step_past(app.step + 3)
        expect(page.locator("#notice")).to_be_empty()


@every_model
def test_the_page_fits_a_laptop_and_a_phone(app, page, kind):
    app.open(kind)
    app.press("Step")
    for panel in PANELS:
        expect(page.locator(panel)).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_api_reference_works_from_this_server_alone(page, server):
    elsewhere = []
    page.on(
        "request",
        lambda request: request.url.startswith((server.url, "data:")) or elsewhere.append(request.url),
    )
    page.goto("/docs")
    expect(page.get_by_text("Create Run")).to_be_visible()
    assert elsewhere == []


def test_a_stopping_rule_comes_with_a_value_that_suits_it(app):
    app.open("backprop", "xor")
    app.set("stop.rule", "epochs")
    app.play_until_it_pauses()
    assert app.text("#position") == "epoch 100"


def test_play_goes_by_the_chosen_stride(app, page):
    app.open("backprop", "xor")
    app.choose("#by", "phase")
    app.press("Play")
    app.wait_for_step_past(1)
    app.press("Pause")
    expect(page.locator(".phase.open")).to_be_visible()
    app.choose("#by", "epoch")
    app.press("Play")
    app.wait_for_step_past(30)
    app.press("Pause")
    assert app.step % 4 == 0
