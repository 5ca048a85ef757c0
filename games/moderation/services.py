"""Stores each first attempt's evidence, and records a reviewer's clearances."""

from collections.abc import Iterator

from games.core.log import log_of, salvaged
from games.core.transactions import lock_first, lock_owner, queued_transaction
from games.lib import time
from games.models import Clearance, Evidence, Game, Player, PlayerEvidence, Unweighed, User
from games.moderation import evidence, queue
from games.moderation.evidence import expected_for_player
from games.rules import Refusal, State
from games.solver.foresight import QUICK_COST, QUICK_SECONDS, Logs, weigh
from games.solver.review import SeatReview, has_review, review_seat

Weighed = dict[str, float]  # the columns of a game's `Evidence`


def evidence_for(game: Game, state: State, review: SeatReview | None) -> Weighed | None:
    """Works out the evidence for a first attempt that has just finished, or else returns None.

    It takes a few milliseconds, so call it outside any transaction.
    """
    if review is None or evidence.why_no_evidence(game, state.logged_status):
        return None
    return evidence_columns(game, state, review, weigh(state, review))


def evidence_columns(game: Game, state: State, review: SeatReview, logs: Logs) -> Weighed:
    assert state.logged_end is not None
    seconds = (state.logged_end - game.started_at).total_seconds()
    is_quick = review.cost <= QUICK_COST and seconds < QUICK_SECONDS
    return {**logs._asdict(), "strength": logs.strength, "is_quick": is_quick}


def store_evidence(game: Game, weighed: Weighed) -> None:
    """Stores a game's evidence and updates its player's. It is safe to repeat.

    Call it with the player locked and their standing up to date.
    """
    _put(Evidence(game_id=game.pk, **weighed))
    refresh_player_evidence(game.player_id)


def refresh_player_evidence(player_id: int) -> None:
    """Works out the player's evidence again from their games.

    Call it with the player locked, whenever their ranked first attempts or clearances change.
    """
    if values := expected_for_player(player_id):
        _put(PlayerEvidence(player_id=player_id, **values))
    else:
        PlayerEvidence.objects.filter(player_id=player_id).delete()


def _put(row: Evidence | PlayerEvidence) -> None:
    key, *others = [field.name for field in row._meta.concrete_fields]
    type(row).objects.bulk_create(
        [row],  # type: ignore[list-item]
        update_conflicts=True,
        unique_fields=[key],
        update_fields=others,
    )


def has_games_without_evidence() -> bool:
    return Unweighed.objects.exists()


def fill_evidence() -> Iterator[None]:
    """Weighs the games that an earlier release stored, newest first, yielding after each.

    Each game is one transaction, so it can stop anywhere.
    """
    while waiting := Unweighed.objects.select_related("game").order_by("-pk").first():
        state, damage = salvaged(waiting.game, log_of(waiting.game))
        sound = has_review(state) and not damage  # the audit reports the rest
        weighed = evidence_for(waiting.game, state, review_seat(state, 0)) if sound else None
        _settle(waiting.game, weighed)
        yield


@queued_transaction()
def _settle(game: Game, weighed: Weighed | None) -> None:
    try:
        lock_owner(game)
    except Game.DoesNotExist:  # its account has just been deleted
        return
    deleted, _ = Unweighed.objects.filter(pk=game.pk).delete()
    if deleted and weighed:  # or else another instance came first
        store_evidence(game, weighed)


class OwnFlag(Refusal):
    sentence = "That flag is your own, so another reviewer must clear it."


@queued_transaction()
def clear_game(game: Game, by: User) -> bool:
    """Clears a game's flag. Returns False if it was not in the queue."""
    _lock_anothers(game.player_id, by)
    if not queue.flagged_games().filter(pk=game.pk, player_id=game.player_id).exists():
        return False
    _record(game.player_id, game, by)
    return True


@queued_transaction()
def clear_player(player: Player, by: User) -> bool:
    """Clears a player's flag, and not their games'. Returns False if it was not in the queue."""
    _lock_anothers(player.pk, by)
    if not queue.flagged_players().filter(player=player).exists():
        return False
    _record(player.pk, None, by)
    return True


@queued_transaction()
def undo_clearance(clearance: Clearance, by: User) -> bool:
    lock_first(Player.objects.filter(pk=clearance.player_id))
    in_force = Clearance.objects.in_force().filter(pk=clearance.pk)
    undone = in_force.update(undone_by=by.username, undone_at=time.now())
    refresh_player_evidence(clearance.player_id)
    return bool(undone)


def _lock_anothers(player_id: int, reviewer: User) -> None:
    player = lock_first(Player.objects.filter(pk=player_id))
    if player and player.user_id == reviewer.pk:
        raise OwnFlag


def _record(player_id: int, game: Game | None, by: User) -> None:
    Clearance.objects.create(
        player_id=player_id, game=game, made_by=by.username, made_at=time.now()
    )
    refresh_player_evidence(player_id)
