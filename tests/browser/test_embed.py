"""A run in a course page on another site."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.helpers import Remote, answer, refusal


@pytest.fixture
def course_page(page, tmp_path):
    """Shows some HTML as a page from another origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()

        def show(html):
            (tmp_path / "index.html").write_text(html, encoding="utf-8")
            page.goto(f"http://localhost:{site.server_port}/")
            return page.frame_locator("iframe")

        yield show
        site.shutdown()


def test_the_share_dialogs_code_works_in_another_sites_page_without_the_hidden_controls(app, course_page):
    app.open("backprop", "xor")
    app.go_to(12)
    app.press("Weights", "Share")
    app.unfold("Embed it in a course page")
    app.page.locator("dialog").get_by_label("Tasks").uncheck()
    app.page.locator("dialog").get_by_label("New weights").check()
    expect(app.page.locator("#embed-html")).to_contain_text("hide=new-weights,share")

    frame = course_page(app.page.input_value("#embed-html"))
    expect(frame.locator("#step")).to_have_value("12")
    expect(frame.get_by_role("button", name="Weights", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(frame.get_by_role("button", name="New weights")).to_be_hidden()
    frame.get_by_role("button", name="Step", exact=True).click()
    expect(frame.locator("#step")).to_have_value("13")
    frame.locator('[name="model.rate"]').fill("0.05")
    frame.locator('[name="model.rate"]').press("Enter")
    expect(frame.locator("#position > span")).to_have_attribute("data-edited-at", "13")

    frame.locator(".tasks a:not([aria-current])").first.click()
    expect(frame.locator("#step")).to_have_value("0")
    expect(frame.get_by_role("button", name="New weights")).to_be_hidden()


def test_only_embedded_pages_may_be_framed(client):
    run = Remote.create(client, "perceptron", "and")
    embedding = answer(client.get(f"{run.path}/steps/3/embedding?hide=sidebar,model.rate&look=dark"))
    assert embedding["url"].endswith(f"/embed?hide=sidebar,model.rate&look=dark&run={run.about['id']}&step=3")
    assert refusal(client.get(f"{run.path}/steps/3/embedding?hide=sidebars")).startswith("hide: ")

    def may_be_framed(address):
        return "frame-ancestors 'self'" not in client.get(address).headers["content-security-policy"]

    addresses = [embedding["url"], "/embed?run=gone", "/", run.page, "/join", "/lessons"]
    assert [may_be_framed(address) for address in addresses] == [True, True, False, False, False, False]
