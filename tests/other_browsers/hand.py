"""What a player does on the page, through Selenium."""

from math import dist

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# After a turn of real taps the page plays on by itself, which is several times quicker.
PLAY_ON = """
    document.querySelector("#mute[aria-pressed=false]")?.click();
    const find = (selector) => document.querySelector(selector);
    while (!find("#result")) {
        const board = find("#board");
        (find("button.row:enabled") ?? find("#roll")).click();
        if (find(".row.pending")) find("#confirm").click();
        while (board.isConnected) await new Promise((resolve) => setTimeout(resolve, 5));
    }
"""


class Hand:
    def __init__(self, browser):
        self.browser, self.last_tap = browser, (0, 0)
        self.wait = WebDriverWait(browser, 30, poll_frequency=0.02)

    def find(self, selector):
        return self.wait.until(lambda browser: browser.find_element(By.CSS_SELECTOR, selector))

    def tap(self, selector):
        """On a spot away from the last tap, so that a test's speed is not taken for a bounce."""
        box = self.find(selector).rect
        spots = [(box["x"] + box["width"] * x, box["y"] + box["height"] / 2) for x in (0.15, 0.85)]
        self.last_tap = max(spots, key=lambda spot: dist(spot, self.last_tap))
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*self.last_tap).click()
        actions.perform()

    def mark_the_page(self):
        """Leaves a mark that a new page would lack, and one error to show that errors are heard."""
        self.wait.until(
            lambda page: page.execute_script("return document.readyState == 'complete'")
        )
        self.browser.execute_script("window.isSamePage = true; window.reportError('heard')")

    def wait_for_step(self, step):
        self.find(f"#board[data-step='{step}']")

    def wait_for_the_clock_to_move(self):
        """Until the clock shows less than the server last said, as only a script can make it."""
        seconds = float(self.find("#clock").get_dom_attribute("data-seconds"))
        self.wait.until(lambda _: int(self.find("#clock b").get_property("textContent")) < seconds)

    def commit(self):
        asks = self.find("button.row:enabled").get_dom_attribute("data-question")
        self.tap("button.row:enabled")
        if asks:
            self.tap("#confirm")

    def play_on(self):
        self.browser.execute_script(f"return (async () => {{ {PLAY_ON} }})()")
