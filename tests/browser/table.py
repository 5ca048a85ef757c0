"""What a player does on the page."""

import time
from math import dist

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect

from tests.visitor import PASSWORD

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 800}
# Only the violations leave the page: the whole result is slow to copy.
AUDIT = "axe.run({resultTypes: ['violations']}).then(({violations}) => ({violations}))"
expect.set_options(timeout=15_000)


class Table:
    def __init__(self, page):
        self.page, self.errors, self.last_tap = page, [], (0, 0)
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def _note(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} at {message.location['url']}")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def go(self, path):
        self.page.goto(path)
        return self

    @property
    def step(self):
        return int(self["#board"].get_attribute("data-step"))

    def expect_step(self, step):
        self[f"#board[data-step='{step}']"].wait_for()

    def tap(self, selector):
        """On a spot away from the last tap, so that a test's speed is not taken for a bounce."""
        control = self[selector] if isinstance(selector, str) else selector
        box = control.bounding_box()
        spots = [(box["x"] + box["width"] * x, box["y"] + box["height"] / 2) for x in (0.15, 0.85)]
        x, y = self.last_tap = max(spots, key=lambda spot: dist(spot, self.last_tap))
        control.click(position={"x": x - box["x"], "y": y - box["y"]})

    def press(self, selector, steps=1):
        step = self.step
        self.tap(selector)
        self.expect_step(step + steps)

    def seat(self, names, card):
        """Adds seats until there is one for each name."""
        fields = self["[name=name]"]
        for number, name in enumerate(names):
            if number == fields.count():
                self["#add-seat"].press("Enter")
            fields.nth(number).fill(name)
        self[f"#card-{card}"].press("Enter")
        self[f"#card-{card}[data-focus]"].wait_for()

    def commit(self):
        step, row = self.step, self["button.row:enabled"].first
        asks = row.get_attribute("data-question")
        self.tap(row)
        if asks:
            self.tap("#confirm")
        self.expect_step(step + 1)

    def play_turns(self, count):
        for _ in range(count):
            self.press("#roll")
            self.commit()

    def faces(self):
        return self[".slot .die"].evaluate_all("dice => dice.map(die => +die.dataset.face)")

    def held(self):
        return self["[name=hold]:checked"].evaluate_all("dice => dice.map(die => +die.value)")

    def expect_landed(self):
        expect(self["#table.rolling"]).to_have_count(0)

    def slow_down(self, milliseconds):
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", {"latency": milliseconds, **conditions})

    def set_hidden(self, hidden):
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def enter(self, name, *, new=False):
        self.go("/accounts/signup/" if new else "/accounts/login/")
        self["[autocomplete=username]"].fill(name)
        self["[type=password]"].fill(PASSWORD)
        self["button.primary"].click()
        self["#board"].wait_for()
        return self

    def check_accessible(self):
        """In both themes, and with nothing to scroll sideways at 320 px."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            results = AxeResults(self.page.evaluate(AUDIT))
            assert results.violations_count == 0, results.generate_report()
        size = self.page.viewport_size
        self.page.set_viewport_size({"width": 320, "height": 640})
        assert self.page.evaluate("document.documentElement.scrollWidth") == 320
        self.page.set_viewport_size(size)


def eventually(table, condition):
    deadline = time.monotonic() + 15
    while not condition():
        assert time.monotonic() < deadline
        table.page.wait_for_timeout(50)


def hold_back(table, pattern):
    """Requests to this address wait in the list, until a test lets one go."""
    routes = []
    table.page.route(pattern, lambda route: routes.append(route), times=1)
    return routes
