"""A mode's figures, read from the columns that each move copies onto its game."""

import json
from datetime import date, datetime
from functools import lru_cache
from itertools import compress
from statistics import fmean
from typing import Any, NamedTuple, NotRequired, TypedDict
from uuid import UUID

from django.db.models import BooleanField, Case, ExpressionWrapper, Q, TextField, Value, When
from django.db.models.functions import Cast
from django.utils.timezone import get_current_timezone

from games.core import counting
from games.core.games import best_game
from games.models import Game, GameQuerySet
from games.models.game import has_status, played_as
from games.rules import CARDS, MODE_NAMES, MODES, Card, Mode, Status, seated, tally

WINDOW = 1_000  # games in the pictures
CHARTED = 100  # games that get a point each


class Group(NamedTuple):
    """Games whose figures may be mixed: one mode's, with Daily replays and challenges apart."""

    key: str
    name: str
    mode: Mode
    is_replay: bool = False
    only: Q | None = None  # which of the mode's games, if not the usual ones

    @property
    def is_apart(self) -> bool:
        """Whether these are replays or challenge entries, which stay out of a mode's figures."""
        return self.is_replay or self.only is not None

    def within(self, games: GameQuerySet) -> GameQuerySet:
        usual = ~counting.first_attempts() if self.is_replay else counting.in_mode_figures()
        return games.filter(self.only or usual, played_as(self.mode))


def _entries(mode: Mode) -> Group:
    key, name = f"{mode.key}_challenges", f"{mode.name} challenges"
    return Group(key, name, mode, only=Q(for_challenge=True))


def _parties(card: Card) -> Group:
    mode = seated(card, 3)  # stands for every number of seats
    return Group(mode.figures_key, f"{card.name} party", mode)


GROUPS = {
    group.key: group
    for group in (
        *(Group(mode.key, mode.name, mode) for mode in MODES.values()),
        Group("daily_replays", "Daily replays", MODES["daily"], is_replay=True),
        *(_entries(mode) for mode in MODES.values() if mode.takes_challenges),
        *map(_parties, CARDS.values()),
    )
}


def groups_played(games: GameQuerySet, now: datetime) -> list[tuple[Group, Game | None]]:
    """Each group in which the player has a game, with its best one."""
    modes = [key for key in MODE_NAMES if games.filter(mode=key).exists()]
    groups = [group for group in GROUPS.values() if group.mode.key in modes]
    found = [(group, best_game(group.within(games), now)) for group in groups]
    return [(group, best) for group, best in found if best or group.within(games).exists()]


class Figures(TypedDict):
    played: int
    abandoned: int
    average: float | None
    average_last_10: float | None
    average_last_100: float | None
    best: int | None
    best_game: str | None
    yachts: int
    best_streak: int
    # Only where there are rivals. A win beats them all, and a draw shares the first place.
    wins: NotRequired[int]
    losses: NotRequired[int]
    draws: NotRequired[int]


class Choices(NamedTuple):
    luck: float
    cost: float
    choices: int
    best_choices: int
    hold_cost: float
    category_costs: dict[str, float]


class Recent(NamedTuple):
    """What the charts need of the last WINDOW games, oldest first."""

    days: list[date]
    faces: list[list[int]]
    scores: list[int]  # from here on, finished games only
    points: list[dict[str, int]]
    choices: list[Choices]  # of those played unaided, on unknown dice


def _is(condition: Q) -> ExpressionWrapper[Any]:
    return ExpressionWrapper(condition, BooleanField())


def _mean(scores: list[int]) -> float | None:
    return fmean(scores) if scores else None


@lru_cache(maxsize=1024)  # a long history repeats the same few
def _streaks(stored: str) -> tally.Streaks:
    return tally.Streaks(*json.loads(stored))


def figures(games: GameQuerySet, group: Group, now: datetime) -> Figures:
    games = group.within(games)
    ended = Status.FINISHED.value
    # Plain text and numbers, which Django hands over without converting each row.
    status = Case(
        When(has_status(ended, now), then=Value(ended)),
        default="logged_status",
    )
    rows = games.order_by("started_at", "pk").values_list(
        status, "score", "rival_score", "yachts", Cast("streaks", TextField())
    )
    statuses, all_scores, rivals, yachts, streaks = list(zip(*rows, strict=True)) or [()] * 5
    finished = [each == ended for each in statuses]
    scores = list(compress(all_scores, finished))
    best = best_game(games, now)
    found: Figures = {
        "played": len(scores),
        "abandoned": statuses.count(Status.ABANDONED.value),
        "average": _mean(scores),
        "average_last_10": _mean(scores[-10:]),
        "average_last_100": _mean(scores[-100:]),
        "best": best.score if best else None,
        "best_game": str(best.uuid) if best else None,
        "yachts": sum(yachts),
        "best_streak": tally.best_streak(
            group.mode, zip(map(_streaks, streaks), finished, strict=True)
        ),
    }
    if group.mode.has_rivals:
        results = list(zip(scores, compress(rivals, finished), strict=True))
        found["wins"] = sum(score > rival for score, rival in results)
        found["losses"] = sum(score < rival for score, rival in results)
        found["draws"] = sum(score == rival for score, rival in results)
    return found


def recent(games: GameQuerySet, group: Group, now: datetime) -> Recent:
    rows = (
        group.within(games)
        .order_by("-started_at", "-pk")
        .values_list(
            _is(has_status(Status.FINISHED, now)),
            "started_at",
            "faces",
            "score",
            "points",
            _is(counting.choices_counted()),
            *(f"review__{name}" for name in Choices._fields),
        )
    )
    found, zone = Recent([], [], [], [], []), get_current_timezone()
    for finished, started_at, faces, score, points, counted, *review in list(rows[:WINDOW])[::-1]:
        found.days.append(started_at.astimezone(zone).date())
        found.faces.append(faces)
        if finished:
            found.scores.append(score)
            found.points.append(points)
        if review[0] is not None and counted:
            found.choices.append(Choices(*review))
    return found


class Scored(NamedTuple):
    uuid: UUID
    started_at: datetime
    score: int


def latest_scores(games: GameQuerySet, group: Group, now: datetime) -> list[Scored]:
    """The group's last finished games, oldest first."""
    rows = group.within(games).finished(now).order_by("-started_at", "-pk")
    return [Scored(*row) for row in rows.values_list(*Scored._fields)[:CHARTED]][::-1]
