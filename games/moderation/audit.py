"""Compares stored evidence with what the solver gives, and a player's with their games'."""

from collections.abc import Iterator
from math import isclose

from games.core.transactions import lock_first, queued_transaction
from games.models import Evidence, Game, GameQuerySet, Player, PlayerEvidence, Unweighed
from games.moderation import evidence, services
from games.moderation.evidence import expected_for_player
from games.rules import State


def may_have_evidence(game: Game, state: State) -> bool:
    """Whether stored evidence is right for this game.

    A replay keeps any that it was given as a guest's first attempt.
    """
    reason = evidence.why_no_evidence(game, state.logged_status)
    return reason is None or (reason is evidence.NoEvidence.REPLAY and hasattr(game, "evidence"))


def game_evidence_fault(game: Game, expected: services.Weighed | None) -> str | None:
    if expected and hasattr(game, "unweighed"):
        return None
    return _fault("its", getattr(game, "evidence", None), expected)


def repair_game_evidence(game: Game, expected: services.Weighed | None) -> None:
    """Replaces a game's stored evidence.

    The player's evidence is left to `player_evidence_faults`, which takes the player's lock.
    """
    Evidence.objects.filter(game=game).delete()
    if expected:
        Evidence.objects.create(game=game, **expected)


def player_evidence_faults(games: GameQuerySet | None, repair: bool) -> Iterator[tuple[int, str]]:
    """Yields faults in the evidence of these games' players, or else of every player."""
    dailies = (Game.objects.all() if games is None else games).filter(date__isnull=False)
    player_ids = set(dailies.values_list("player_id", flat=True))
    if games is None:
        player_ids.update(PlayerEvidence.objects.values_list("pk", flat=True))
    # Weighing a game works out its player's evidence again.
    waiting = Unweighed.objects.filter(game__evidence__isnull=False)
    for player_id in sorted(player_ids - set(waiting.values_list("game__player", flat=True))):
        if _player_fault(player_id):
            with queued_transaction():  # confirmed under lock, since they may be playing now
                lock_first(Player.objects.filter(pk=player_id))
                sentence = _player_fault(player_id)
                if repair:
                    services.refresh_player_evidence(player_id)
            if sentence:
                yield player_id, sentence


def _player_fault(player_id: int) -> str | None:
    stored = PlayerEvidence.objects.filter(pk=player_id).first()
    return _fault("their", stored, expected_for_player(player_id))


def _fault(whose: str, stored: object, expected: dict[str, float] | None) -> str | None:
    if expected is None:
        return f"{whose} evidence is stored, but there should be none." if stored else None
    if stored is None:
        return f"{whose} evidence is missing."
    for name, value in expected.items():
        if not isclose(found := getattr(stored, name), value, abs_tol=1e-6):
            return f"{whose} evidence's {name} is {found}, but should be {value}."
    return None
