"""A mode's figures, read from the columns that each move copies onto its game."""

import json
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple, NotRequired, TypedDict
from uuid import UUID

from django.db.models import Avg, Case, Count, F, Q, Sum, TextField, Value, When
from django.db.models.functions import Cast

from games.core import counting
from games.core.games import best_game
from games.models import Game, GameQuerySet
from games.models.game import has_status, played_as
from games.rules import CARDS, MODES, Card, Mode, Status, seated, tally

WINDOW = 1_000  # games in the pictures
CHARTED = 100  # games that get a point each
_NEWEST = ("-started_at", "-pk")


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
    modes = set(games.values_list("mode", flat=True).distinct())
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
    """What the charts need of the last WINDOW games, newest first."""

    faces: list[list[int]]
    scores: list[int]  # from here on, finished games only
    points: list[dict[str, int]]
    choices: list[Choices]  # of those played unaided, on unknown dice


@lru_cache(maxsize=1024)  # a long history repeats the same few
def _streaks(stored: str) -> tally.Streaks:
    return tally.Streaks(*json.loads(stored))


def figures(games: GameQuerySet, group: Group, now: datetime) -> Figures:
    games = group.within(games)
    finished = has_status(Status.FINISHED, now)
    sums = games.aggregate(
        played=Count("pk", filter=finished),
        abandoned=Count("pk", filter=Q(logged_status=Status.ABANDONED)),
        average=Avg("score", filter=finished),
        yachts=Sum("yachts", default=0),
    )
    latest = list(games.filter(finished).order_by(*_NEWEST).values_list("score", flat=True)[:100])
    # Plain text, which Django hands over without converting each row.
    counted = Case(When(finished, then=Value("finished")), default=Value(""))
    streaks = games.order_by("started_at", "pk").values_list(Cast("streaks", TextField()), counted)
    best = best_game(games, now)
    found: Figures = {
        "played": sums["played"],
        "abandoned": sums["abandoned"],
        "average": sums["average"],
        "average_last_10": fmean(latest[:10]) if latest else None,
        "average_last_100": fmean(latest) if latest else None,
        "best": best.score if best else None,
        "best_game": str(best.uuid) if best else None,
        "yachts": sums["yachts"],
        "best_streak": tally.best_streak(
            group.mode, ((_streaks(stored), bool(carries)) for stored, carries in streaks)
        ),
    }
    if group.mode.has_rivals:
        results = games.filter(finished).aggregate(
            wins=Count("pk", filter=Q(score__gt=F("rival_score"))),
            losses=Count("pk", filter=Q(score__lt=F("rival_score"))),
        )
        found["wins"], found["losses"] = results["wins"], results["losses"]
        found["draws"] = found["played"] - found["wins"] - found["losses"]
    return found


def recent(games: GameQuerySet, group: Group, now: datetime) -> Recent:
    documents = ("faces", "points", "review__category_costs")
    rows = (
        group.within(games)
        .order_by(*_NEWEST)
        .values_list(
            Case(When(has_status(Status.FINISHED, now), then="score"), default=None),
            Case(When(counting.choices_counted(), then="review__luck"), default=None),
            *(f"review__{name}" for name in Choices._fields[1:-1]),
            *(Cast(name, TextField()) for name in documents),
        )
    )
    columns = list(zip(*rows[:WINDOW], strict=True))
    if not columns:
        return Recent([], [], [], [])
    scores, *review = columns[: -len(documents)]
    faces, points, costs = map(_decoded, columns[-len(documents) :])
    return Recent(
        faces,
        [score for score in scores if score is not None],
        [each for each, score in zip(points, scores, strict=True) if score is not None],
        [Choices(*each) for each in zip(*review, costs, strict=True) if each[0] is not None],
    )


def _decoded(column: Iterable[str | None]) -> Any:
    """Reads a column of JSON in one go, which is several times quicker than row by row."""
    return json.loads(f"[{','.join(each or 'null' for each in column)}]")


class Scored(NamedTuple):
    uuid: UUID
    started_at: datetime
    score: int


def latest_scores(games: GameQuerySet, group: Group, now: datetime) -> list[Scored]:
    """The group's last finished games, oldest first."""
    rows = group.within(games).finished(now).order_by(*_NEWEST)
    return [Scored(*row) for row in rows.values_list(*Scored._fields)[:CHARTED]][::-1]
