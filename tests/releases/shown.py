"""What the loaded version of the site shows each visitor, as plain data to compare."""

import csv
import json
from io import StringIO

from games.coach import queries as coach_queries
from games.lib import time
from games.models import Challenge, Club, DailyBoard, Game, Identity, Removal, Share, User
from games.moderation import queue
from games.stats import queries as stats
from games.web import visitors
from tests.releases.browser import Browser, route


def shown(known, *, overviews=True):
    """`known` is the content of visitors.json. An overview fills in any feats that games lack."""
    found = {"token game": _game(Browser(), known["token_game"])}
    for name, cookies in known["cookies"].items():
        found |= {f"{name}: {key}": value for key, value in _own(name, cookies)}
        if overviews:
            found[f"{name}: overview"] = Browser(cookies).json("/stats/overview.json")
    reviewer = Browser(known["cookies"]["Rae"])
    for board in DailyBoard.objects.all():
        found[f"board {board.date}"] = Browser().json(f"/daily/{board.date}/board.json")
        attempts = reviewer.read(f"/admin/games/dailyboard/{board.pk}/csv/")
        found[f"attempts {board.date}"] = _rows(attempts)
    found["month"] = Browser().json(f"/tables/{time.today():%Y-%m}/table.json")
    reviewer.read("/admin/")
    found["flagged games"] = list(queue.flagged_games().values_list("uuid", flat=True))
    for share in Share.objects.select_related("game"):
        page = Browser().read(share.get_absolute_url())
        found[f"shared {share.token}"] = {"has its score": str(share.game.score) in page}
    return json.loads(json.dumps(found, default=str))


def _own(name, cookies):
    browser, user = Browser(cookies), User.objects.filter(username=name).first()
    secret = cookies.get(visitors.GUEST_COOKIE) or cookies.get("yacht_guest")
    who = Identity(user.pk) if user else visitors.guest_with_cookie(secret)
    export = browser.json("/history/export.json")
    yield "export", export
    yield "csv", _rows(browser.read("/history/export.csv"))
    for record in export["games"]:
        yield f"game {record['id']}", _game(browser, f"/games/{record['id']}/")
    for key in export["stats"]:
        browser.read(f"/stats/?mode={key}")
        yield f"pictures {key}", _charted(Game.objects.of(who), stats.GROUPS[key])
    yield "next puzzle", browser.get("/practice/").get("Location")
    yield (
        "practice",
        [_puzzle(browser, each) for each in coach_queries.mistakes_of(who).order_by("pk")],
    )
    yield "sets", [_practice_set(browser, each) for each in coach_queries.sets_of(who)]
    yield "repeats", list(coach_queries.repeats_of(who).order_by("pk").values("scene", "due_at"))
    for challenge in Challenge.objects.all():
        yield f"challenge {challenge.uuid}", _if_allowed(browser, challenge, "board.json")
    for club in Club.objects.exclude(name=""):
        yield f"club {club.uuid}", _club(browser, club)
    for page in ("/history/", "/friends/", "/improve/"):
        browser.read(page)
    if user:
        page = browser.read("/accounts/")
        reasons = Removal.objects.order_by("pk").values_list("reason", flat=True)
        yield "account", {"named": name in page, "removals": [r for r in reasons if r in page]}


def _charted(games, group):
    """What a mode's charts are drawn from, and the days of its games, oldest first."""
    recent = stats.recent(games, group, time.now())
    found = recent._asdict() | {"choices": [each._asdict() for each in recent.choices]}
    days = [time.local_day(game.started_at) for game in group.within(games).order_by("started_at")]
    return {name: rows[::-1] for name, rows in found.items()} | {"days": days}


def _game(browser, game):
    browser.read(game)
    review = browser.get(route(game, "review.json"))
    return {
        "record": browser.record(game),
        "review": review.json() if review.status_code == 200 else review.status_code,
    }


def _if_allowed(browser, subject, name):
    """The JSON of a challenge or a club, or the status with which its page is refused."""
    status = browser.get(subject.get_absolute_url()).status_code
    return browser.json(subject.get_absolute_url() + name) if status == 200 else status


def _club(browser, club):
    found = {"club": _if_allowed(browser, club, "club.json")}
    if found["club"] != 404:
        for board in DailyBoard.objects.all():
            address = f"/daily/{board.date}/board.json?club={club.uuid}"
            found[f"Daily of {board.date}"] = browser.json(address)
        month = f"/tables/{time.today():%Y-%m}/table.csv?club={club.uuid}"
        found["month"] = _rows(browser.read(month))
    return found


def _practice_set(browser, practice_set):
    exercises = practice_set.exercises.all()
    for exercise in exercises:
        browser.read(exercise.get_absolute_url())
    return {
        "next": browser.get(practice_set.get_absolute_url())["Location"],
        "exercises": list(exercises.values("scene", "habit", "skipped", "cost")),
    }


def _puzzle(browser, mistake):
    browser.read(f"/practice/{mistake.pk}/")
    state = coach_queries.puzzle_for(mistake).state
    progress = {"tries": mistake.tries, "solved_at": mistake.solved_at}
    return {"number": mistake.pk, "round": state.round, "dice": state.dice, **progress}


def _rows(text):
    """Each keyed by its columns' places, so that a column may be added only at the end."""
    return [dict(enumerate(row)) for row in csv.reader(StringIO(text))]
