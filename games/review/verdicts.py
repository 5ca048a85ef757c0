"""Sums a game up from its skill and its luck: in a few words, and in whole points."""

from math import floor
from typing import NamedTuple, TypedDict

from django.utils.translation import gettext, gettext_lazy, ngettext

from games.rules import Card
from games.solver.averages import luck_band, luck_share
from games.solver.skill import shown, skill_of

# By the least skill that earns them, and then from the worst dice to the best.
_WORDS = {
    96: (
        gettext_lazy("Superb play, awful dice"),
        gettext_lazy("Superb play, poor dice"),
        gettext_lazy("Superb play, average dice"),
        gettext_lazy("Superb play, lucky dice"),
        gettext_lazy("Superb play, very lucky dice"),
    ),
    80: (
        gettext_lazy("Good play, awful dice"),
        gettext_lazy("Good play, poor dice"),
        gettext_lazy("Good play, average dice"),
        gettext_lazy("Good play, lucky dice"),
        gettext_lazy("Good play, very lucky dice"),
    ),
    60: (
        gettext_lazy("Solid play, awful dice"),
        gettext_lazy("Solid play, poor dice"),
        gettext_lazy("Solid play, average dice"),
        gettext_lazy("Solid play, lucky dice"),
        gettext_lazy("Solid play, very lucky dice"),
    ),
    0: (
        gettext_lazy("Still learning, awful dice"),
        gettext_lazy("Still learning, poor dice"),
        gettext_lazy("Still learning, average dice"),
        gettext_lazy("Still learning, lucky dice"),
        gettext_lazy("Still learning, very lucky dice"),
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
    if games <= 5:
        return gettext("About average luck.")
    if share >= 0.5:
        return ngettext(
            "Luckier than %(games)d in 10 games.", "Luckier than %(games)d in 10 games.", games
        ) % {"games": games}
    return ngettext(
        "Unluckier than %(games)d in 10 games.", "Unluckier than %(games)d in 10 games.", games
    ) % {"games": games}


class WholePoints(TypedDict):
    average: int
    cost: int
    luck: int


def in_whole_points(score: int, luck: float, cost: float) -> WholePoints:
    """Rounds the three figures. Luck gets the remainder, so that they still add up."""
    average = round(score - luck + cost)
    return {"average": average, "cost": round(cost), "luck": score - average + round(cost)}
