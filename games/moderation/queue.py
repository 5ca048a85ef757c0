"""What needs a reviewer's look: flagged first attempts and flagged players."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.expressions import RawSQL

from games.core.log import log_of, salvaged
from games.models import Clearance, Evidence, Game, GameQuerySet, Player, PlayerEvidence, Removal
from games.moderation import evidence
from games.rules import State, Status
from games.solver.foresight import Bet, heaviest_rerolls
from games.solver.review import has_review, review_seat

REROLLS_SHOWN = 3
_NO_GAME = 0
# Where best play reaches the perfect score too, it is no sign of anything. In SQL, so that it
# starts from the days: no foreign key leads from them to their games.
_PERFECT_GAMES = RawSQL(
    """
    SELECT game.id FROM games_dailyboard board CROSS JOIN games_game game
    WHERE board.perfect > board.par
    AND game.date = board.date AND game.logged_status = %s AND game.score = board.perfect
    """,
    [Status.FINISHED.value],
)


FlagRow = tuple[float, int, int]  # its strength, its player's id, and its game's or else 0


class Flag(NamedTuple):
    player: Player
    game: Game | None  # None where it is the player who is flagged
    strength: float
    rerolls: list[tuple[Game, Bet]]


def _hidden_players() -> QuerySet[Removal, Any]:
    return Removal.objects.in_force().filter(game=None).values("player")


def flagged_games() -> GameQuerySet:
    """The first attempts that wait for a reviewer: with strong evidence, or a perfect score.

    A guest's wait until they sign in. A player who opted out can rejoin, so theirs count.
    """
    cleared = Clearance.objects.in_force().filter(game=OuterRef("pk"))
    # As a subquery, so that SQLite starts from these few rows and not from every Daily.
    strong = Evidence.objects.filter(strength__gte=evidence.GAME_STRENGTH).values("game")
    return (
        evidence.ranked_first_attempts()
        .filter(Q(pk__in=strong) | Q(pk__in=_PERFECT_GAMES), player__user__isnull=False)
        .exclude(player__in=_hidden_players())
        .exclude(Exists(cleared))
    )


def flagged_players() -> QuerySet[PlayerEvidence]:
    """The flagged players who wait for a reviewer.

    A cleared player comes back when their later games alone would flag them.
    """
    return PlayerEvidence.objects.filter(
        strength__gte=evidence.PLAYER_STRENGTH,
        new_strength__gte=evidence.PLAYER_STRENGTH,
        player__user__isnull=False,
    ).exclude(player__in=_hidden_players())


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


def bare_flags(rows: Sequence[FlagRow]) -> list[Flag]:
    """Turns the queue's rows into flags without their rerolls, which take the solver."""
    players = Player.objects.select_related("user", "evidence").in_bulk({row[1] for row in rows})
    games = Game.objects.in_bulk({row[2] for row in rows})
    return [
        Flag(players[player_id], games.get(game_id), strength, [])
        for strength, player_id, game_id in rows
        if player_id in players and (game_id in games or not game_id)  # or else deleted just now
    ]


def flags(rows: Iterable[FlagRow]) -> list[Flag]:
    """Turns the queue's rows into flags, each with the rerolls that weigh most.

    A player's rerolls come from their strongest games.
    """
    found = []
    for strength, player_id, game_id in rows:
        player = Player.objects.select_related("user", "evidence").filter(pk=player_id).first()
        ids = [game_id] if game_id else _strongest_games(player_id)
        games = Game.objects.filter(pk__in=ids).order_by("pk")
        played = [(game, salvaged(game, log_of(game))[0]) for game in games]
        if player and played:  # or else deleted just now
            rerolls = [(game, bet) for game, state in played for bet in _rerolls(state)]
            rerolls.sort(key=lambda pair: -pair[1].weight)
            game = played[0][0] if game_id else None
            found.append(Flag(player, game, strength, rerolls[:REROLLS_SHOWN]))
    return found


def rerolls_if_weighed(game: Game, state: State) -> list[Bet]:
    return _rerolls(state) if evidence.of_game(game) else []


def _rerolls(state: State) -> list[Bet]:
    """The game's heaviest rerolls. A log too damaged to reach its end gives none."""
    if not has_review(state):
        return []
    return heaviest_rerolls(state, review_seat(state, 0), REROLLS_SHOWN)


def _strongest_games(player_id: int) -> list[int]:
    games = sorted(evidence.window(player_id).values_list("evidence__strength", "pk"), reverse=True)
    return [pk for _, pk in games[:REROLLS_SHOWN]]


def latest_removals(count: int) -> list[Removal]:
    removals = Removal.objects.in_force().select_related("player__user", "game")
    return list(removals.order_by("-pk")[:count])


def latest_clearances(count: int) -> list[Clearance]:
    clearances = Clearance.objects.in_force().select_related("player__user", "game")
    return list(clearances.order_by("-pk")[:count])
