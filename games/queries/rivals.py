"""A player's wins, losses and draws against other people. It reads only what they can see."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q, Sum

from games.lib import names
from games.models import Game, Move
from games.rules import Status


def table_wins(game: Game) -> list[int | None]:
    """Who won each game between this game's names, up to this one.

    A winner is given by their seat in this game, and None is a shared first place.
    """
    seats = [names.folded(name) for name in game.names]
    ended = Q(logged_end__lt=game.logged_end) | Q(logged_end=game.logged_end, pk__lte=game.pk)
    games = Game.objects.filter(ended, player=game.player_id, logged_status=Status.FINISHED)
    games = games.filter(mode__in=game.mode_rules.interchangeable_keys)
    tables: dict[int, tuple[list[str], list[int]]] = {}
    for pk, seated, score, rival in games.values_list("pk", "names", "score", "rival_score"):
        folded = [names.folded(name) for name in seated]
        if sorted(folded) == sorted(seats):
            tables[pk] = folded, [score, rival or 0]
    if len(seats) > 2:  # a game's row does not say which rival had the best score
        tables = {pk: (tables[pk][0], totals) for pk, totals in _totals(list(tables)).items()}
    return [
        seats.index(seated[totals.index(max(totals))]) if totals.count(max(totals)) == 1 else None
        for seated, totals in tables.values()
    ]


def _totals(games: Sequence[int]) -> dict[int, list[int]]:
    commits = Move.objects.filter(game__in=games, points__isnull=False).order_by("game", "seat")
    totals = defaultdict(list)
    for pk, _, total in commits.values_list("game", "seat").annotate(total=Sum("points")):
        totals[pk].append(total)
    return totals
