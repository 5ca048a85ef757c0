"""What a reviewer is told of a decision: whom it concerns, what it did, and how to undo it."""

from django.db.models import Q
from django.http import HttpRequest
from django.template.defaultfilters import date
from django.template.loader import render_to_string

from games.models import Clearance, Game, Player, Removal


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
