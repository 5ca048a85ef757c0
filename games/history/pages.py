"""History's small scorecards, an import's report, and a game as its read-only link shows it."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from games.core import counting, disclosure, ranking
from games.core.addresses import Addresses
from games.core.games import is_player, name_of, own_attempt_at
from games.core.log import log_of, salvaged
from games.history.imports import Outcome
from games.history.queries import bests
from games.lib import time
from games.lib.formatting import thousands
from games.models import Game, Identity, Import, Share
from games.review.pages import seat_page
from games.review.verdicts import verdict_on
from games.rules.cards import YACHT
from games.rules.modes import as_shown
from games.rules.translation import translated
from games.solver.review import review_seat
from games.solver.trophies import Trophy
from games.stats.sums import Sums
from games.web import story

_TAGS = {
    ranking.Unranked.LATE: gettext_noop("Unranked"),
    ranking.Unranked.REMOVED: gettext_noop("Taken off the leaderboard"),
}


class Box(NamedTuple):
    name: str  # of its category
    points: int | None
    kind: str  # open, zero, scored or yacht


class SmallScorecard(NamedTuple):
    game: Game
    status: str
    unranked: str
    address: str
    verdict: str
    boxes: list[Box]
    is_best: bool
    trophies: list[Trophy]


def small_scorecard(
    game: Game, is_removed: bool, sums: Sums, addresses: Addresses
) -> SmallScorecard:
    reason = ranking.why_unranked(game, removed=is_removed)
    return SmallScorecard(
        game,
        game.status(sums.now).value,
        translated(_TAGS.get(reason, "")) if reason else "",
        game.get_absolute_url() + addresses.kept,
        _verdict(game),
        _boxes(game),
        game.uuid in bests(sums),
        sums.shelf.won_in(game),
    )


def by_day(cards: Sequence[SmallScorecard]) -> list[tuple[date, list[SmallScorecard]]]:
    """Groups neighbouring games by the day that they began."""
    days = groupby(cards, key=lambda card: time.local_day(card.game.started_at))
    return [(day, list(each)) for day, each in days]


def filters_in_force(
    said: Sequence[tuple[str, list[str]]], addresses: Addresses
) -> list[tuple[str, str]]:
    """Each filter in words, with History's address without it."""
    return [
        (words, addresses.page("history", **{k: v for k, v in addresses.filters if k not in own}))
        for words, own in said
    ]


def _verdict(game: Game) -> str:
    if not hasattr(game, "review") or counting.dice_were_known(game):
        return ""
    return verdict_on(game.mode_rules.card, game.score, game.review.cost).words


def _boxes(game: Game) -> list[Box]:
    boxes = []
    for category in game.mode_rules.categories:
        points = game.points.get(category.key)
        scored = "yacht" if category is YACHT else "scored"
        kind = "open" if points is None else scored if points else "zero"
        boxes.append(Box(translated(category.name), points, kind))
    return boxes


def shared_page(
    share: Share, who: Identity, now: datetime, absolute: Callable[[str], str], seat: int
) -> dict[str, Any]:
    game = share.game
    (state, damage), mode = salvaged(game, log_of(game)), game.mode_rules
    owner, is_owner = name_of(game.player, game.entrant_name), is_player(game.player, who)
    hidden = None if is_owner else disclosure.why_dice_hidden(game, own_attempt_at(who, game), now)
    names = as_shown(game.names) or [owner]
    scores = ", ".join(f"{name} {total}" for name, total in zip(names, state.totals, strict=True))
    cards = [state.filled(seat) for seat in range(mode.seats)]
    rows = () if hidden or mode.banks else mode.categories
    reviewed = () if hidden or damage or disclosure.why_no_review(game) else [seat]
    scored = _("%(name)s scored %(score)d") % {"name": owner, "score": game.score}
    headline, link = scores if game.names else scored, absolute(share.get_absolute_url())
    return {
        "game": game,
        "headline": headline,
        "summary": _("A game of Yacht Dice, the five-dice scorecard game."),
        "is_owner": is_owner,
        "link": link,
        "message": f"{headline} · Yacht Dice\n{link}",  # that sends the link
        "dice_hidden": hidden,
        "hidden_from_others": disclosure.why_dice_hidden(game, None, now) is not None,
        "dice_were_known": counting.dice_were_known(game),
        "names": names,
        "totals": state.totals,
        "seat_index": seat,
        "card": [(row.name, [card.get(row) for card in cards]) for row in rows],
        "lines": [] if hidden else list(story.lines(state, as_shown(game.names))),
        "seats": [
            seat_page(review_seat(state, n), names[n] if game.names else "") for n in reviewed
        ],
    }


def import_report(latest: Import | None) -> dict[str, Any]:
    """How many of a file's games were added, were there already, and were left out and why."""
    counts = Counter(latest.outcomes if latest else {})
    added, held = counts.pop(Outcome.ADDED, 0), counts.pop(Outcome.HELD, 0)
    reasons = [_why_left_out(why, counts[why]) for why in Outcome if counts[why]]
    return {
        "latest": latest,
        "added": added,
        "held": held,
        "left_out": counts.total(),
        "reasons": reasons,
    }


def _why_left_out(why: Outcome, count: int) -> str:
    sentences = {
        Outcome.OPEN: ngettext(
            "%(games)s game was still being played. Finish it there, then export again.",
            "%(games)s games were still being played. Finish them there, then export again.",
            count,
        ),
        Outcome.SEALED: ngettext(
            "%(games)s game was in a challenge that hadn’t closed. Export again once it has.",
            "%(games)s games were in challenges that hadn’t closed. Export again once they have.",
            count,
        ),
        Outcome.MISDATED: ngettext(
            "%(games)s game has a date in the future, or too long ago.",
            "%(games)s games have dates in the future, or too long ago.",
            count,
        ),
        Outcome.FAULTY: ngettext(
            "%(games)s game is damaged, or doesn’t match its dice and the rules.",
            "%(games)s games are damaged, or don’t match their dice and the rules.",
            count,
        ),
    }
    return sentences[why] % {"games": thousands(count)}
