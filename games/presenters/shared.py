"""A game as its read-only link shows it. It never has the seed, nor the game's own address."""

from collections.abc import Callable
from datetime import datetime
from typing import TypedDict

from django.utils.translation import gettext as _

from games.core import counting, disclosure
from games.core.games import is_player, name_of, own_attempt_at
from games.core.log import log_of, salvaged
from games.models import Game, Identity, Share
from games.review.pages import SeatPage, seat_page
from games.rules.modes import as_shown
from games.solver.review import review_seat
from games.web import story


class SharedPage(TypedDict):
    game: Game
    headline: str
    summary: str
    is_owner: bool
    link: str
    message: str  # that sends the link
    dice_hidden: disclosure.DiceHidden | None
    hidden_from_others: bool
    dice_were_known: bool
    names: list[str]
    totals: list[int]
    seat_index: int
    # These are empty while the dice are hidden.
    card: list[tuple[str, list[int | None]]]
    lines: list[story.Line]
    seats: list[SeatPage]  # only the one asked for


def shared_page(
    share: Share, who: Identity, now: datetime, absolute: Callable[[str], str], seat: int = 0
) -> SharedPage:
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
        "message": f"{headline} · Yacht Dice\n{link}",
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
