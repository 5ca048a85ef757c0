"""Finds a player's games by the names of those that they played with."""

from typing import Any

from django.db.models import Expression, F, Q, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce
from django.db.models.lookups import In

from games.challenges.queries import visible_challenges
from games.core.games import games_of
from games.core.ranking import listed_entries
from games.lib import names
from games.models import Game, Identity
from games.rules.modes import MODES, as_shown


def played_with(who: Identity, typed: str) -> Q:
    """Matches the player's games with a seat, a club or a challenger whose name holds the text.

    It reads only names that the player could see on those games and their challenges.
    """
    wanted, own = names.searchable(typed), games_of(who)
    as_text = Cast("names", TextField())
    shared = own.filter(mode__in=MODES["two_player"].interchangeable_keys)
    seats = [
        stored
        for stored, seated in shared.values_list(as_text, "names").distinct()
        if any(wanted in names.searchable(name) for name in as_shown(seated))
    ]
    entered = own.filter(challenge__isnull=False).values("challenge")
    challenges = visible_challenges(who).filter(pk__in=entered)
    entries = Game.objects.filter(listed_entries(), challenge__in=challenges)
    entries = entries.exclude(**who.lookup("player__"))
    maker = Coalesce("maker__user__username", "maker_name")
    entrant = Coalesce("player__user__username", "entrant_name")
    return (
        Q(In(as_text, seats))
        | Q(challenge__in=_named(challenges, F("club__name"), wanted).values("pk"))
        | Q(challenge__in=_named(challenges, maker, wanted).values("pk"))
        | Q(challenge__in=_named(entries, entrant, wanted).values("challenge"))
    )


def _named(rows: QuerySet[Any], name: Expression | F, wanted: str) -> QuerySet[Any]:
    """The rows whose name holds the text. Python compares them, since SQLite folds only ASCII."""
    named: QuerySet[Any] = rows.annotate(shown=name)
    each_once = named.values_list("shown", flat=True).distinct()
    found = [each for each in each_once if each and wanted in names.searchable(each)]
    return named.filter(shown__in=found)
