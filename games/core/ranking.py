"""Decides whether a game holds a rank: its result must count, and its player must be listed."""

from datetime import date, datetime
from enum import StrEnum

from django.db.models import Exists, F, OuterRef, Q

from games.core import counting
from games.models import Challenge, Game, GameQuerySet, Identity, Player, Removal
from games.models.game import ended_in_time
from games.rules import Status


class Unranked(StrEnum):
    """The reasons for holding no rank. The admin's list and CSV show the values."""

    NOT_A_DAILY = "not a Daily"
    REMOVED = "removed"
    PLAYING = "playing"
    ABANDONED = "abandoned"
    LATE = "late"  # `Game.why_late` says how
    GUEST = "guest"
    HIDDEN = "hidden"
    OPTED_OUT = "opted out"


def dailies() -> GameQuerySet:
    """The Dailies that the leaderboards and their reviewers know of, ranked or not."""
    return Game.objects.filter(counting.played_here(), date__isnull=False)


def why_unranked(game: Game, *, removed: bool) -> Unranked | None:
    """Why the result does not count, whoever played it."""
    if game.date is None:
        return Unranked.NOT_A_DAILY
    if removed:
        return Unranked.REMOVED
    if game.logged_status != Status.FINISHED:
        return Unranked(game.logged_status)
    return None if game.finished_in_time else Unranked.LATE


def ranked_on(day: date) -> Q:
    return ended_in_time(day) & Q(logged_status=Status.FINISHED) & ~Q(is_removed())


def is_removed() -> Exists:
    return Exists(Removal.objects.in_force().filter(game=OuterRef("pk")))


def why_unlisted(player: Player, *, hidden: bool) -> Unranked | None:
    """Why none of the player's results show on the public leaderboards."""
    if player.user_id is None:
        return Unranked.GUEST
    if hidden:
        return Unranked.HIDDEN
    return None if player.listed else Unranked.OPTED_OUT


def listed() -> Q:
    return Q(user__isnull=False, listed=True) & ~Q(is_hidden())


def is_hidden(player: str = "pk") -> Exists:
    return Exists(Removal.objects.in_force().filter(player=OuterRef(player), game=None))


def listed_entries() -> Q:
    """Matches the entries that their challenge lists. Once it has closed, that never changes."""
    return Q(unlisted=False)


def ranked_entries() -> Q:
    """The query form of `why_entry_unranked`."""
    in_time = Q(last_move_at__lte=F("sealed_until"), missed_close=False)
    return Q(logged_status=Status.FINISHED) & in_time


def forfeited_entries(now: datetime) -> Q:
    """Matches the entries that were given up, or left unfinished for the challenge's full time."""
    is_over = Q(logged_status=Status.ABANDONED) | Q(sealed_until__lte=now)
    return is_over & Q(missed_close=False) & ~ranked_entries()


def why_entry_unranked(entry: Game, challenge: Challenge) -> Unranked | None:
    """Why a challenge's entry holds no rank on its page."""
    if entry.logged_status != Status.FINISHED:
        return Unranked(entry.logged_status)
    expired = entry.last_move_at > challenge.closes_at
    return Unranked.LATE if entry.missed_close or expired else None


def why_visitor_unlisted(who: Identity) -> Unranked | None:
    """Why the visitor's name is not on the public leaderboards, if it is not.

    Somebody who has yet to play is judged as they would start out.
    """
    players = Player.objects.filter(**who.lookup())
    hidden = players.filter(is_hidden()).exists()
    return why_unlisted(players.first() or Player(**who.lookup()), hidden=hidden)
