"""Firefox under Selenium, with no geckodriver, which Debian does not package.

Firefox takes WebDriver's commands itself, as JSON over a socket. It calls that Marionette.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.remote.command import Command

from tests.isolation import free_port, require, wait_for_port

ADVICE = "These tests need Firefox. On Debian: apt-get install firefox-esr"

PREFERENCES = {
    "ui.prefersReducedMotion": 1,  # drawing frames is most of a test's work
    # No background connections: it can look up no name but localhost, and uses no proxy.
    "network.dns.disabled": True,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}

# Marionette's name for each of Selenium's commands that the tests use.
COMMANDS = {
    Command.NEW_SESSION: "NewSession",
    Command.SET_TIMEOUTS: "SetTimeouts",
    Command.GET: "Navigate",
    Command.GET_CURRENT_URL: "GetCurrentURL",
    Command.FIND_ELEMENT: "FindElement",
    Command.GET_ELEMENT_ATTRIBUTE: "GetElementAttribute",
    Command.GET_ELEMENT_PROPERTY: "GetElementProperty",
    Command.GET_ELEMENT_RECT: "GetElementRect",
    Command.W3C_ACTIONS: "PerformActions",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
}


class Marionette:
    """Carries Selenium's commands to Firefox. Each message is its length, a colon, and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self._receive()  # a greeting

    def execute(self, command, parameters):
        parameters.pop("sessionId", None)  # the connection is the session
        message = json.dumps([0, 0, f"WebDriver:{COMMANDS[command]}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        if error:
            return {"status": error["error"], "value": error}
        return result if result and "value" in result else {"value": result}

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        assert length, "Firefox has closed its connection."
        return json.loads(self.stream.read(int(length)))


@contextmanager
def open_firefox(home, preferences):
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), ADVICE)
    port = free_port()
    chosen = PREFERENCES | {"marionette.port": port} | preferences
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in chosen.items()]
    (home / "user.js").write_text("".join(lines))
    process = subprocess.Popen(
        [program, "--headless", "--marionette", "--no-remote", "--profile", home],
        env=os.environ | {"HOME": str(home), "MOZ_CRASHREPORTER_DISABLE": "1"},
        start_new_session=True,
    )
    try:
        wait_for_port(port, seconds=60)
        with (
            socket.create_connection(("127.0.0.1", port), timeout=150) as connection,
            connection.makefile("rwb") as stream,
        ):
            browser = webdriver.Remote(Marionette(stream), options=webdriver.FirefoxOptions())
            browser.set_script_timeout(120)
            yield browser
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
