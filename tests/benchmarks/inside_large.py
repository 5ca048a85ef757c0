"""Builds, inside a site, everything at ten times its usual size."""

import json
from datetime import timedelta
from random import Random

import time_machine
from django.contrib.auth.models import Group
from django.db import connection, transaction
from django.db.models import F
from django.test import Client

from games.challenges import services as challenges
from games.clubs import services as clubs
from games.coach import services as coach_services
from games.coach.queries import first_puzzle
from games.history import services as history_services
from games.lib import time
from games.maintenance import demo
from games.models import (
    Challenge,
    Clearance,
    Evidence,
    Game,
    Identity,
    Membership,
    PeriodTotal,
    Player,
    Removal,
    Standing,
)
from games.rules import CLASSIC, MODES, daily, seated
from games.rules.periods import periods_of, total_of
from tests import factories
from tests.benchmarks import inside, routes
from tests.strategies import at_random

GAMES, ENTRIES, ENTRANTS, MEMBERS = 10_000, 5_000, 10_000, 500
REPLAYS = 5_000
CLUB_DAYS = 215  # this month, and the six whose winners its table names
NEWCOMERS, NEWCOMERS_GAMES = 150, 50


@transaction.atomic
def build():
    """Returns JSON: a visit for each route, and the cookies of each reader."""
    day = time.today() - 3 * daily.DAY  # closed, so that its page also sums up the field
    hoarder, entrant, replayer = map(_player, ("hoarder", "entrant", "replayer"))
    admin = factories.UserFactory(username="admin", is_staff=True, is_superuser=True)
    board = inside.day(str(day), ENTRANTS)
    crowd = list(Player.objects.filter(standings__date=day).select_related("user").order_by("pk"))
    members, newcomers = crowd[: MEMBERS - 1], crowd[-NEWCOMERS:]
    Evidence.objects.update(is_quick=False)
    Evidence.objects.alias(rest=F("pk") % 100).filter(rest=0).update(strength=10)

    with time_machine.travel(daily.opens_at(day) + timedelta(hours=12)):
        factories.finished(hoarder.user, "daily")
    solo = _history(hoarder, newcomers)
    _entries(entrant, maker=crowd[0])
    family = _player("family")
    inside.shared_games("family", GAMES)
    shared = family.games.latest("started_at", "pk")
    inside.replays("replayer", REPLAYS)
    club, challenge = _club(hoarder, members, day), _challenge(hoarder, members)
    party = factories.finished(hoarder.user, seated(CLASSIC, 6), at_random(Random(0)))
    puzzle, decided = first_puzzle(Identity(hoarder.user_id)), _decided_by(admin)
    ids = {
        "day": day,
        "month": periods_of(day)[1].key,
        "board": board,
        "solo": solo.uuid,
        "party": party.uuid,
        "shared": shared.uuid,
        "party_pk": party.pk,
        "share": history_services.share(party).token,
        "mistake": puzzle.mistake.pk,
        "answer": f"?step={puzzle.state.step}&category={puzzle.decision.committed_to.key}",
        "set": coach_services.start_set(Identity(hoarder.user_id), CLASSIC).uuid,
        "club": club.uuid,
        "club_pk": club.pk,
        "invite": club.invite,
        "member": members[0].user.username,
        "challenge": challenge.uuid,
        "challenge_pk": challenge.pk,
        "entry": challenge.entries.latest("pk").uuid,
        "player": hoarder.pk,
        "user": hoarder.user_id,
        "group": Group.objects.get().pk,
        "removal": Removal.objects.create(player=crowd[MEMBERS], reason="Rude", **decided).pk,
        "clearance": Clearance.objects.create(player=crowd[MEMBERS], **decided).pk,
    }
    readers = [hoarder.user, entrant.user, replayer.user, family.user, admin]
    return json.dumps(
        {
            "visits": list(routes.visits(routes.url_table(), routes.subjects(ids))),
            "cookies": {"stranger": {}} | {each.username: _cookies(each) for each in readers},
            "newcomers": [_cookies(each.user) for each in newcomers],
        }
    )


def _player(name):
    return Player.objects.create(user=factories.UserFactory(username=name))


def _cookies(user):
    client = Client()
    client.force_login(user)
    return {name: cookie.value for name, cookie in client.cookies.items()}


def _decided_by(admin):
    return {"made_by": admin.username, "made_at": time.now()}


def _played(player, count):
    return list(demo.play_games(player, count, 0, Random(0), MODES["classic"]))


def _history(player, newcomers):
    """One game in five passes over a Yacht. Returns one of the others."""
    originals = _played(player, 40)
    who = Identity(player.user_id, player.guest_key or "")
    originals += [factories.finished(who, seed=factories.YACHT_SEED) for _ in range(10)]
    owners = [each for each in newcomers for _ in range(NEWCOMERS_GAMES)]
    inside.copies(originals, [player] * (GAMES - len(originals)) + owners, days_apart=1)
    return originals[0]


def _entries(player, maker):
    """Enters the player in a challenge every hour, going back from now."""
    originals = _played(player, 10)
    games = originals + inside.copies(originals, [player] * (ENTRIES - 10), days_apart=0)
    made = Challenge.objects.bulk_create(
        Challenge(mode="classic", seed=game.seed, maker=maker, created_at=time.now() - age)
        for game, age in zip(
            games, (timedelta(hours=n) for n in range(ENTRIES, 0, -1)), strict=True
        )
    )
    Game.objects.filter(player=player).update(
        challenge=F("pk") + (made[0].pk - games[0].pk), for_challenge=True, sealed_until=time.now()
    )


def _challenge(maker, entrants):
    [game] = _played(maker, 1)
    challenge = challenges.from_game(Identity(maker.user_id), game)
    game.refresh_from_db()
    game.for_challenge = True  # for its copies only
    inside.copies([game], entrants, days_apart=0)
    return challenge


def _club(host, members, played_on):
    """Every member has a result on every day, though only `played_on` has its games."""
    club, _ = clubs.make(Identity(host.user_id), "Everyone")
    now, random, players = time.now(), Random(0), [host, *members]
    Membership.objects.bulk_create(
        Membership(club=club, player=each, joined_at=now) for each in members
    )
    club.memberships.update(joined_at=now - CLUB_DAYS * daily.DAY)
    days = [time.today() - age * daily.DAY for age in reversed(range(CLUB_DAYS))]
    rows = [
        (each.pk, str(day), *[random.randint(60, 280)] * 2)
        for day in days
        for each in players
        if day != played_on
    ]
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO games_standing (player_id, date, first_score, best_score, shown, tries) "
            "VALUES (%s, %s, %s, %s, true, 1)",
            rows,
        )
    _add_up({day: periods_of(day) for day in days})
    return club


def _add_up(periods):
    scores = {}
    ranked = Standing.objects.exclude(first_score=None)
    for player, day, score in ranked.values_list("player", "date", "first_score"):
        for period in periods[day]:
            scores.setdefault((player, period), []).append(score)
    PeriodTotal.objects.all().delete()
    PeriodTotal.objects.bulk_create(
        PeriodTotal(player_id=player, period=period.key, shown=True, total=total_of(period, each))
        for (player, period), each in scores.items()
    )
