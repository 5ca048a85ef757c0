"""Builds, inside a site, what `steps` deletes, merges, practises and imports."""

import json
from datetime import timedelta
from pathlib import Path
from random import Random
from uuid import uuid4

from django.db import transaction

from games.clubs import services as clubs
from games.history.exports import history_json
from games.lib import time
from games.maintenance import demo
from games.models import Challenge, Game, Identity, Mistake, Player, Review
from games.rules import MODES
from games.web.visitors import GUEST_COOKIE, guest_with_cookie
from tests.benchmarks import inside
from tests.benchmarks.inside_large import _cookies, _history, _played, _player

GUESTS, GUESTS_GAMES = 200, 50
DAILIES = 200
CHALLENGES, ENTRANTS = 100, 200


@transaction.atomic
def build():
    """Returns JSON: each visitor's cookies, the club's address, and the id of who leaves."""
    leaver, learner, host = map(_player, ("leaver", "learner", "host"))
    regular = Player.objects.create(guest_key=guest_with_cookie("regular").guest_key)
    guests = Player.objects.bulk_create(Player(guest_key=f"gone {n}") for n in range(GUESTS))
    for player in (leaver, regular):
        _history(player, [])
        list(demo.play_games(player, DAILIES, 300, Random(0), MODES["daily"]))
    _history(learner, [])
    Mistake.objects.filter(game__player=learner).update(is_slip=None)
    Review.objects.filter(game__player=learner).update(habit_costs=None)
    inside.copies(_played(guests[0], 10), guests * GUESTS_GAMES, days_apart=0)
    cookies = {each.user.username: _cookies(each.user) for each in (leaver, learner, host)}
    cookies["regular"] = {GUEST_COOKIE: "regular"}
    club = _club(host).get_absolute_url()
    return json.dumps({"cookies": cookies, "club": club, "leaver": leaver.pk})


def _club(host):
    club, _ = clubs.make(Identity(host.user_id), "Everyone")
    entrants = Player.objects.bulk_create(Player(guest_key=f"in {n}") for n in range(ENTRANTS))
    [game] = _played(host, 1)
    made = Challenge.objects.bulk_create(
        Challenge(mode="classic", seed=game.seed, club=club, created_at=time.now())
        for _ in range(CHALLENGES)
    )
    entries = inside.copies([game], entrants * CHALLENGES, days_apart=0)
    for number, challenge in enumerate(made):
        own = entries[number * ENTRANTS : (number + 1) * ENTRANTS]
        Game.objects.filter(pk__range=(own[0].pk, own[-1].pk)).update(challenge=challenge)
    return club


def expire_guests():
    gone = Player.objects.filter(guest_key__startswith="gone")
    gone.update(last_seen=time.today() - timedelta(days=400))


def write_export(count):
    """Writes `export.json`: a hundred different games, repeated under ids of their own."""
    player = _player("emigrant")
    _played(player, 100)
    export = json.loads("".join(history_json(player.games.all(), "emigrant", time.now())))
    games = [export["games"][n % 100] | {"original": str(uuid4())} for n in range(count)]
    Path("export.json").write_text(json.dumps(export | {"games": games}))
