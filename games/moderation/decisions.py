"""What a reviewer is told of a decision: whom it concerns, what it did, and how to undo it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Value
from django.http import HttpRequest
from django.template.defaultfilters import date
from django.template.loader import render_to_string

from games.models import Clearance, Game, Player, Removal, User


def concerning(player: Player, game: Game | None) -> str:
    """Names a result, such as "Ann’s 290 on 25 Dec 2026", or with no game its player."""
    return f"{player}’s {game.score} on {date(game.date, 'j M Y')}" if game else str(player)


def made(request: HttpRequest, model: type[Removal | Clearance], subject: Game | Player) -> str:
    """The message for the decision just made about this game or player, with its Undo."""
    about = Q(game=subject) if isinstance(subject, Game) else Q(player=subject, game=None)
    decision = model.objects.filter(about).latest("pk")
    context = {"decision": decision, "is_removal": model is Removal}
    return render_to_string("moderation/queue/made.html", context, request)


def undone(decision: Removal | Clearance) -> str:
    kind = "removal" if isinstance(decision, Removal) else "clearance"
    return f"Undid the {kind} of {concerning(decision.player, decision.game)}."


def what_undo_restores(removal: Removal) -> str:
    what = "This result goes" if removal.game else "Their results go"
    unless = "its player is hidden or unlisted" if removal.game else "they’re removed or unlisted"
    return (
        f"{what} back on the leaderboards, unless {unless}. Any flag that wasn’t cleared returns "
        "to the queue. The record of the removal stays, with your name and reason added."
    )


class Entry(NamedTuple):
    decision: Removal | Clearance
    is_removal: bool
    about: str


def log_rows(reader: User, search: str = "", **lookup: Any) -> QuerySet[Any, Any]:
    """The removals and clearances that the reader may see, newest first, for `entries`."""
    removals = Removal.objects.filter(**lookup)
    clearances = Clearance.objects.filter(**lookup)
    for word in search.replace("\0", "").split()[:10]:
        named = Q(player__user__folded_username__has_name=word[:50])
        named |= Q(made_by__mentions=word[:50])
        removals = removals.filter(named | Q(reason__mentions=word[:50]))
        clearances = clearances.filter(named)
    if not reader.has_perm("games.view_removal"):
        removals = removals.none()
    if not reader.has_perm("games.view_clearance"):
        clearances = clearances.none()
    columns = ("made_at", "pk", "is_removal")
    first = removals.annotate(is_removal=Value(True)).values_list(*columns)
    second = clearances.annotate(is_removal=Value(False)).values_list(*columns)
    return first.union(second, all=True).order_by("-made_at", "-pk", "is_removal")


def entries(rows: Iterable[tuple[Any, int, bool]]) -> list[Entry]:
    keys = [(pk, is_removal) for _, pk, is_removal in rows]
    found: dict[tuple[int, bool], Any] = {
        (each.pk, model is Removal): each
        for model in (Removal, Clearance)
        for each in model.objects.select_related("player__user", "game").filter(
            pk__in=[pk for pk, is_removal in keys if is_removal == (model is Removal)]
        )
    }
    return [
        Entry(each, key[1], concerning(each.player, each.game))
        for key in keys
        if (each := found.get(key))  # or else deleted just now
    ]


def log(reader: Any, **lookup: Any) -> list[Entry]:
    """The whole log of one player or game."""
    return entries(log_rows(reader, **lookup))
