"""What a phone fetches and waits for, seen from Chromium, against the real server."""

import shutil
import sys
from random import Random
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.measure import report
from tests.browser.network import Network
from tests.browser.table import PHONE, Table
from tests.site import Site

LATENCY_MS, TURNS = 300, 13
MOVES = ("/games/", "/roll/", "/score/")
LOOK_MS, NEXT_DIE_MS, TO_ROLL_MS = (700, 1300), (250, 450), (400, 900)

# From the finger lifting until the first frame with a tumbling die has been drawn.
TIME_THE_DICE = """() => {
    window.delays = [];
    addEventListener("pointerup", ({target, timeStamp}) => {
        if (!target.closest("#roll")) return;
        const note = () => delays.push(performance.now() - timeStamp);
        const isTumbling = () => document.querySelector("[data-passing]");
        const look = () => (isTumbling() ? setTimeout(note) : requestAnimationFrame(look));
        requestAnimationFrame(look);
    }, {capture: true});
}"""


def run(folder):
    chromium = shutil.which("chromium") or sys.exit("This part needs chromium on PATH.")
    with (
        Site(folder) as site,
        Network(f"http://127.0.0.1:{site.port}") as network,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        table = Table(browser.new_page(viewport=PHONE, has_touch=True, is_mobile=True))
        table.go(f"{network.url}/?mode=classic").page.wait_for_timeout(2000)  # icons come last
        first_load, network.carried = network.carried, []
        table.slow_down(LATENCY_MS)
        table.page.evaluate(TIME_THE_DICE)
        play_a_game(table, Random(0))
        moves, delays = table.step, table.page.evaluate("delays")

    detail = f"{len(first_load)} replies"
    report("KB for the first load", kilobytes(first_load, sum), at_most=50, detail=detail)
    first, *replies, last = [each for each in network.carried if each.path.endswith(MOVES)]
    detail = f"median {kilobytes(replies, median):.2f}; "
    detail += f"the start is {first.size / 1000:.2f}, and the result {last.size / 1000:.2f}"
    report("KB in a move's reply, the largest", kilobytes(replies, max), at_most=2.5, detail=detail)
    detail = f"{len(network.carried)} requests, {moves} moves"
    report("requests a move", len(network.carried) / moves, at_most=1.3, detail=detail)
    detail = f"slowest {max(delays):.0f} ms, of {len(delays)} rolls"
    report("ms from a tap to tumbling dice, the median", median(delays), at_most=50, detail=detail)


def kilobytes(replies, summary):
    return summary(reply.size for reply in replies) / 1000


def play_a_game(table, random):
    def pause(span):
        table.page.wait_for_timeout(random.uniform(*span))

    def move(selector):
        step = table.step
        table[selector].tap()
        table.expect_step(step + 1)

    for _ in range(TURNS):
        move("#roll")
        for place in random.sample(range(5), random.choice([1, 2])):  # each further roll
            pause(LOOK_MS)
            table[f"#die-{place}"].tap()
            pause(NEXT_DIE_MS)
            table[f"#die-{(place + 1) % 5}"].tap()
            pause(TO_ROLL_MS)
            move("#roll")
        table["button.row:enabled"].first.tap()
        pause(TO_ROLL_MS)
        move("#confirm")
        pause(TO_ROLL_MS)
