from playwright.sync_api import expect


def test_pca_keeps_its_axes_during_play_and_refits_on_pause(app, page):
    app.open("backprop", "hierarchy")
    app.press("Inside")
    app.choose("[data-view-field=inside]", "Principal components")
    axis = page.locator("#detail text", has_text="component 1")
    before = axis.text_content()
    app.set_speed(300)
    app.press("Play")
    app.wait_for_step_past(300)
    assert axis.text_content() == before
    app.press("Pause")
    assert axis.text_content() != before


def test_pasted_text_then_a_prefix(app, page):
    app.open("elman")
    app.press("Use your own text", "Learn this text")
    expect(page.locator("dialog .error")).to_contain_text("nothing to predict")
    page.get_by_label("Text", exact=True).fill("The owl hunts mice. " * 10)
    app.choose('[name="data.by"]', "word")
    app.press("Learn this text")
    app.go_to(10_000)
    app.press("Continue")
    app.type('[name="prefix"]', "the owl")
    assert app.text(".generated").startswith("the owl hunts mice . the owl")
    app.type('[name="prefix"]', "the fox")
    expect(page.locator("#detail .error")).to_contain_text("“fox” is not in the data")
    app.press("Undo")
    expect(page.locator("#sidebar")).to_contain_text("random stream of the syllables")


def test_a_drawn_cue_settles_on_a_stored_picture(app, page):
    app.open("hopfield")
    app.go_to(3)
    app.press("Recall")
    app.choose("[data-cue=load]", "X")
    page.locator("#probe .pixels input").nth(4).click()
    app.settle()
    app.press("Next change")
    assert "changes to −1" in app.text("#detail")
    app.press("Settle")
    assert "Settled on X" in app.text("#detail")
