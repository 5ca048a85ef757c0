"""Gives a player a copy of an ended game: a game of their own, with the same log.

A claimed seat and an import both come through here. `replayed` checks the log and runs the solver,
outside any transaction, and `give` stores the result.
"""

from collections.abc import Sequence
from typing import NamedTuple

from games.core import counting
from games.core.columns import assign, copied_columns, feats_for, move_for, own_review
from games.core.deleting import forget_subtotals
from games.core.games import first_attempt
from games.core.log import log_of
from games.core.transactions import lock_all, lock_player, queued_transaction
from games.lib import time
from games.models import Game, GameQuerySet, Identity, Move, Player
from games.models.game import original_column
from games.review.services import store_review
from games.rules import Action, Kind, LogEntry, Refusal, Status, daily, play
from games.solver.review import SeatReview


class FailsReplay(Refusal):
    sentence = "That game’s moves don’t match its dice and the rules, so it can’t be copied."


class Copy(NamedTuple):
    """A checked game with all its rows, which belongs to nobody yet. It can be given once."""

    game: Game
    moves: list[Move]
    review: SeatReview | None


def of_seat(game: Game, seat: int) -> Copy:
    """Copies a shared game that was played here, for whoever sat in this seat."""
    same = ("mode", "card", "seed", "names", "started_at", "imported")
    columns = {name: getattr(game, name) for name in same}
    return replayed(Game(**columns, original=game.original_id, own_seat=seat), log_of(game))


def replayed(game: Game, log: Sequence[LogEntry]) -> Copy:
    """Plays the log through the rules on the game's seed, and fills in all that follows from it.

    `game` is unsaved, and says how the game began and what its `original` is. This raises
    FailsReplay unless every face and point is what the rules give, and the game has ended.
    """
    state, moves = game.opening_state(), []
    if game.own_seat not in (None, *range(state.mode.seats)):
        raise FailsReplay
    if (day := game.date) and not (
        game.seed == daily.seed_of(day) and daily.exists(day, game.started_at)
    ):
        raise FailsReplay
    for sequence, logged in enumerate(log):
        action = Action(Kind(logged.kind), None, logged.held, logged.category, confirmed=True)
        try:
            after, entry = play(state, action, logged.at)
        except Refusal:
            raise FailsReplay from None
        if entry is None or entry != logged:
            raise FailsReplay
        moves.append(move_for(game, sequence, state, entry))
        state = after
    if state.status(time.now()) is Status.PLAYING:
        raise FailsReplay
    review = own_review(game, state)
    assign(game, copied_columns(game, state, list(log)) | {"feats": feats_for(game, state, review)})
    return Copy(game, moves, review)


@queued_transaction()
def give(who: Identity, copy: Copy) -> Game | None:
    """Stores the copy as the player's. Returns None if they already hold a game from its original.

    One that they only imported gives way to one that was played here.
    """
    game = copy.game
    game.player = lock_player(who)
    games = Game.objects.filter(player=game.player)
    if held := games.from_original(game.original_id).first():
        if game.imported or not held.imported:
            return None
        held.delete()
    if game.date and counting.is_first_attempt(game):
        game.is_replay = first_attempt(games, game.date) is not None
    game.save()
    forget_subtotals(game.player_id, since=None if held else game.started_at)
    Move.objects.bulk_create(copy.moves)
    if copy.review:
        store_review(game, copy.review)
    return game


def drop_doubles(guest: Player, into: Player) -> None:
    """Leaves one game from each original between two locked players who are about to merge.

    It is the one that was played here, or else the one that `into` has.
    """
    _delete(_also_held(Game.objects.filter(player=into, imported=True), by=guest))
    _delete(_also_held(Game.objects.filter(player=guest), by=into))


def _also_held(games: GameQuerySet, by: Player) -> GameQuerySet:
    theirs = by.games.values_list(original_column())
    return games.alias(source=original_column()).filter(source__in=theirs)


def _delete(games: GameQuerySet) -> None:
    Game.objects.filter(pk__in=lock_all(games)).delete()
