"""What the benchmarks run inside a site. Large sites are copies of a hundred played games."""

import tracemalloc
from copy import copy
from datetime import date, timedelta
from random import Random
from uuid import uuid4

import time_machine
from django.db import connection, transaction

from games.daily import services as daily_services
from games.history import exports
from games.lib import time
from games.maintenance import demo
from games.models import (
    DailyBoard,
    Evidence,
    Game,
    Mistake,
    Move,
    PeriodTotal,
    Player,
    Review,
    Standing,
    User,
)
from games.rules import CLASSIC, MODES, daily, seated
from games.rules.periods import Period, total_of
from tests import factories

ORIGINALS = 100


def history(username, size):
    player, _ = Player.objects.get_or_create(user=User.objects.get(username=username))
    originals = list(demo.play_games(player, ORIGINALS, 100, Random(0), MODES["classic"]))
    copies(originals, [player] * (size - ORIGINALS), days_apart=1)


def shared_games(username, size):
    """The same three play every game. Returns the addresses of the last and of a middle one."""
    user, mode = User.objects.get(username=username), seated(CLASSIC, 3)
    originals = [factories.finished(user, mode, seed=str(number)) for number in range(50)]
    copies(originals, [user.player] * (size - len(originals)), days_apart=1)
    games = user.player.games.order_by("started_at", "pk")
    return " ".join(games[place].get_absolute_url() for place in (size - 1, size // 2 - 250))


def replays(username, size):
    """Of today's Daily."""
    player, _ = Player.objects.get_or_create(user=User.objects.get(username=username))
    originals = list(demo.play_games(player, ORIGINALS, 0, Random(0), MODES["daily"]))
    originals[0].is_replay = True  # for its copies only
    copies(originals, [player] * (size - ORIGINALS), days_apart=0)
    daily_services.refresh_standing(player.pk, originals[0].date)


def day(text, entrants):
    when = date.fromisoformat(text)
    names = [f"{text}-{number}" for number in range(entrants)]
    users = User.objects.bulk_create(User(username=name, folded_username=name) for name in names)
    players = Player.objects.bulk_create(Player(user=user) for user in users)
    with time_machine.travel(daily.opens_at(when) + timedelta(hours=12)):
        originals = [
            next(demo.play_games(player, 1, 0, Random(player.pk), MODES["daily"]))
            for player in players[:ORIGINALS]
        ]
    Standing.objects.bulk_create(
        Standing(date=when, player=game.player, shown=True, tries=1, **_scores(game))
        for game in copies(originals, players[ORIGINALS:], days_apart=0)
    )
    return DailyBoard.objects.get(date=when).pk


@transaction.atomic
def month(key, size, viewer):
    """Everyone has a standing on every day. A table reads no game, so none is stored."""
    period, random = Period.named(key), Random(0)
    days = [period.first_day + timedelta(days=n) for n in range(period.last_day.day)]
    DailyBoard.objects.bulk_create(DailyBoard(date=day, par=0, perfect=0) for day in days)
    names = [f"{key}-{number}" for number in range(size - 1)]
    users = User.objects.bulk_create(User(username=name, folded_username=name) for name in names)
    players = Player.objects.bulk_create(Player(user=user) for user in users)
    players.append(Player.objects.get_or_create(user=User.objects.get(username=viewer))[0])
    rows, totals = [], []
    for player in players:
        usual = random.randint(100, 220)
        scores = [usual + random.randint(-60, 60) for _ in days]
        rows += [(player.pk, str(day), each, each) for day, each in zip(days, scores, strict=True)]
        total = total_of(period, scores)
        totals.append(PeriodTotal(player=player, period=key, shown=True, total=total))
    PeriodTotal.objects.bulk_create(totals)
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO games_standing (player_id, date, first_score, best_score, shown, tries) "
            "VALUES (%s, %s, %s, %s, true, 1)",
            sorted(rows, key=lambda row: row[1]),  # a day at a time, as a site stores them
        )


def export_peak(username, kind):
    """The most MB held at once while exporting."""
    games = Game.objects.filter(player__user__username=username)
    tracemalloc.start()
    for _ in getattr(exports, f"history_{kind}")(games, username, time.now()):
        pass
    return tracemalloc.get_traced_memory()[1] / 1e6


def _scores(game):
    return dict.fromkeys(
        ("first_score", "best_score"), game.score if game.finished_in_time else None
    )


@transaction.atomic
def copies(originals, owners, days_apart):
    """Gives each owner a copy of the next original. Those must be the games stored last."""
    first, count, made = originals[0].pk, len(originals), []
    for number, owner in enumerate(owners, start=count):
        game = copy(originals[number % count])
        game.pk, game.uuid, game.player = first + number, uuid4(), owner
        earlier = timedelta(days=days_apart * (number // count))
        game.started_at -= earlier
        game.logged_end = game.logged_end and game.logged_end - earlier
        made.append(game)
    Game.objects.bulk_create(made)
    with connection.cursor() as cursor:
        for model in (Move, Review, Mistake, Evidence):
            names = [
                field.column for field in model._meta.fields if field.name not in ("id", "game")
            ]
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} (game_id, {', '.join(names)}) "
                f"SELECT game.id, {', '.join(f'original.{name}' for name in names)} "
                f"FROM games_game game CROSS JOIN {model._meta.db_table} original "
                "WHERE game.id >= %s AND original.game_id = %s + (game.id - %s) %% %s",
                [first + count, first, first, count],
            )
    return made
