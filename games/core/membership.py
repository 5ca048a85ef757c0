"""Who is in which club, whose results count there, and whom an invitation lets in."""

from collections.abc import Iterable
from datetime import date, datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from games.core import ranking
from games.models import Club, Identity, Membership, SetAside, Standing
from games.models.clubs import MEMBERS_EACH


def clubs_of(who: Identity) -> QuerySet[Club]:
    """The player's clubs, by name. A guest has none."""
    if not who.user_id:
        return Club.objects.none()
    clubs = Club.objects.filter(memberships__player__user_id=who.user_id, memberships__left_at=None)
    return clubs.order_by(Lower("name"), "pk")


def is_in_a_club(who: Identity) -> bool:
    return clubs_of(who).exists()


def own_club(who: Identity, uuid: UUID) -> Club | None:
    return clubs_of(who).filter(uuid=uuid).first()


def removed_from(who: Identity, since: datetime) -> QuerySet[Club]:
    """The clubs whose host has removed the player since then, and which they have not rejoined."""
    stays = Membership.ever.filter(**who.lookup("player__"))
    later = stays.filter(club=OuterRef("club"), pk__gt=OuterRef("pk"))
    removals = stays.filter(~Exists(later), was_removed=True, left_at__gt=since)
    return Club.objects.filter(pk__in=removals.values("club"), deleted_at=None).order_by("pk")


def invited_to(invite: str) -> Club | None:
    return Club.objects.filter(invite=invite).first()


def invited_by_path(path: str | None) -> Club | None:
    """The club whose invite link this is, as the `next` of a sign-up or a sign-in."""
    invite = (path or "").rstrip("/").rpartition("/")[2]
    club = invited_to(invite) if invite and invite.isprintable() else None
    return club if club and club.invite_path == path else None


def size_of(club: Club) -> int:
    return club.memberships.count()


def is_host(who: Identity, club: Club) -> bool:
    return club.memberships.filter(is_host=True, **who.lookup("player__")).exists()


def on_club_leaderboards(clubs: Iterable[Club], closes_at: datetime | Case) -> Q:
    """Matches the rows of players who count in a day or period which closes at `closes_at`.

    Those are its members at the close. Leaving the public leaderboards makes no difference here.
    """
    stay = "player__memberships__"
    joined = Q(**{f"{stay}club__in": clubs}) & member_at(closes_at, stay)
    return joined & ~Q(ranking.is_hidden("player"))


def member_at(moment: datetime | Case, prefix: str = "") -> Q:
    """Matches the stays that take in the moment. A player has at most one in each club."""
    stayed = Q(**{f"{prefix}left_at": None}) | Q(**{f"{prefix}left_at__gte": moment})
    return Q(**{f"{prefix}joined_at__lt": moment}) & stayed


def club_standings(clubs: Iterable[Club], closes_at: datetime | Case) -> QuerySet[Standing]:
    """The members' standings that count in a day or period which closes at `closes_at`.

    A standing comes once for each club that it counts in. An admin's removal is in the scores
    already.
    """
    joined = (
        Standing.objects.filter(on_club_leaderboards(clubs, closes_at))
        .annotate(club_id=F("player__memberships__club"))
        .alias(joined_at=F("player__memberships__joined_at"))
    )
    set_aside = SetAside.objects.filter(
        club=OuterRef("club_id"), date=OuterRef("date"), player=OuterRef("player")
    )
    return joined.filter(~Exists(set_aside))


def set_asides(club: Club, day: date | None = None) -> QuerySet[SetAside]:
    """The set-aside results of the club's present members, newest first."""
    members = club.memberships.values("player")
    found = club.set_asides.filter(player__in=members).select_related("player__user")
    return (found.filter(date=day) if day else found).order_by("-date", "pk")


def may_sign_up(next_path: str | None = None) -> bool:
    """Whether a visitor may make an account, on their way to this address."""
    if settings.SIGNUPS == "invite":
        club = invited_by_path(next_path)
        return club is not None and size_of(club) < MEMBERS_EACH
    return bool(settings.SIGNUPS == "open")
