"""Moves the owner's seat in a shared game, with every figure that follows from it."""

from collections.abc import Iterator
from contextlib import suppress

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from games.core.columns import feats_for, own_review, seat_figures
from games.core.deleting import forget_subtotals, left_for_later
from games.core.log import log_of, salvaged
from games.core.seats import (
    NO_SEAT,
    SeatChoice,
    SeatTaken,
    default_seat,
    same_game,
    seat_columns,
    seats_of_others,
)
from games.core.transactions import lock_again, lock_all, lock_owner, queued_transaction
from games.models import Game, GameQuerySet, Mistake, Repeat, Review
from games.models.game import AWAITS_SEAT
from games.review.services import store_review
from games.rules import Refusal

_AT_ONCE = 3  # games that a sign-in settles itself, since each needs the solver


class NotShared(Refusal):
    sentence = "This game has only one player."


def move_own_seat(game: Game, choice: SeatChoice) -> None:
    """Makes this seat the owner's, or none, or with no choice the default.

    The default never overrules a choice, or takes a seat that is someone else's. A damaged log
    gives what can be salvaged.
    """
    if not game.names:
        raise NotShared
    while True:
        log, was = log_of(game), (game.player_id, game.log_length)
        state = salvaged(game, log)[0]
        seat = seat_columns(game.names, _username(game), choice)
        game.own_seat = seat["own_seat"]
        review = own_review(game, state)  # before the transaction, as for a move
        figures = seat_figures(state, game.own_seat) | {"feats": feats_for(game, state, review)}
        with queued_transaction():
            lock_owner(game)
            lock_all(same_game(game))
            game = lock_again(game)
            if choice is None and not game.seat_by_default:
                return
            if (game.player_id, game.log_length) != was:  # a move or a sign-in came first
                continue
            if seat["own_seat"] in seats_of_others(game):
                if choice is not None:
                    raise SeatTaken
                choice = NO_SEAT if game.own_seat is None else game.own_seat
                continue
            row = Game.objects.filter(pk=game.pk)
            if game.own_seat != seat["own_seat"]:
                _forget_reviews(row)
            row.update(**seat, **figures)
            forget_subtotals(game.player_id, since=game.started_at)
            if review:
                store_review(game, review)
            return


def _username(game: Game) -> str:
    return game.player.user.username if game.player.user else ""


def _forget_reviews(games: GameQuerySet) -> None:
    Repeat.objects.filter(mistake__game__in=games).delete()
    Mistake.objects.filter(game__in=games).delete()
    Review.objects.filter(game__in=games).delete()


def seat_by_name(games: GameQuerySet, username: str) -> None:
    """Gives the default seat anew to locked games, which an account has just taken from a guest.

    Past the latest few, each counts for nobody until the chore reaches it.
    """
    unchosen = games.filter(seat_by_default=True).order_by("-pk")
    wrong = [game for game in unchosen if game.own_seat != default_seat(game.names, username)]
    for game in wrong[:_AT_ONCE]:
        move_own_seat(game, None)
    for game in wrong[_AT_ONCE:]:
        figures = seat_figures(game.opening_state(), None)
        figures["rival_score"] = max(game.score, game.rival_score or 0)
        Game.objects.filter(pk=game.pk).update(own_seat=None, feats=None, **figures)
    if later := [game.pk for game in wrong[_AT_ONCE:]]:
        _forget_reviews(Game.objects.filter(pk__in=later))
        transaction.on_commit(left_for_later.set)


def has_games_awaiting_a_seat() -> bool:
    return Game.objects.filter(AWAITS_SEAT).exists()


def give_default_seats() -> Iterator[None]:
    """Gives each game that waits for it the default seat, yielding after each."""
    while game := Game.objects.filter(AWAITS_SEAT).order_by("player").first():
        with suppress(ObjectDoesNotExist):  # its account has just been deleted
            move_own_seat(game, None)
        yield
