"""A mode's figures, read from the columns that each move copies onto its game."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple, NotRequired, TypedDict
from uuid import UUID

from django.db.models import Case, Q, TextField, Value, When
from django.db.models.functions import Cast

from games.core import counting
from games.models import GameQuerySet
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


def _of_mode(mode: Mode) -> Group:
    name = f"{mode.card.name}, {mode.seats} players" if mode.has_rivals else mode.name
    return Group(mode.key, name, mode)


def _parties(card: Card) -> Group:
    mode = seated(card, 3)  # stands for every number of seats
    fewest = 2 if seated(card, 2).is_party else 3  # or two have a mode of their own
    return Group(mode.figures_key, f"{card.name}, {fewest}+ players", mode)


GROUPS = {
    group.key: group
    for group in (
        *(_of_mode(mode) for mode in MODES.values()),
        Group("daily_replays", "Daily replays", MODES["daily"], is_replay=True),
        *(_entries(mode) for mode in MODES.values() if mode.takes_challenges),
        *map(_parties, CARDS.values()),
    )
}


class Totals(NamedTuple):
    """A group's games, added up in the order started."""

    played: int = 0
    abandoned: int = 0
    points: int = 0  # of those played
    yachts: int = 0
    wins: int = 0
    losses: int = 0
    best: int | None = None
    best_game: str | None = None
    best_streak: int = 0
    streak: int = 0  # that runs on into the next game

    @property
    def average(self) -> float | None:
        return self.points / self.played if self.played else None


def add_totals(so_far: Mapping[str, Any], games: GameQuerySet, now: datetime) -> dict[str, Totals]:
    """Adds each game to its group's totals. A group without a game has none."""
    totals = {key: Totals(*each) for key, each in so_far.items()}
    has_finished = has_status(Status.FINISHED, now)
    rows = games.order_by("started_at", "pk").values_list(
        *("mode", "card", "for_challenge", counting.replay_column(), "own_seat"),
        Case(When(has_finished, then=Value(Status.FINISHED.value)), default="logged_status"),
        Case(When(counting.may_be_best(), then=Cast("uuid", TextField()))),
        *("score", "rival_score", "yachts", Cast("streaks", TextField())),
    )
    for *kind, status, candidate, score, rival, yachts, streaks in rows:
        if group := _group_of(*kind):
            was, finished = totals.get(group.key, Totals()), status == Status.FINISHED
            run, streak = tally.run_on(group.mode, was.streak, _streaks(streaks), finished=finished)
            lead = score - rival if finished and rival is not None else 0
            is_best = finished and candidate and (was.best is None or score > was.best)
            totals[group.key] = Totals(
                played=was.played + finished,
                abandoned=was.abandoned + (status == Status.ABANDONED),
                points=was.points + score * finished,
                yachts=was.yachts + yachts,
                wins=was.wins + (lead > 0),
                losses=was.losses + (lead < 0),
                best=score if is_best else was.best,
                best_game=str(UUID(candidate)) if is_best else was.best_game,
                best_streak=max(was.best_streak, run),
                streak=streak,
            )
    return totals


def _group_of(
    mode: str, card: str, for_challenge: bool, is_replay: bool, own_seat: int | None
) -> Group | None:
    """The group that takes such a game, as `Group.within` finds it."""
    if own_seat is None:
        return None
    kind = "challenges" if for_challenge else "replays" if is_replay else card
    return GROUPS.get(f"{mode}_{kind}" if kind else mode)


def groups_played(totals: Mapping[str, Totals]) -> list[tuple[Group, Totals]]:
    return [(group, totals[key]) for key, group in GROUPS.items() if key in totals]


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


class Scored(NamedTuple):
    uuid: UUID
    started_at: datetime
    score: int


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


def figures(totals: Mapping[str, Totals], group: Group, latest: list[Scored]) -> Figures:
    own, scores = totals.get(group.key, Totals()), [game.score for game in latest]
    found: Figures = {
        "played": own.played,
        "abandoned": own.abandoned,
        "average": own.average,
        "average_last_10": fmean(scores[-10:]) if scores else None,
        "average_last_100": fmean(scores[-100:]) if scores else None,
        "best": own.best,
        "best_game": own.best_game,
        "yachts": own.yachts,
        "best_streak": own.best_streak,
    }
    if group.mode.has_rivals:
        found["wins"], found["losses"] = own.wins, own.losses
        found["draws"] = own.played - own.wins - own.losses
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


def latest_scores(games: GameQuerySet, group: Group, now: datetime) -> list[Scored]:
    """The group's last finished games, oldest first."""
    rows = group.within(games).finished(now).order_by(*_NEWEST)
    return [Scored(*row) for row in rows.values_list(*Scored._fields)[:CHARTED]][::-1]
