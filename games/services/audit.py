"""Doubts everything stored: replays each log through the rules and its seed."""

from collections import defaultdict
from collections.abc import Iterator
from math import isclose
from typing import Any, NamedTuple

from django.db import transaction

from games import rules
from games.models import Game, GameQuerySet, Move
from games.queries.log import entry_of, in_batches
from games.rules import Action, Entry, Kind, State, daily
from games.services import reviews
from games.services.figures import differing, figures, move_for
from games.solver.review import has_review, review_seat

_MOVE_COLUMNS = ("sequence", "turn", "seat", "roll", "held", "dice", "category", "points")


class Fault(NamedTuple):
    subject: str
    sentence: str
    repaired: bool = False

    def __str__(self) -> str:
        return f"{self.subject}: {self.sentence}{' Repaired.' if self.repaired else ''}"


class _BrokenLog(Exception):
    pass


def audit_games(games: GameQuerySet, *, repair: bool = False) -> Iterator[list[Fault]]:
    """Each game's faults, so that an empty list is a sound game."""
    for batch in in_batches(games.select_related("review")):
        logs: dict[int, list[Move]] = defaultdict(list)
        for move in Move.objects.filter(game__in=batch).order_by("game_id", "sequence"):
            logs[move.game_id].append(move)
        for game in batch:
            # A game in play can look wrong between two reads, so a fault is confirmed under lock.
            suspect = _faults(game, logs[game.pk], repair=False)
            yield _confirmed_faults(game.pk, repair) if suspect else []


@transaction.atomic
def _confirmed_faults(game_id: int, repair: bool) -> list[Fault]:
    game = Game.objects.select_for_update().filter(pk=game_id).first()
    return _faults(game, list(game.moves.order_by("sequence")), repair) if game else []


def _faults(game: Game, moves: list[Move], repair: bool) -> list[Fault]:
    subject = f"Game {game.uuid}"
    try:
        state, log = _verified(game, moves)
    except _BrokenLog as error:
        return [Fault(subject, str(error))]

    wrong = differing(game, figures(game, state, log))
    sentences = [
        f"{name} is stored as {getattr(game, name)}, but the log gives {value}."
        for name, value in wrong.items()
    ]
    if repair and wrong:
        Game.objects.filter(pk=game.pk).update(**wrong)
    if has_review(state) and (sentence := _review_fault(game, state)):
        sentences.append(sentence)
        if repair:
            reviews.store(game, review_seat(state, 0))
    return [Fault(subject, sentence, repair) for sentence in sentences]


def _verified(game: Game, moves: list[Move]) -> tuple[State, list[Entry]]:
    if game.date and game.seed != daily.seed_of(game.date):
        raise _BrokenLog("its seed is not its date.")
    state, log = game.opening_state(), []
    for sequence, move in enumerate(moves):
        if move.sequence != sequence:
            raise _BrokenLog(f"move {sequence} is missing from the log.")
        try:
            held = entry_of(move).held
            action = Action(Kind(move.kind), None, held, move.category, confirmed=True)
            after, entry = rules.play(state, action, move.at)
        except (rules.Refusal, ValueError) as error:
            raise _BrokenLog(f"move {sequence} ({move.kind}) is illegal. {error}") from None
        if entry is None:
            raise _BrokenLog(f"move {sequence} ({move.kind}) repeats the one in force.")
        expected = move_for(game, sequence, state, entry)
        for name in _MOVE_COLUMNS:
            if (logged := getattr(move, name)) != (due := getattr(expected, name)):
                raise _BrokenLog(f"move {sequence} has {name} {logged}, but the rules give {due}.")
        state = after
        log.append(entry)
    if len(log) < game.log_length:
        # Not a figure to rebuild: that would hide the loss.
        raise _BrokenLog(f"the log ends after {len(log)} of its {game.log_length} moves.")
    return state, log


def _review_fault(game: Game, state: State) -> str | None:
    stored = getattr(game, "review", None)
    if stored is None:
        return "its review is missing."
    for name, value in reviews.summary(review_seat(state, 0)).items():
        if not _same(getattr(stored, name), value):
            return f"its review's {name} is {getattr(stored, name)}, but the solver gives {value}."
    return None


def _same(stored: Any, due: Any) -> bool:
    """Allows for the last digits, which may differ between processors."""
    if isinstance(due, dict):
        return stored.keys() == due.keys() and all(_same(stored[key], due[key]) for key in due)
    return isclose(stored, due, abs_tol=1e-6)
