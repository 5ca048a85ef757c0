"""What needs a reviewer's look: flagged first attempts and flagged players."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Exists, F, OuterRef, QuerySet, Value

from games.core.log import log_of, salvaged
from games.models import Clearance, Game, GameQuerySet, Player, PlayerEvidence, Removal
from games.moderation import evidence
from games.rules import State
from games.solver.foresight import Bet, heaviest_rerolls
from games.solver.review import has_review, review_seat

REROLLS_SHOWN = 3
_NO_GAME = 0
_OF_DICE = {evidence.Reason.REROLLS, evidence.Reason.PERFECT}


FlagRow = tuple[float, int, int]  # its strength, its player's id, and its game's or else 0


class Flag(NamedTuple):
    player: Player
    game: Game | None  # None where it is the player who is flagged
    weight: evidence.Weight
    rerolls: list[tuple[Game, Bet]]


def _hidden_players() -> QuerySet[Removal, Any]:
    return Removal.objects.in_force().filter(game=None).values("player")


def flagged_games() -> GameQuerySet:
    """The flagged first attempts that wait for a reviewer.

    A guest's wait until they sign in. A player who opted out can rejoin, so theirs count.
    """
    cleared = Clearance.objects.in_force().filter(game=OuterRef("pk"))
    return (
        evidence.ranked_first_attempts()
        .filter(evidence.is_flagged_game(), player__user__isnull=False)
        .exclude(player__in=_hidden_players())
        .exclude(Exists(cleared))
    )


def flagged_players() -> QuerySet[PlayerEvidence]:
    """The flagged players who wait for a reviewer.

    A cleared player comes back when their later games alone would flag them.
    """
    flagged = PlayerEvidence.objects.filter(evidence.is_flagged_player())
    return flagged.filter(player__user__isnull=False).exclude(player__in=_hidden_players())


def strongest_first(*, games: bool, players: bool) -> QuerySet[Any, Any]:
    """The queue as bare rows, strongest evidence first. `flags` fills in a page of them."""
    of_games = (flagged_games() if games else Game.objects.none()).annotate(
        weight=F("evidence__strength"), owner=F("player_id"), subject=F("pk")
    )
    of_players = (flagged_players() if players else PlayerEvidence.objects.none()).annotate(
        weight=F("strength"), owner=F("player_id"), subject=Value(_NO_GAME, BigIntegerField())
    )
    columns = ("weight", "owner", "subject")
    both = of_games.values_list(*columns).union(of_players.values_list(*columns), all=True)
    return both.order_by("-weight", "owner", "subject")


def by_player(rows: Iterable[FlagRow]) -> list[list[FlagRow]]:
    """Groups the queue's rows by player, keeping their order."""
    groups: dict[int, list[FlagRow]] = {}
    for row in rows:
        groups.setdefault(row[1], []).append(row)
    return list(groups.values())


def has_flags(player_id: int) -> bool:
    """Whether the player, or any game of theirs, is in the queue."""
    return any(
        rows.filter(player=player_id).exists() for rows in (flagged_games(), flagged_players())
    )


def flags(rows: Sequence[FlagRow], in_full: int) -> list[Flag]:
    """Turns the queue's rows into flags. Only the first few get rerolls, which take the solver."""
    players = Player.objects.select_related("user", "evidence").in_bulk({row[1] for row in rows})
    games = evidence.with_weights(Game.objects.all()).in_bulk({row[2] for row in rows})
    found: list[Flag] = []
    for _, player_id, game_id in rows:
        player, game = players.get(player_id), games.get(game_id)
        if not player or (game_id and not game):  # deleted just now
            continue
        if weight := evidence.of_game(game) if game else evidence.of_player(player):
            shows_rerolls = len(found) < in_full and _OF_DICE.intersection(weight.reasons)
            rerolls = (
                _heaviest([game] if game else _strongest_games(player)) if shows_rerolls else []
            )
            found.append(Flag(player, game, weight, rerolls))
    return found


def _heaviest(games: Iterable[Game]) -> list[tuple[Game, Bet]]:
    rerolls = [(game, bet) for game in games for bet in _rerolls(salvaged(game, log_of(game))[0])]
    return sorted(rerolls, key=lambda pair: -pair[1].weight)[:REROLLS_SHOWN]


def rerolls_if_weighed(game: Game, state: State) -> list[Bet]:
    return _rerolls(state) if evidence.of_game(game) else []


def _rerolls(state: State) -> list[Bet]:
    """The game's heaviest rerolls. A log too damaged to reach its end gives none."""
    if not has_review(state):
        return []
    return heaviest_rerolls(state, review_seat(state, 0), REROLLS_SHOWN)


def _strongest_games(player: Player) -> GameQuerySet:
    games = sorted(evidence.window(player.pk).values_list("evidence__strength", "pk"), reverse=True)
    return Game.objects.filter(pk__in=[pk for _, pk in games[:REROLLS_SHOWN]]).order_by("pk")


def latest(model: type[Removal | Clearance], count: int) -> list[Removal | Clearance]:
    decisions = model.objects.in_force().select_related("player__user", "game")
    return list(decisions.order_by("-pk")[:count])
