"""What the loaded version of the site shows each visitor, as plain data to compare."""

import csv
import json
from io import StringIO

from games import time, visitors
from games.models import DailyBoard, Game, Identity, Removal, User
from games.queries import practice, stats
from tests.releases.browser import Browser, route


def shown(known):
    """`known` is the content of visitors.json."""
    found = {"token game": _game(Browser(), known["token_game"])}
    for name, cookies in known["cookies"].items():
        found |= {f"{name}: {key}": value for key, value in _own(name, cookies)}
    reviewer = Browser(known["cookies"]["Rae"])
    for board in DailyBoard.objects.all():
        found[f"board {board.date}"] = Browser().json(f"/daily/{board.date}/board.json")
        attempts = reviewer.read(f"/admin/games/dailyboard/{board.pk}/csv/")
        found[f"attempts {board.date}"] = _rows(attempts)
    return json.loads(json.dumps(found, default=str))


def _own(name, cookies):
    browser, user = Browser(cookies), User.objects.filter(username=name).first()
    who = Identity(user.pk) if user else visitors.guest_with_cookie(cookies[visitors.GUEST_COOKIE])
    export = browser.json("/history/export.json")
    yield "export", export
    yield "csv", _rows(browser.read("/history/export.csv"))
    for record in export["games"]:
        yield f"game {record['id']}", _game(browser, f"/games/{record['id']}/")
    for key in export["stats"]:
        browser.read(f"/stats/?mode={key}")
        recent = stats.recent(Game.objects.of(who), stats.GROUPS[key], time.now())
        choices = [each._asdict() for each in recent.choices]
        yield f"pictures {key}", recent._asdict() | {"choices": choices}
    yield "next puzzle", browser.get("/practice/").get("Location")
    yield "practice", [_puzzle(browser, each) for each in practice.mistakes_of(who).order_by("pk")]
    browser.read("/history/")
    if user:
        page = browser.read("/accounts/")
        reasons = Removal.objects.order_by("pk").values_list("reason", flat=True)
        yield "account", {"named": name in page, "removals": [r for r in reasons if r in page]}


def _game(browser, game):
    browser.read(game)
    review = browser.get(route(game, "review.json"))
    return {
        "record": browser.record(game),
        "review": review.json() if review.status_code == 200 else review.status_code,
    }


def _puzzle(browser, mistake):
    browser.read(f"/practice/{mistake.pk}/")
    state = practice.puzzle_for(mistake).state
    progress = {"tries": mistake.tries, "solved_at": mistake.solved_at}
    return {"number": mistake.pk, "round": state.round, "dice": state.dice, **progress}


def _rows(text):
    """Each keyed by its columns' places, so that a column may be added only at the end."""
    return [dict(enumerate(row)) for row in csv.reader(StringIO(text))]
