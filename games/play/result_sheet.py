"""The result sheet: the score, how it compares, and what to do next."""

from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.challenges.pages import ChallengeResult, challenge_result
from games.core import counting, disclosure
from games.core.counting import why_no_challenge
from games.core.games import targets_of
from games.core.membership import is_in_a_club
from games.daily.queries import removal_of
from games.history.queries import share_of
from games.lib import time
from games.lib.formatting import in_a_list
from games.models import Game
from games.play.board import BoardState
from games.play.result_parts import (
    Comparison,
    Honours,
    comparison,
    daily_result,
    honours,
    luck_and_choices,
    whose_seats,
)
from games.review.side_by_side import gap_to_best_play
from games.review.verdicts import Verdict, verdict_on
from games.rules import MODES, Card, Status, Turn, daily
from games.rules.translation import translated
from games.solver.review import review_seat
from games.stats.sums import Sums
from games.web import story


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
    others = [Step("daily-board", _("See the leaderboard"), addresses.day(day))]
    if counting.is_first_attempt(game) and not review:  # else the review has it
        others.append(Step("compare", _("You vs best play"), addresses.day(day, "compare/")))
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


class Headline(NamedTuple):
    """The result sheet's first sentence, in the parts that are set in different sizes."""

    words: str
    score: int | None = None  # None where the seats show theirs
    verdict: str = ""


class Seat(NamedTuple):
    name: str
    score: int
    has_won: bool
    rank: int | None  # None unless the game was finished
    is_tied: bool
    review: str  # the address of this seat's
    verdict: str  # only where there are two seats, and so room for it


def result_sheet(
    board: BoardState, absolute: Callable[[str], str], *, just_ended: bool
) -> dict[str, Any]:
    game = board.game
    assert game is not None
    sums = Sums.up_to(game, board.now)
    # A token stands for one game, so nothing is known of the player's others.
    compared = Comparison() if board.token else comparison(game, sums)
    is_new_best = just_ended and compared.beat_best
    share = None if just_ended else share_of(game)
    has_review = not (disclosure.why_no_review(game) or board.damage)
    seats = _seats(board, has_review)
    challenge = challenge_result(game, board.who)
    points = luck_and_choices(game)
    verdict = verdict_on(board.state.mode.card, game.score, game.review.cost) if points else None
    can_challenge = not (why_no_challenge(game) or game.challenge_id or board.token or board.damage)
    removal, of_day = removal_of(game), None
    if game.date and board.status is Status.FINISHED:
        of_day = daily_result(board, game, game.date, absolute, removed=removal is not None)
    return {
        "headline": _headline(board, game, seats, verdict),
        "seats": seats,  # highest first, and empty for a solo game
        "owner": _owner(board, game),  # whose the comparison and the luck are, among several seats
        "whose": whose_seats(game, absolute, board.now) if seats else [],
        "comparison": compared,
        "review": points,
        "verdict": verdict,
        "best_turn": _best_turn(board, game),
        "is_todays": _is_todays(board, game),  # so that it needs no date
        "just_ended": just_ended,
        "is_new_best": is_new_best,
        "honours": Honours() if board.token else honours(game, sums, just_ended=just_ended),
        # Over a sheet that names someone else as the winner, it would seem to be theirs.
        "cheer": _("New best!") if is_new_best and board.state.leader == game.own_seat else "",
        "steps": next_steps(board, game, has_review, challenge),
        "seed": disclosure.shown_seed(game, board.now),
        "seed_hidden": disclosure.why_seed_hidden(game, board.now),
        "lines": list(story.lines(board.state, board.shown_names)),
        "is_guest": not board.who.user_id,
        "removal": removal,
        "challenge": challenge,
        "shared_at": absolute(share.get_absolute_url()) if share else "",
        "link_hides_dice": bool(share and disclosure.why_dice_hidden(game, None, board.now)),
        "can_challenge": can_challenge,
        "has_clubs": can_challenge and is_in_a_club(board.who),
        "daily": of_day,
        "share": of_day.share if of_day else "",
    }


def _seats(board: BoardState, has_review: bool) -> list[Seat]:
    if not board.names or board.damage:  # what is left of a damaged log could crown the loser
        return []
    state, is_finished = board.state, board.status is Status.FINISHED
    seats = [
        Seat(
            board.shown_names[seat],
            total,
            has_won=is_finished and seat == state.leader,
            rank=state.ranks[seat] if is_finished else None,
            is_tied=state.totals.count(total) > 1,
            review=board.addresses.review_of(seat) if has_review else "",
            verdict=verdict_on(state.mode.card, total, review_seat(state, seat).cost).words
            if has_review and state.mode.seats == 2
            else "",
        )
        for seat, total in enumerate(state.totals)
    ]
    return sorted(seats, key=lambda seat: -seat.score)


def _owner(board: BoardState, game: Game) -> str:
    return board.shown_names[game.own_seat] if board.names and game.own_seat is not None else ""


def _best_turn(board: BoardState, game: Game) -> Turn | None:
    scoring = [turn for turn in board.state.turns_of(game.own_seat) if turn.points]
    is_finished = board.status is Status.FINISHED
    return max(scoring, key=lambda turn: turn.points) if scoring and is_finished else None


def _is_todays(board: BoardState, game: Game) -> bool:
    if game.date:
        return game.date == daily.day_of(board.now)
    return time.local_day(game.started_at) == time.local_day(board.now)


def _headline(
    board: BoardState, game: Game, seats: list[Seat], verdict: Verdict | None
) -> Headline:
    state, abandoned = board.state, board.status is Status.ABANDONED
    if not seats and abandoned:
        # Translators: above the score of a game that was given up.
        return Headline(_("Quit at"), game.score)
    if not seats:
        return Headline(_over_the_score(board, game), game.score, _under_the_score(game, verdict))
    if abandoned and len(seats) > 2:
        return Headline(_("Quit in round %(round)d") % {"round": state.round})
    if abandoned:
        totals = dict(zip(("first", "second"), state.totals, strict=True))
        return Headline(_("Quit at %(first)d to %(second)d") % totals)
    return Headline(_who_won(seats))


def _over_the_score(board: BoardState, game: Game) -> str:
    if owner := _owner(board, game):
        # Translators: above the score, which is set large on a line of its own.
        return _("%(name)s scored") % {"name": owner}
    # Translators: above the score, which is set large on a line of its own.
    return _("Time! You scored") if board.state.mode.timed else _("You scored")


def _under_the_score(game: Game, verdict: Verdict | None) -> str:
    """The verdict. A Daily on known dice has none, and one that is perfect says that instead."""
    targets = targets_of(game.date) if game.date else None
    if targets and (verdict is None or game.score == targets.perfect):
        return gap_to_best_play(game.score, targets)
    return verdict.words if verdict else ""


def _who_won(seats: list[Seat]) -> str:
    winners = [seat.name for seat in seats if seat.rank == 1]
    won = {"names": in_a_list(winners), "score": seats[0].score, "second": seats[1].score}
    if len(winners) == len(seats):
        return _("A draw at %(score)d each") % won
    if len(winners) > 1:
        return _("%(names)s share first place with %(score)d") % won
    if len(seats) > 2:
        return _("%(names)s wins with %(score)d") % won
    return _("%(names)s wins, %(score)d to %(second)d") % won
