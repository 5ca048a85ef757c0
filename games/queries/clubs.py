"""Clubs and their members. To anyone but a member, a club does not exist."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from games.models import Challenge, Club, Identity, Membership, SetAside, Standing, User
from games.policies import ranking


class Member(NamedTuple):
    name: str
    is_host: bool
    player_id: int
    user_id: int


def clubs_of(who: Identity) -> QuerySet[Club]:
    """The player's clubs, by name. A guest has none."""
    if not who.user_id:
        return Club.objects.none()
    clubs = Club.objects.filter(memberships__player__user_id=who.user_id)
    return clubs.order_by(Lower("name"), "pk")


def is_in_a_club(who: Identity) -> bool:
    return clubs_of(who).exists()


def own_club(who: Identity, uuid: UUID) -> Club | None:
    return clubs_of(who).filter(uuid=uuid).first()


def invited_to(invite: str) -> Club | None:
    return Club.objects.filter(invite=invite).first()


def invited_by_path(path: str | None) -> Club | None:
    """The club whose invite link this is, as the `next` of a sign-up or a sign-in."""
    invite = (path or "").rstrip("/").rpartition("/")[2]
    club = invited_to(invite) if invite and invite.isprintable() else None
    return club if club and club.invite_path == path else None


def by_seniority(club: Club) -> QuerySet[Membership]:
    return club.memberships.order_by("joined_at", "pk")


def next_host(club: Club, *, besides: int | None = None) -> Membership | None:
    """The longest-standing member who can sign in or, if none can, the longest-standing."""
    others = club.memberships.exclude(player__user=besides) if besides else club.memberships.all()
    return others.order_by("-player__user__is_active", "joined_at", "pk").first()


def members_of(club: Club) -> list[Member]:
    """The club's members, longest-standing first."""
    columns = ("player__user__username", "is_host", "player_id", "player__user_id")
    return [Member(*row) for row in by_seniority(club).values_list(*columns)]


def size_of(club: Club) -> int:
    return club.memberships.count()


def member_named(club: Club, name: str) -> Membership | None:
    members = club.memberships.select_related("player__user")
    return members.filter(player__user=User.objects.named(name)).first()


def name_now(player_id: int) -> str:
    """The player's username, or blank if their account has gone."""
    return User.objects.filter(player=player_id).values_list("username", flat=True).first() or ""


def is_host(who: Identity, club: Club) -> bool:
    return club.memberships.filter(is_host=True, **who.lookup("player__")).exists()


def on_club_boards(clubs: Iterable[Club], closes_at: datetime) -> Q:
    """Matches the rows of players who count in a day or period which closes at `closes_at`.

    Leaving the public boards makes no difference here.
    """
    joined = Q(player__memberships__club__in=clubs, player__memberships__joined_at__lt=closes_at)
    return joined & ~Q(ranking.is_hidden("player"))


def club_standings(clubs: Iterable[Club], closes_at: datetime) -> QuerySet[Standing]:
    """The members' standings that count in a day or period which closes at `closes_at`.

    A standing comes once for each club that it counts in. An admin's removal is in the scores
    already.
    """
    joined = (
        Standing.objects.filter(on_club_boards(clubs, closes_at))
        .annotate(club_id=F("player__memberships__club"))
        .alias(joined_at=F("player__memberships__joined_at"))
    )
    set_aside = SetAside.objects.filter(
        club=OuterRef("club_id"), date=OuterRef("date"), player=OuterRef("player")
    )
    return joined.filter(~Exists(set_aside))


def who_began(club: Club, day: date) -> set[int]:
    """The player ids of members who started that Daily on its day, whatever came of it."""
    standings = Standing.objects.filter(date=day, player__memberships__club=club)
    return set(standings.values_list("player_id", flat=True))


def set_asides(club: Club, day: date | None = None) -> QuerySet[SetAside]:
    """The set-aside results of the club's present members, newest first."""
    found = club.set_asides.filter(player__memberships__club=club).select_related("player__user")
    return (found.filter(date=day) if day else found).order_by("-date", "pk")


def latest_challenges(club: Club, count: int) -> list[Challenge]:
    return list(
        club.challenges.select_related("maker__user").order_by("-created_at", "-pk")[:count]
    )
