"""axe-core finds nothing serious on any kind of page, light or dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

ADDRESSES = [
    "/data",
    "/join",
    "/runs/unknown",
    "/lessons",
    "/lessons/glossary",
    "/lessons/hand-in",
    "/experiments",
    "/experiments/new?task=xor",
    "/experiments/compare",
    "/embed?model=perceptron&hide=sidebar",
]


@pytest.fixture(params=["light", "dark"])
def check(request, page):
    page.emulate_media(color_scheme=request.param)

    def check():
        violations = Axe().run(page).response["violations"]
        grave = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert [(page.url, each["id"], each["nodes"][0]["html"][:200]) for each in grave] == []

    return check


def test_the_check_notices_a_fault(page, check):
    page.goto("/data")
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    with pytest.raises(AssertionError, match="button-name"):
        check()


def test_plain_pages(page, check):
    for address in ADDRESSES:
        page.goto(address, wait_until="networkidle")
        check()


def test_the_api_reference(page, check):
    page.goto("/docs")
    expect(page.get_by_text("Create Run")).to_be_visible()
    check()


def test_the_playground_with_its_tabs_and_dialogs(app, page, check):
    app.open("perceptron")
    for control in (
        "Step",
        "Patterns",
        "Edit patterns",
        "Cancel",
        "Weights",
        "y",
        "Inside",
        "Confusion",
        "Share",
    ):
        app.press(control)
        check()
    for kind, tool in (("hopfield", "Recall"), ("elman", "Continue"), ("backprop", "Probe")):
        app.open(kind)
        app.press("Step", tool)
        check()


def test_a_preview(app, check):
    app.upload("pets.csv", b"size,kind\n1,cat\n2.5,dog\n")
    check()


@pytest.mark.parametrize("study", ["turing", "separability", "interference"])
def test_a_study(page, check, study):
    page.goto(f"/experiments/studies/{study}")
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    check()


def test_a_lesson(page, check):
    page.goto("/lessons")
    page.locator('main a[href^="lessons/"]').nth(4).click()
    page.wait_for_selector("#stage:not([aria-busy])")
    check()


def test_a_room_for_teacher_and_student(app, page, check):
    app.open()
    app.press("Share")
    app.button("Open a room").click()
    page.wait_for_url("**/rooms/**")
    app.settle()
    check()
    code = page.url.split("/rooms/")[1].split("/")[0]
    page.context.clear_cookies()
    page.evaluate("sessionStorage.clear()")
    page.goto(f"/rooms/{code}")
    app.settle()
    check()
