"""Working the playground's controls, with the clocks of probe.js."""

import random
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx
from playwright.sync_api import Browser, ViewportSize, sync_playwright

from app.web.frames import SPEEDS
from bench.server import create_run
from bench.specs import Json

VIEWPORT = ViewportSize(width=1366, height=768)
CLICKS = 60
REFRESH_SECONDS = 1 / 60
RAMP_MS, PLAY_MS = 500, 1500  # Play takes some frames to find its pace


class Rates(NamedTuple):
    """So many a second."""

    frames: float
    steps: float


@contextmanager
def open_browser(chromium: str) -> Iterator[Browser]:
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=chromium)) as browser:
        yield browser


class Playground:
    def __init__(self, browser: Browser, client: httpx.Client) -> None:
        self.client = client
        self.page = browser.new_page(viewport=VIEWPORT, base_url=str(client.base_url))
        self.page.add_init_script(path=Path(__file__).with_name("probe.js"))

    def open(self, spec: Json) -> None:
        self.page.goto(create_run(self.client, spec)["url"])
        self._wait_until_idle()

    def time_steps(self) -> list[float]:
        """Seconds from click to paint, for each of many clicks on Step."""
        # Later clicks are bare mouse events, without Playwright's own checks running in the page.
        self.page.hover('[data-action="forward"]')
        return [self._time_step() for _ in range(CLICKS)]

    def _time_step(self) -> float:
        # A click straight after a paint would always meet the screen's refresh at the same point.
        time.sleep(random.uniform(0, REFRESH_SECONDS))
        self.page.mouse.down()
        self.page.mouse.up()
        return self.page.evaluate("probe.clickToPaint()") / 1000

    def play(self, speed: int) -> Rates:
        self.page.fill("#speed", str(SPEEDS.index(speed)))
        self.page.click('[data-action="play"]')
        rates = Rates(**self.page.evaluate(f"probe.watchPlay({RAMP_MS}, {PLAY_MS})"))
        self.page.click('[data-action="play"]')
        self._wait_until_idle()
        return rates

    def _wait_until_idle(self) -> None:
        self.page.wait_for_selector("#stage:not([aria-busy])")
