"""Serving the studio inside a test, and using its page in a real browser."""

import os
import shutil
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tibpoem_fairseq import Poet
from tibpoem_fairseq.web.server import listen

CONTROL = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
_PATH = os.pathsep.join([os.environ["PATH"], str(Path(sys.prefix) / "geckodriver" / "bin")])  # see `make browser`
_CHROMIUM_FLAGS = """--headless --disable-gpu --disable-dev-shm-usage
    --disable-quic --disable-background-networking --disable-component-update --disable-sync""".split()
_PATIENCE = 60  # seconds


def eventually(observe, expected=True):
    """Wait until `observe` gives what is expected, or for True anything but nothing."""
    deadline, seen = time.monotonic() + _PATIENCE, None
    while time.monotonic() < deadline:
        with suppress(StaleElementReferenceException):
            if (seen := observe()) == expected or (expected is True and seen):
                return seen
        time.sleep(0.05)
    raise AssertionError(f"expected {expected!r}, but still saw {seen!r}")


class WatchedPoet(Poet):
    """Notes its requests, and can be held up in the middle of one."""

    def __init__(self, poet):
        super().__init__(poet.model)
        self.requests, self.held_stanzas = [], 0
        self._holds_from = None

    def read(self, request):
        return super().read(replace(request, effort="quick"))

    def write_all(self, requests, n=1, on_stanzas=None):
        self.requests += requests

        def report(count):
            on_stanzas(count)
            if count and self._holds_from and self.read(requests[0]).stanzas >= self._holds_from:
                self.held_stanzas += count
                while self._holds_from:
                    on_stanzas(0)
                    time.sleep(0.03)

        return super().write_all(requests, n, report)

    @contextmanager
    def holding_long_writes(self, stanzas=2):
        """A write of so many stanzas gets no further than its first."""
        self._holds_from, self.held_stanzas = stanzas, 0
        try:
            yield
        finally:
            self._holds_from = None


@contextmanager
def serving(poet, port=0):
    server, address = listen(poet, "127.0.0.1", port)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield address
    finally:
        server.task_dispatcher.shutdown()
        # Its loop ends with its last socket, and only its own thread may close them.
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        thread.join()


def _program(*names):
    return next(filter(None, (shutil.which(name, path=_PATH) for name in names)), None) or pytest.skip(
        f"needs {names[0]} on the PATH; `make browser` installs it"
    )


def open_browser(name, languages, downloads):
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = _program(os.environ.get("CHROMIUM", "chromium"), "chromium-browser")
        for flag in _CHROMIUM_FLAGS + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
            options.add_argument(flag)
        preferences = {"intl.accept_languages": languages, "download.default_directory": str(downloads)}
        options.add_experimental_option("prefs", preferences)
        options.enable_bidi = True
        return webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("intl.accept_languages", languages)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


class Page:
    """What a person can do and see. Lines are numbered from 1."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, address=None):
        self.driver.get(address) if address else self.driver.refresh()
        self.find("[name=metre] option[value='7']")

    def resize(self, width, height):
        viewport = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)

    def find(self, selector):
        return eventually(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def in_view(self, selector):
        found = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def click(self, selector):
        eventually(lambda: self.in_view(selector).click(), None)

    def choose(self, name, value):
        self.click(f"select:is(#{name}, [name={name}]) option[value='{value}']")

    def texts(self, selector):
        """Of those that can be seen."""
        seen = "part.checkVisibility({visibilityProperty: true, opacityProperty: true})"
        return self.run(
            f"return [...document.querySelectorAll(arguments[0])].filter(part => {seen}).map(part => part.textContent)",
            selector,
        )

    def shows(self, selector, text):
        eventually(lambda: text if text in (seen := " ".join(self.texts(selector))) else seen, text)

    def lines(self):
        return self.run("return [...document.querySelectorAll('#lines textarea')].map(line => line.value)")

    def press(self, *keys):
        """The last key, with the others held down."""
        actions = ActionChains(self.driver)
        for key in keys[:-1]:
            actions.key_down(key)
        actions.send_keys(keys[-1])
        for key in keys[:-1]:
            actions.key_up(key)
        actions.perform()

    def _select_all(self, selector):
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))

    def fill(self, selector, text):
        self._select_all(selector)
        self.press(text or Keys.BACKSPACE)

    def paste(self, selector, text):
        self.run(
            "document.body.append(Object.assign(document.createElement('textarea'), {id: 'source', value: arguments[0]}))",
            text,
        )
        self._select_all("#source")
        self.press(CONTROL, "c")
        self.run("document.querySelector('#source').remove()")
        self._select_all(selector)
        self.press(CONTROL, "v")
