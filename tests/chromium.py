"""Drives headless Chromium through the pipe of its DevTools protocol."""

import base64
import json
import os
import select
import shutil
import subprocess
from itertools import count

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_FLAGS = "--headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run --remote-debugging-pipe"
_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32}


class Chromium:
    """`requests` lists what the open page has fetched, and `errors` what it has thrown, logged or shown in a dialog."""

    def __init__(self, profile):
        # Chromium reads descriptor 3 and writes descriptor 4.
        script = f'exec "$0" {_FLAGS} --user-data-dir="$1" about:blank 3<&0 4>&1 >/dev/null 2>&1 </dev/null'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self._process = subprocess.Popen(["sh", "-c", script, CHROMIUM, profile], **pipes)
        self._ids, self._unread, self._session = count(1), b"", {}
        self.requests, self.errors, self._loaded = [], [], False
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self._call(f"{domain}.enable")
        self.resize(1280, 900)

    def open(self, path, fragment=""):
        self._navigate("about:blank")
        self.requests, self.errors = [], []
        self._navigate(path.as_uri() + fragment)

    def follow(self, script):
        """Runs a script that leaves the page, and waits for the next."""
        self._loaded = False
        self.run(script)
        self._wait_for_load()

    def run(self, script):
        answer = self._call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer["result"]
        return answer["result"].get("value")

    def until(self, condition):
        self.run(
            f"new Promise((done) => {{ const look = () => ({condition}) ? done() : setTimeout(look, 10); look() }})"
        )

    def press(self, *keys):
        """Presses keys such as "Tab" and "Enter", one after another."""
        for key in keys:
            for change in ("keyDown", "keyUp"):
                self._call("Input.dispatchKeyEvent", type=change, key=key, windowsVirtualKeyCode=_KEY_CODES.get(key, 0))

    def resize(self, width, height):
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self._call("Page.captureScreenshot")["data"]))

    def close(self):
        self._process.communicate(b'{"id": 0, "method": "Browser.close"}\0', timeout=60)

    def _navigate(self, url):
        self._loaded = False
        self._call("Page.navigate", url=url)
        self._wait_for_load()

    def _wait_for_load(self):
        while not self._loaded:
            self._receive()

    def _call(self, method, **params):
        number = next(self._ids)
        request = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 120)[0], "Chromium does not answer"
            received = os.read(self._process.stdout.fileno(), 1 << 20)
            assert received, "Chromium has ended"
            self._unread += received
        raw, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(raw)
        match message.get("method"):
            case "Page.loadEventFired":
                self._loaded = True
            case "Network.requestWillBeSent" if not message["params"]["request"]["url"].startswith("data:"):
                self.requests.append(message["params"]["request"]["url"])
            case "Runtime.exceptionThrown" | "Log.entryAdded" | "Page.javascriptDialogOpening":
                self.errors.append(message["params"])
        return message
