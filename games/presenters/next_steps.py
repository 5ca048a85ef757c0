"""Where a result sheet leads."""

from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.challenges.pages import ChallengeResult
from games.core import counting
from games.models import Game
from games.presenters.board_state import BoardState
from games.rules import MODES, Card, daily
from games.rules.translation import translated


class Step(NamedTuple):
    id: str
    label: str
    url: str


def next_steps(
    board: BoardState, game: Game, has_review: bool, challenge: ChallengeResult | None
) -> list[Step]:
    """The buttons of a result, the main one first. The first two are on the sheet itself."""
    addresses, mode = board.addresses, board.state.mode
    review = [Step("review", _("Review"), addresses.review)] if has_review else []
    if game.date:
        return _after_a_daily(board, game, game.date, review)
    label = _("Rematch") if mode.is_party else _("Play again")
    again = Step("play-again", label, addresses.again(mode, game.uuid))
    see = [Step("to-challenge", _("See the challenge"), challenge.url)] if challenge else []
    if game.for_challenge:  # "again" would promise the same dice
        return [*see, *review, again._replace(label=_play(mode.card))]
    return [again, *review, *see]


def _after_a_daily(board: BoardState, game: Game, day: date, review: list[Step]) -> list[Step]:
    addresses, mode = board.addresses, board.state.mode
    fresh = Step("fresh-game", _play(mode.card), addresses.play(MODES[mode.card.key]))
    others = [Step("daily-board", _("See the board"), addresses.day(day))]
    if counting.is_first_attempt(game) and not review:  # else the review has it
        others.append(Step("compare", _("You and best play"), addresses.day(day, "compare/")))
    replay = Step(
        "replay",
        pgettext("a button: play these dice again", "Replay"),
        addresses.play(mode, day, replay=True),
    )
    if day == daily.day_of(board.now):
        return [fresh, *review, *others, replay._replace(id="play-again")]
    todays = Step("play-again", _("Today’s Daily"), addresses.play(mode))
    return [todays, *review, fresh, *others, replay]


def _play(card: Card) -> str:
    return _("Play %(mode)s") % {"mode": translated(card.name)}
