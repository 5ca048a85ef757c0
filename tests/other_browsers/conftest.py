"""Firefox, and WebKit, the iPhone's engine, as Debian builds them. Selenium drives both."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

from tests.isolation import require
from tests.other_browsers.firefox import open_firefox

HERE = Path(__file__).parent
ADVICE = "These tests need WebKit and Xvfb. On Debian: apt-get install webkit2gtk-driver xvfb"


@pytest.fixture(scope="session")
def display():
    command = [require(shutil.which("Xvfb"), ADVICE), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@pytest.fixture(autouse=True)
def page_keeps_its_errors(settings):
    [engine] = settings.TEMPLATES
    settings.TEMPLATES = [engine | {"DIRS": [HERE / "templates", *engine["DIRS"]]}]


@pytest.fixture(scope="session")
def webkit(display, tmp_path_factory):
    driver = require(shutil.which("WebKitWebDriver"), ADVICE)
    program = require(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None), ADVICE)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    home = tmp_path_factory.mktemp("webkit")
    # Reduced motion, since drawing frames is most of a test's work.
    (home / "gtk-3.0").mkdir()
    (home / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
    environment = os.environ | {
        "DISPLAY": display,
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home),
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no graphics card to do it
    }
    service = webdriver.WebKitGTKService(driver, env=environment)
    with webdriver.WebKitGTK(options, service) as browser:
        browser.set_window_size(390, 760)
        browser.set_script_timeout(120)
        yield browser


@pytest.fixture
def firefox(tmp_path, request):
    """A new Firefox. A test can pass it preferences as an indirect parameter."""
    with open_firefox(tmp_path, getattr(request, "param", {})) as browser:
        yield browser
