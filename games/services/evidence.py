"""Stores each first attempt's evidence of foresight, and keeps its player's up to date."""

from collections.abc import Iterator

from games.core.log import log_of, salvaged
from games.core.transactions import lock_owner, queued_transaction
from games.models import Evidence, Game, PlayerEvidence, Unweighed
from games.policies import weighing
from games.queries.evidence import due_for_player
from games.rules import State
from games.solver.foresight import Logs, weigh
from games.solver.review import SeatReview, has_review, review_seat


def due(game: Game, state: State, review: SeatReview | None) -> Logs | None:
    """Works out the evidence for a first attempt that has just finished, or else returns None.

    It takes a few milliseconds, so call it outside any transaction.
    """
    if review is None or weighing.why_no_evidence(game, state.logged_status):
        return None
    return weigh(state, review)


def columns(logs: Logs) -> dict[str, float]:
    return {**logs._asdict(), "strength": logs.strength}


def store(game: Game, logs: Logs) -> None:
    """Stores a game's evidence and updates its player's. It is safe to repeat.

    Call it with the player locked and their standing up to date.
    """
    _put(Evidence(game_id=game.pk, **columns(logs)))
    refresh_player(game.player_id)


def refresh_player(player_id: int) -> None:
    """Works out the player's evidence again from their games.

    Call it with the player locked, whenever their ranked first attempts or clearances change.
    """
    if values := due_for_player(player_id):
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


def has_backlog() -> bool:
    return Unweighed.objects.exists()


def weigh_backlog() -> Iterator[None]:
    """Weighs the games stored before evidence existed, newest first, yielding after each.

    Each game is one transaction, so it can stop anywhere.
    """
    while waiting := Unweighed.objects.select_related("game").order_by("-pk").first():
        state, damage = salvaged(waiting.game, log_of(waiting.game))
        sound = has_review(state) and not damage  # the audit reports the rest
        logs = due(waiting.game, state, review_seat(state, 0)) if sound else None
        _settle(waiting.game, logs)
        yield


@queued_transaction()
def _settle(game: Game, logs: Logs | None) -> None:
    try:
        lock_owner(game)
    except Game.DoesNotExist:  # its account has just been deleted
        return
    deleted, _ = Unweighed.objects.filter(pk=game.pk).delete()
    if deleted and logs:  # or else another instance came first
        store(game, logs)
