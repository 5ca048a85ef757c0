"""Sums a game up from its skill and its luck: in a few words, and in whole points."""

from math import floor
from typing import NamedTuple, TypedDict

from django.utils.translation import gettext_lazy, ngettext

from games.rules import Card
from games.solver.averages import luck_band, luck_share
from games.solver.skill import shown, skill_of

# By the least skill that earns them, and then from the worst dice to the best.
_WORDS = {
    96: (
        gettext_lazy("Superb play, on awful dice"),
        gettext_lazy("Superb play, on poor dice"),
        gettext_lazy("Superb play, on average dice"),
        gettext_lazy("Superb play, on lucky dice"),
        gettext_lazy("Superb play, on very lucky dice"),
    ),
    80: (
        gettext_lazy("Well played, on awful dice"),
        gettext_lazy("Well played, on poor dice"),
        gettext_lazy("Well played, on average dice"),
        gettext_lazy("Well played, on lucky dice"),
        gettext_lazy("Well played, on very lucky dice"),
    ),
    60: (
        gettext_lazy("Solid play, on awful dice"),
        gettext_lazy("Solid play, on poor dice"),
        gettext_lazy("Solid play, on average dice"),
        gettext_lazy("Solid play, on lucky dice"),
        gettext_lazy("Solid play, on very lucky dice"),
    ),
    0: (
        gettext_lazy("Room to grow, on awful dice"),
        gettext_lazy("Room to grow, on poor dice"),
        gettext_lazy("Room to grow, on average dice"),
        gettext_lazy("Room to grow, on lucky dice"),
        gettext_lazy("Room to grow, on very lucky dice"),
    ),
}


class Verdict(NamedTuple):
    words: str
    skill: int | None  # as shown
    clovers: list[bool]  # five, with more of them lit for better dice
    luck: str  # the same, as a sentence


def verdict_on(card: Card, score: int, cost: float) -> Verdict:
    skill, share = round(skill_of(cost)), luck_share(card, score, cost)
    band, by_luck = luck_band(share), next(each for at, each in _WORDS.items() if skill >= at)
    clovers = [place <= band for place in range(len(by_luck))]
    return Verdict(str(by_luck[band]), shown(skill), clovers, _luck_in_words(share))


def _luck_in_words(share: float) -> str:
    """Says how the dice compare with other games'. It rounds down, so it never overstates."""
    games = min(9, floor(10 * max(share, 1 - share)))
    if share >= 0.5:
        return ngettext(
            "Luckier than %(games)d game in 10.", "Luckier than %(games)d games in 10.", games
        ) % {"games": games}
    return ngettext(
        "Unluckier than %(games)d game in 10.", "Unluckier than %(games)d games in 10.", games
    ) % {"games": games}


class WholePoints(TypedDict):
    average: int
    cost: int
    luck: int


def in_whole_points(score: int, luck: float, cost: float) -> WholePoints:
    """Rounds the three figures. Luck gets the remainder, so that they still add up."""
    average = round(score - luck + cost)
    return {"average": average, "cost": round(cost), "luck": score - average + round(cost)}
