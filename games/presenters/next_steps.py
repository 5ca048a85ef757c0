"""Where a result sheet leads."""

from typing import NamedTuple

from games.models import Game
from games.policies import counting
from games.presenters.board_state import BoardState
from games.presenters.challenge_result import ChallengeResult
from games.rules import daily


class Step(NamedTuple):
    id: str
    label: str
    url: str


def next_steps(
    board: BoardState, game: Game, has_review: bool, challenge: ChallengeResult | None
) -> list[Step]:
    """The buttons on a result sheet, the main one first."""
    return _with_challenge(_usual(board, game, has_review), game, challenge)


def _usual(board: BoardState, game: Game, has_review: bool) -> list[Step]:
    addresses, mode = board.addresses, board.state.mode
    review = [Step("review", "Review game", addresses.review)] if has_review else []
    if game.date is None:
        label = "Rematch" if mode.is_party else "Play again"
        return [Step("play-again", label, addresses.again(mode, game.uuid)), *review]

    steps = [Step("daily-board", "See the board", addresses.day(game.date))]
    if counting.is_first_attempt(game):
        steps.append(Step("compare", "You vs best play", addresses.day(game.date, "compare/")))
    replay = Step("replay", "Replay", addresses.play(mode, game.date, replay=True))
    if game.date == daily.day_of(board.now):
        return [*steps, *review, replay._replace(id="play-again")]
    return [Step("play-again", "Today’s Daily", addresses.play(mode)), *steps, *review, replay]


def _with_challenge(steps: list[Step], game: Game, challenge: ChallengeResult | None) -> list[Step]:
    if game.for_challenge:  # "again" would promise the same dice
        steps = [steps[0]._replace(label=f"Play {game.mode_rules.card.name}"), *steps[1:]]
    if challenge is None:
        return steps
    see = Step("to-challenge", "See the challenge", challenge.url)
    return [see, *steps] if game.for_challenge else [*steps, see]
