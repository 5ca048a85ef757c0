"""The result sheet: the score, how it compares, and what to do next."""

from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from django.urls import reverse

from games.models import Game, Removal
from games.policies import disclosure
from games.presenters import story
from games.presenters.comparison import Comparison, comparison, luck_and_choices
from games.presenters.records import attempt_name
from games.presenters.review import WholePoints
from games.queries.daily import marks_of, removal_of
from games.rules import Status, daily
from games.solver.marks import Marks

if TYPE_CHECKING:
    from games.presenters.board import Board


class Headline(NamedTuple):
    """One sentence, in the parts that are set in different sizes."""

    words: str
    score: int | None = None  # None where the seats show theirs
    verdict: str = ""


class Seat(NamedTuple):
    name: str
    score: int
    has_won: bool


class Step(NamedTuple):
    id: str
    label: str
    url: str


class Ending(TypedDict):
    headline: Headline
    seats: list[Seat]  # highest first, and empty for a solo game
    owner: str  # whose the comparison and the luck are, where there are several seats
    comparison: Comparison
    review: WholePoints | None
    just_ended: bool
    is_new_best: bool  # only while it is news
    cheer: str
    steps: list[Step]  # the first is the obvious one
    seed: str | None
    lines: list[story.Line]
    is_guest: bool
    removal: Removal | None
    attempt: NotRequired[str]
    share: NotRequired[str]


def ending(board: "Board", absolute: Callable[[str], str], *, just_ended: bool = False) -> Ending:
    game = board.game
    assert game is not None
    # A token stands for one game, so nothing is known of the player's others.
    compared = Comparison() if board.token else comparison(game, board.now)
    is_new_best = just_ended and compared.beat_best
    seats = _seats(board)
    found = Ending(
        headline=_headline(board, game, seats),
        seats=seats,
        owner=board.names[0] if board.names else "",
        comparison=compared,
        review=luck_and_choices(game),
        just_ended=just_ended,
        is_new_best=is_new_best,
        # Over a sheet that names someone else as the winner, it would seem to be theirs.
        cheer="New best!" if is_new_best and board.state.leader == 0 else "",
        steps=_steps(board, game),
        seed=disclosure.shown_seed(game, board.now),
        lines=list(story.lines(board.state, board.names)),
        is_guest=not board.who.user_id,
        removal=removal_of(game),
    )
    if game.date:
        _add_daily(found, board, game, game.date, absolute)
    return found


def _add_daily(
    found: Ending, board: "Board", game: Game, day: date, absolute: Callable[[str], str]
) -> None:
    found["attempt"] = attempt = attempt_name(game.is_in_time(board.now), game.is_replay)
    if board.status is Status.FINISHED:
        marks, link = marks_of(day), absolute(reverse("daily_board", args=[day]))
        title = f"Yacht Dice Daily {day}, {attempt.lower()}"
        found["headline"] = found["headline"]._replace(verdict=_verdict(game.score, marks))
        found["share"] = f"{title}\n{against_marks(game.score, marks)}\n{link}"


def against_marks(score: int, marks: Marks) -> str:
    return f"{score}: {_verdict(score, marks)}"


def _verdict(score: int, marks: Marks) -> str:
    over, short = score - marks.par, marks.perfect - score
    par = f"{abs(over)} {'over' if over > 0 else 'under'} par" if over else "level with par"
    return f"{par}, {f'{short} short of perfect' if short else 'a perfect game'}"


def _seats(board: "Board") -> list[Seat]:
    if not board.names or board.damage:  # what is left of a damaged log could crown the loser
        return []
    winner = board.state.leader if board.status is Status.FINISHED else None
    totals = enumerate(board.state.totals)
    seats = [Seat(board.names[seat], total, seat == winner) for seat, total in totals]
    return sorted(seats, key=lambda seat: -seat.score)


def _headline(board: "Board", game: Game, seats: list[Seat]) -> Headline:
    abandoned = board.status is Status.ABANDONED
    if not seats:
        who = board.names[0] if board.names else "You"
        scored = f"{'Time! ' if board.state.mode.timed else ''}{who} scored"
        return Headline("Abandoned at" if abandoned else scored, game.score)
    if abandoned:
        return Headline(f"Abandoned at {' to '.join(map(str, board.state.totals))}")
    first, second = seats[:2]
    if first.has_won:
        return Headline(f"{first.name} wins, {first.score} to {second.score}")
    return Headline(f"A draw at {first.score} each")


def _steps(board: "Board", game: Game) -> list[Step]:
    past_day = None if game.date == daily.day_of(board.now) else game.date
    steps = [Step("play-again", "Play again", board.addresses.play(board.state.mode, past_day))]
    if not (disclosure.why_no_review(game) or board.damage):
        steps.append(Step("review", "Review game", board.addresses.review))
    if game.date:
        # Playing a finished Daily again is a replay, on dice already seen.
        place = 0 if board.status is Status.FINISHED else len(steps)
        url = board.addresses.link(reverse("daily_board", args=[game.date]))
        steps.insert(place, Step("daily-board", "See the board", url))
    return steps
