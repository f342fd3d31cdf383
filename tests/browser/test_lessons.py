"""A student working through lessons in a real browser."""

import re

from playwright.sync_api import expect


def open_lesson(app, slug):
    app.page.goto(f"/lessons/{slug}")
    app.press("Show all of it now")


def press(app, activity, name):
    app.page.locator(f"#activity-{activity}").get_by_role("button", name=name, exact=True).click()


def arrive(app, address):
    app.page.wait_for_url(re.compile(address))
    app.settle()


def test_predict_run_explain_and_come_back(app, page):
    page.goto("/lessons/perceptron")
    for control in ("tasks", "damage", "tab-inside", "model.spread"):
        expect(page.locator(f'[data-control="{control}"]')).to_be_hidden()
    expect(page.locator('[name="model.rate"]')).to_be_visible()

    question = page.locator("#activity-second-step")
    expect(question).to_be_hidden()
    page.locator("#activity-first-step").get_by_label("Both").check()
    press(app, "first-step", "That's my prediction")
    expect(question).to_be_visible()
    expect(question.get_by_text("The unit stayed off")).to_be_hidden()
    question.get_by_label("The weight").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert app.step == 0
    app.press("Step", "Step")
    press(app, "second-step", "Explain")
    expect(question).to_contain_text("You predicted it")

    page.reload()
    app.settle()
    assert app.step == 2
    expect(question.get_by_text("The unit stayed off")).to_be_visible()
    expect(question.get_by_label("Both")).to_be_disabled()
    page.goto("/lessons")
    expect(page.locator('[data-lesson="perceptron"]')).to_contain_text("1 of 5 done")
    expect(page.locator("#carry-on")).to_contain_text("The perceptron rule")


def test_a_challenge_solved_by_hand_goes_into_the_hand_in(app, page):
    open_lesson(app, "gates")
    challenge = page.locator("#activity-nand")
    press(app, "nand", "Check my network")
    expect(challenge).to_contain_text("Set this challenge up")
    challenge.get_by_text("Set this up").click()
    arrive(app, "at=nand&run=")
    press(app, "nand", "Check my network")
    expect(challenge).to_contain_text("Found: 0, 0, 0, 1")
    press(app, "nand", "Hint")
    expect(challenge.locator(".hints p:visible")).to_have_count(1)

    for link, value in (("0.0.0", -2), ("0.0.1", -2), ("0.0.bias", -3)):
        app.set_weight(link, value)
    press(app, "nand", "Check my network")
    expect(page.locator("#progress")).to_have_text("1 of 3 done")
    page.get_by_label("Caption").fill("My NAND")
    app.press("Keep figure")

    page.get_by_text("Print or download").click()
    page.get_by_label("Your name").fill("A student")
    expect(page.locator("#preview")).to_contain_text("✓ Solved at step 0.")
    with page.expect_download() as download:
        app.button("Download").click()
    text = download.value.path().read_text(encoding="utf-8")
    assert all(words in text for words in ("A student", "My NAND", "data:image/svg+xml", "✓ Solved"))
    page.emulate_media(media="print")
    expect(page.locator("#choosing")).to_be_hidden()
    expect(page.locator("#preview img")).to_be_visible()


def test_a_pencil_exercise_counts_only_if_it_was_not_given_away(app, page):
    open_lesson(app, "units")
    exercise = page.locator("#activity-sum")

    def give(slip=0):
        expect(exercise).not_to_have_attribute("aria-busy", "true")
        g = [
            float(text.split("=")[1].replace("−", "-"))
            for text in exercise.locator(".given li").all_inner_texts()
        ]
        exercise.get_by_role("textbox").fill(f"{g[0] * g[3] + g[1] * g[4] + g[2] * g[5] + slip:.3f}")
        page.keyboard.press("Enter")

    give(slip=1)
    expect(exercise).to_contain_text("Not yet")
    press(app, "sum", "Worked answer")
    expect(exercise.locator(".working")).to_contain_text("sum =")
    give()
    expect(exercise).to_contain_text("You have seen this answer")
    expect(page.locator("#progress")).to_have_text("0 of 4 done")
    press(app, "sum", "New numbers")
    give()
    expect(page.locator("#progress")).to_have_text("1 of 4 done")
    press(app, "sum", "Step through it in the playground")
    arrive(app, "at=sum&run=")
    app.press("Step")
    expect(page.locator("#detail")).to_contain_text("x₃")


def test_a_lessons_own_button_and_readings(app, page):
    open_lesson(app, "past-tense")
    page.get_by_label("They stay right").check()
    press(app, "dip", "That's my prediction")
    reading = page.locator("#activity-dip dd").first
    expect(reading).to_have_text("0%")
    app.play_until_it_pauses()
    expect(reading).to_have_text("100%")
    app.press("Add the other verbs")
    app.go_to(app.step + 453)
    expect(page.locator("#activity-dip dd").last).to_contain_text("go")


def test_on_a_phone_one_button_goes_between_the_lesson_and_the_playground(app, page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_lesson(app, "xor")
    page.evaluate("scrollTo(0, 0)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    app.press("Playground ↓")
    expect(app.button("Play")).to_be_in_viewport()
    app.press("Lesson ↑")
    expect(page.locator(".lesson-title")).to_be_in_viewport()


def test_a_name_typed_before_the_script_arrives_is_kept(page):
    held = []
    page.route("**/lessons-hand-in.js", lambda route: held.append(route))
    page.goto("/lessons/hand-in", wait_until="commit")
    page.get_by_label("Your name").fill("A student")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.wait_for_load_state()
    assert page.get_by_label("Your name").input_value() == "A student"
