"""Chromium with a user's hands: real clicks, typing, a chosen file and a download."""

import csv
import json
import time
from contextlib import suppress

from tests.chromium import Chromium


class User(Chromium):
    def __init__(self, folder):
        super().__init__(folder / "profile")
        self._downloads = folder / "downloads"
        self._call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self._downloads))
        self._call("Emulation.setFocusEmulationEnabled", enabled=True)

    def texts(self, selector):
        """The text of each element that is displayed, with its spaces made even."""
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter((each) => each.checkVisibility())"
        return [
            " ".join(text.split()) for text in self.run(f"{shown}.map((each) => each.innerText ?? each.textContent)")
        ]

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    def click(self, selector, words=""):
        """Clicks with the mouse on the first element that is displayed and has these words."""
        x, y = self.run(f"""{{
            const element = [...document.querySelectorAll({json.dumps(selector)})]
                .find((each) => each.checkVisibility() && each.textContent.includes({json.dumps(words)}));
            element.scrollIntoView({{ block: "center" }});
            const box = element.getBoundingClientRect();
            [box.left + Math.min(box.width / 2, 20), box.top + box.height / 2] }}""")
        for change in ("mouseMoved", "mousePressed", "mouseReleased"):
            self._call("Input.dispatchMouseEvent", type=change, x=x, y=y, button="left", clickCount=1)

    def leave_by(self, action, *arguments):
        """Does something that opens another page, and waits for that."""
        self._loaded = False
        action(*arguments)
        self._wait_for_load()

    def reload(self):
        self.leave_by(self._call, "Page.reload")

    def type(self, text):
        self._call("Input.insertText", text=text)

    def enter(self, selector, value):
        """Gives a field or a list this value."""
        self.run(f"""{{
            const field = document.querySelector({json.dumps(selector)});
            field.value = {json.dumps(value)};
            if (field.value !== {json.dumps(value)}) throw new Error("not offered");
            for (const type of ["input", "change"]) field.dispatchEvent(new Event(type)) }}""")

    def answer(self, **values):
        """Fills in the open dialog, and presses Enter."""
        for name, value in values.items():
            self.enter(f"dialog[open] [name={name}]", value)
        self.press("Enter")

    def wait_for(self, selector):
        """Waits for an element, also across a change of page."""
        for _ in range(3000):
            with suppress(AssertionError):
                if self.run(f"document.readyState === 'complete' && !!document.querySelector({json.dumps(selector)})"):
                    return
            time.sleep(0.02)
        raise AssertionError(f"there is no {selector}")

    def choose_file(self, selector, path):
        field = self._call("Runtime.evaluate", expression=f"document.querySelector({json.dumps(selector)})")
        self._call("DOM.setFileInputFiles", files=[str(path)], objectId=field["result"]["objectId"])
        self.until(f"!document.querySelector({json.dumps(selector)}).value")

    def download(self, action, *arguments):
        """Does something that saves a CSV file, and returns its path."""
        for earlier in self._downloads.glob("*"):
            earlier.unlink()
        action(*arguments)
        for _ in range(3000):
            if (saved := list(self._downloads.glob("*"))) and all(path.suffix == ".csv" for path in saved):
                return saved[0]
            time.sleep(0.02)
        raise AssertionError("nothing was saved")

    def cpu_time(self):
        """The seconds for which the page's process has worked."""
        self._call("Performance.enable")
        metrics = self._call("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

    def as_on_paper(self, is_printed=True):
        self._call("Emulation.setEmulatedMedia", media="print" if is_printed else "")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
