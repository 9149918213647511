"""A browser that is worked by keyboard alone. Each step waits for its outcome, never for a time."""

import json
import subprocess
import time
from contextlib import contextmanager, suppress

PATIENCE = 90
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
_MOST_STOPS = 200
_FOCUSED = """(() => { const it = document.activeElement;
  return it.matches("a, button, input, textarea") ? it.ariaLabel ?? it.textContent : ""; })()"""


def until(attempt):
    deadline = time.monotonic() + PATIENCE
    while not (found := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


class Keyboard:
    """A subclass has `goto`, `value` for a script, `press` for a key, `type` and `Failure`."""

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.map((each) => each.textContent)")

    def shows(self, selector, words):
        def is_there():
            with suppress(self.Failure):  # The next page is on its way.
                is_loaded = self.value("document.readyState") == "complete"
                return is_loaded and any(words in text for text in self.texts(selector))

        until(is_there)
        assert self.value("document.documentElement.scrollWidth <= innerWidth")

    def reach(self, name):
        """Press Tab until the control with this name has the focus."""
        for _ in range(_MOST_STOPS):
            if name in self.value(_FOCUSED):
                return self
            self.press("Tab")
        raise AssertionError(f"no Tab reaches {name!r}")

    def use(self, name, heading):
        self.reach(name).press("Enter")
        self.shows("h1", heading)


class InChromium(Keyboard):
    from playwright.sync_api import Error as Failure

    def __init__(self, page):
        self.page, self.goto, self.value = page, page.goto, page.evaluate
        self.press, self.type = page.keyboard.press, page.keyboard.type


class InFirefox(Keyboard):
    """Playwright drives only its own build of Firefox, so Mozilla's Marionette drives this one."""

    def __init__(self, driver):
        from marionette_driver import errors, keys

        self._driver, self._keys, self.Failure = driver, keys.Keys, errors.MarionetteException
        self.goto = driver.navigate

    def value(self, script):
        return self._driver.execute_script(f"return {script}")

    def press(self, name):
        self.type(getattr(self._keys, name.upper()))

    def type(self, text):
        strokes = self._driver.actions.sequence("key", "keyboard")
        strokes.send_keys(text.replace("\n", self._keys.ENTER)).perform()


@contextmanager
def firefox(program, profile):
    from marionette_driver.marionette import Marionette

    # Port 0 is any free one. Without names, Firefox reaches none of its makers' services.
    settings = {"marionette.port": 0, "network.dns.disabled": True, "fission.autostart": False}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            file = profile / "MarionetteActivePort"
            driver = Marionette(port=int(until(lambda: file.exists() and file.read_text())))
            driver.start_session()
            yield InFirefox(driver)
            driver.delete_session()
        finally:
            process.terminate()
