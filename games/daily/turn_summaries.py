"""What a closed day's first attempts did with each turn, which all opened on the same roll."""

from collections import Counter, defaultdict
from hashlib import sha256
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Sum

from games.core import counting
from games.daily.leaderboards import Leaderboard
from games.lib.write_queue import unless_busy
from games.models import Game, Move
from games.models.move import from_digits
from games.rules import Dice, Kind, daily
from games.rules.dice import dice_after

_A_WEEK = 7 * 24 * 3600


class TurnSummary(NamedTuple):
    keeps: list[tuple[Dice | None, float]]  # commonest first, by share; None is "scored at once"
    categories: list[tuple[str, float]]
    average: float


def turn_summaries(first_attempts: Leaderboard) -> list[TurnSummary]:
    """What the day's ranked first attempts did with each turn.

    It reads every move of the day, so it is cached until the leaderboard changes.
    """
    # Who is on it, since two leaderboards with the same scores can hold different games.
    entrants = sorted(first_attempts.standings.values_list("player_id", "first_score"))
    if not entrants:
        return []
    digest = sha256(repr(entrants).encode()).hexdigest()
    key = f"field:{first_attempts.day}:{digest}"
    turns = None
    with unless_busy():  # reading an expired key deletes it
        turns = cache.get(key)
    if turns is None:
        turns = [*map(tuple, _counted(first_attempts))]
        with unless_busy():
            cache.set(key, turns, _A_WEEK)
    return [TurnSummary(*turn) for turn in turns]


def _counted(leaderboard: Leaderboard) -> list[TurnSummary]:
    entrants = leaderboard.standings.values("player_id")
    games = Game.objects.filter(
        counting.first_attempts(), date=leaderboard.day, player_id__in=entrants
    )
    moves, seed = Move.objects.filter(game__in=games), daily.seed_of(leaderboard.day)

    keeps: dict[int, Counter[Dice | None]] = defaultdict(Counter)
    rerolls = moves.filter(kind=Kind.ROLL, roll=2).values_list("turn", "held")
    for turn, held, count in rerolls.annotate(count=Count("*")):
        opening = dice_after(seed, turn, [])
        keeps[turn][tuple(sorted(opening[die] for die in from_digits(held)))] += count

    categories: dict[int, Counter[str]] = defaultdict(Counter)
    points: Counter[int] = Counter()
    commits = moves.filter(kind=Kind.SCORE).values_list("turn", "category")
    for turn, category, count, total in commits.annotate(count=Count("*"), total=Sum("points")):
        categories[turn][category] = count
        points[turn] += total

    turns = []
    for turn in sorted(categories):
        size = categories[turn].total()
        keeps[turn][None] = size - keeps[turn].total()
        turns.append(
            TurnSummary(
                [(keep, count / size) for keep, count in (+keeps[turn]).most_common(2)],
                [(key, count / size) for key, count in categories[turn].most_common(2)],
                points[turn] / size,
            )
        )
    return turns
