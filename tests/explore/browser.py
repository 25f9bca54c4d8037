"""Runs `zermelo explore`, and drives its page in headless Chromium."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

LIMITS = ("--memory", "1G", "--timeout", "60s")
LONGEST_WAIT_SECONDS = 60
DESKTOP = (1180, 760)
PHONE = (375, 740)


@contextmanager
def exploring(programs: Path, *words: str, env: dict[str, str] | None = None) -> Iterator[str]:
    """Gives the page's address. With an `env`, the client may start a browser."""
    limits = () if "--timeout" in words else LIMITS
    command = [programs / "zermelo", "explore", *words, *limits, *([] if env else ["--no-open"])]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=env
    ) as client:
        try:
            assert client.stdout
            address = client.stdout.readline().strip()
            assert address, f"{command} printed no address"
            yield address
        finally:
            client.kill()


@contextmanager
def open_browser() -> Iterator["Browser"]:
    os.environ["no_proxy"] = "127.0.0.1,localhost"  # For the calls to the driver.
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or "chromium"
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        for flag in (
            "--headless",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--disable-gpu",
            "--disable-quic",
            "--disable-sync",
            "--no-first-run",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={profile}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ):
            options.add_argument(flag)
        driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        try:
            browser = Browser(driver)
            browser.emulate(DESKTOP)
            yield browser
        finally:
            driver.quit()


class Browser:
    """What a user does and sees. An action returns once the page has answered it."""

    def __init__(self, driver: Any) -> None:
        self.driver = driver

    def emulate(self, size: tuple[int, int], scheme: str = "light") -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def wait_for(self, holds: Callable[[], object]) -> None:
        WebDriverWait(self.driver, LONGEST_WAIT_SECONDS, poll_frequency=0.02).until(
            lambda _: holds()
        )

    def settle(self) -> None:
        self.wait_for(lambda: self.find("#game").get_attribute("aria-busy") == "false")

    def open(self, address: str, settles: bool = True) -> None:
        self.driver.get("about:blank")
        self.driver.get(address)
        if settles:
            self.settle()

    def find(self, selector: str) -> Any:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        """Of those that are displayed, with single spaces between words."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(e => e.checkVisibility()).map(e => e.innerText)"""
        return [" ".join(text.split()) for text in self.driver.execute_script(script, selector)]

    def text(self, selector: str) -> str:
        return " ".join(self.texts(selector))

    def squares(self) -> str:
        script = "return [...document.querySelectorAll('#board .square')].map(e => e.dataset.text)"
        return "".join(self.driver.execute_script(script))

    def moves(self) -> list[tuple[str, str]]:
        texts = self.texts(".move .label, .move .verdict")
        return list(zip(texts[::2], texts[1::2], strict=True))

    def click(self, selector: str) -> None:
        self.find(selector).click()
        self.settle()

    def click_cell(self, row: int, column: int) -> None:
        self.click(f'#board button[data-cell="{row},{column}"]')

    def button_of(self, label: str) -> Any:
        script = """return [...document.querySelectorAll('#moves .label')]
            .find(e => e.textContent === arguments[0]).parentNode"""
        return self.driver.execute_script(script, label)

    def play(self, *labels: str) -> None:
        for label in labels:
            self.button_of(label).click()
            self.settle()

    def point_at(self, element: Any) -> None:
        ActionChains(self.driver, duration=0).move_to_element(element).perform()

    def press(self, *keys: str) -> None:
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()
            self.settle()

    def play_as(self, side: str) -> None:
        Select(self.find("#solver")).select_by_visible_text(f"Play {side}")
        self.find("h1").click()
        self.settle()

    def submit(self, **settings: str) -> None:
        if not self.find("#settings").is_displayed():
            self.find("#settings-button").click()
        for name, value in settings.items():
            self.wait_for(partial(self.texts, f"[name=set-{name}]"))
            field = self.find(f"[name=set-{name}]")
            field.click()
            self.driver.execute_script("arguments[0].select()", field)
            field.send_keys(value)
        self.click("#settings .primary")

    def complaints(self) -> list[str]:
        """What is new in the console, but for calls to a client that has ended."""
        messages = [entry["message"] for entry in self.driver.get_log("browser")]
        return [message for message in messages if "net::ERR_" not in message]
