"""A club's members and challenges. `core.membership` says who is in which club."""

from datetime import date
from typing import NamedTuple

from games.models import Challenge, Club, Membership, Standing, User


class Member(NamedTuple):
    name: str
    is_host: bool
    player_id: int
    user_id: int


def next_host(club: Club, *, besides: int | None = None) -> Membership | None:
    """The longest-standing member who can sign in or, if none can, the longest-standing."""
    others = club.memberships.exclude(player__user=besides) if besides else club.memberships.all()
    return others.order_by("-player__user__is_active", "joined_at", "pk").first()


def heirs_of(host: User) -> list[tuple[Club, str]]:
    """Each club that the account hosts, with the name of whoever would take over, if anyone."""
    hosted = Club.objects.filter(memberships__player__user=host, memberships__is_host=True)
    heirs = [(club, next_host(club, besides=host.pk)) for club in hosted.order_by("pk")]
    return [(club, str(heir.player) if heir else "") for club, heir in heirs]


def members_of(club: Club) -> list[Member]:
    """The club's members, longest-standing first."""
    columns = ("player__user__username", "is_host", "player_id", "player__user_id")
    rows = club.memberships.order_by("joined_at", "pk").values_list(*columns)
    return [Member(*row) for row in rows]


def member_named(club: Club, name: str) -> Membership | None:
    members = club.memberships.select_related("player__user")
    return members.filter(player__user=User.objects.named(name)).first()


def name_now(player_id: int) -> str:
    """The player's username, or blank if their account has gone."""
    return User.objects.filter(player=player_id).values_list("username", flat=True).first() or ""


def who_began(club: Club, day: date) -> set[int]:
    """The player ids of members who started that Daily on its day, whatever came of it."""
    standings = Standing.objects.filter(date=day, player__in=club.memberships.values("player"))
    return set(standings.values_list("player_id", flat=True))


def latest_challenges(club: Club, count: int) -> list[Challenge]:
    return list(
        club.challenges.select_related("maker__user").order_by("-created_at", "-pk")[:count]
    )
