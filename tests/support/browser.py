"""Drives Chromium through its DevTools pipe, with real mouse, touch and key events."""

import base64
import json
import os
import shutil
import subprocess
import time
from itertools import count

CHROMIUM = shutil.which("chromium") if os.name == "posix" else None
_FLAGS = (
    "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)  # fmt: skip
_UNTIL = """new Promise((resolve) => {{
  const check = () => ({}) ? resolve(true) : requestAnimationFrame(check);
  check();
}})"""


class Browser:
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3, and answers on descriptor 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null', "sh"]
        self._process = subprocess.Popen(
            [*shell, CHROMIUM, *_FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._ids, self._unread, self._session, self.events = count(), b"", {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.send(f"{domain}.enable")

    def close(self):
        self._process.communicate()  # It ends when its pipe closes.

    def _receive(self):
        while b"\0" not in self._unread:
            block = self._process.stdout.read1()
            assert block, "Chromium has ended."
            self._unread += block
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method, **params):
        number = next(self._ids)
        request = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, path, size, scripts=True):
        self.is_phone = min(size) < 500
        self.send("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.send("Emulation.setTouchEmulationEnabled", enabled=self.is_phone)
        metrics = dict(zip(("width", "height"), size, strict=True))
        self.send(
            "Emulation.setDeviceMetricsOverride",
            **metrics,
            deviceScaleFactor=1,
            mobile=self.is_phone,
        )
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        while not self.events_of("Page.loadEventFired"):
            self._receive()

    def events_of(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    @property
    def faults(self):
        """The errors in the page, and its requests for anything but itself."""
        requests = [each["request"]["url"] for each in self.events_of("Network.requestWillBeSent")]
        # The page before may still have asked for one of its own pictures.
        _, *outside = (url for url in requests if not url.startswith("data:"))
        return (
            outside + self.events_of("Runtime.exceptionThrown") + self.events_of("Log.entryAdded")
        )

    def value(self, expression):
        result = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def until(self, condition):
        late = "new Promise((_, reject) => setTimeout(() => reject('timed out'), 60000))"
        self.value(f"Promise.race([{_UNTIL.format(condition)}, {late}])")

    def visible(self, selector, read="each.innerText"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter((each) => each.checkVisibility()).map((each) => {read})")

    def drag(self, selector, *places):
        """Press on the first visible match, at these shares of its width and height in turn."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        box = self.value(f"""(() => {{
          const target = {found}.find((each) => each.checkVisibility());
          target.scrollIntoView({{ block: "end" }});
          return target.getBoundingClientRect().toJSON();
        }})()""")
        path = [
            {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in places
        ]
        if self.is_phone:
            start = time.time() - len(path)
            for index, place in enumerate(path):
                kind = "touchMove" if index else "touchStart"
                self.send(
                    "Input.dispatchTouchEvent",
                    type=kind,
                    touchPoints=[place],
                    timestamp=start + index,
                )
            # A quick stroke would end in a fling, which the next tap would only stop.
            end = start + (len(path) if len(path) > 1 else 0.05)
            self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[], timestamp=end)
        else:
            kinds = ["mousePressed", *["mouseMoved"] * (len(path) - 1), "mouseReleased"]
            for kind, place in zip(kinds, [*path, path[-1]], strict=True):
                self.send(
                    "Input.dispatchMouseEvent", type=kind, **place, button="left", clickCount=1
                )

    def click(self, selector):
        self.drag(selector, (0.5, 0.5))

    def enter(self, selector, text):
        self.click(selector)
        self.value("document.activeElement.select()")
        self.send("Input.insertText", text=text)
        self.send("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r")

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])
