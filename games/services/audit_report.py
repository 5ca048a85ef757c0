"""The whole audit, as both `yacht audit` and the admin's action run it."""

from collections.abc import Callable
from typing import NamedTuple

from games.clubs.audit import audit_clubs
from games.core.audit import Fault
from games.daily.audit import audit_leaderboards
from games.models import Game, GameQuerySet
from games.moderation.audit import player_evidence_faults
from games.services.audit import audit_games


class Report(NamedTuple):
    games: int
    faults: list[Fault]

    @property
    def repaired(self) -> int:
        return sum(fault.repaired for fault in self.faults)

    @property
    def summary(self) -> str:
        return f"Games audited: {self.games:,}. Faults: {len(self.faults)}."


def run_audit(
    games: GameQuerySet | None = None,
    *,
    repair: bool = False,
    after_each_game: Callable[[], object] = lambda: None,
) -> Report:
    """Audits these games with their days and standings, or else the whole site."""
    count, faults = 0, []
    for found in audit_games(Game.objects.all() if games is None else games, repair=repair):
        count += 1
        faults += found
        after_each_game()
    # Boards come second, since a standing is rebuilt from the games' repaired scores.
    faults += audit_leaderboards(games, repair, lambda some: list(audit_games(some, repair=True)))
    # And a player's evidence from the games that those standings rank, if they are sound.
    unsound = {fault.subject for fault in faults if not fault.repaired}
    for player_id, sentence in player_evidence_faults(games, repair):
        if (subject := f"Player {player_id}") not in unsound:
            faults.append(Fault(subject, sentence, repair))
    if games is None:
        faults += audit_clubs(repair=repair)
    return Report(count, faults)
