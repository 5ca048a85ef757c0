"""Makes, changes and deletes an account, ends its sign-ins, and deletes guests who have gone."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace

from games.accounts.queries import Role, admins, is_admin, role_of, signed_on_as, uses_password
from games.clubs.services import leave_every_club
from games.core import counting, deleting
from games.core.seats import seat_named
from games.core.transactions import (
    lock_again,
    lock_all,
    lock_first,
    lock_player,
    queued_transaction,
)
from games.daily.services import refresh_standing, refresh_visibility
from games.lib import names, time
from games.models import (
    Challenge,
    Clearance,
    Game,
    Identity,
    Player,
    Removal,
    RetiredName,
    Share,
    SignOn,
    User,
)
from games.moderation import new_names
from games.moderation.services import refresh_player_evidence
from games.rules import Refusal
from games.web.sessions import GUEST_LIFETIME

GAMES_A_STEP = 25


class NameRefused(Refusal):
    sentence = "{reason}"


class SomeoneElses(Refusal):
    sentence = "That sign-in belongs to another account, so nothing was changed."


class OnlyWayIn(Refusal):
    sentence = "An account needs a password before it can be disconnected."


class RenamedSince(Refusal):
    sentence = "Their name has changed since you opened that page, so nothing was done."


class LastAdmin(Refusal):
    sentence = "That would leave the site without an admin. Make someone else an admin first."


def check_an_admin_stays(leaving: Collection[User]) -> None:
    """Raises LastAdmin if these accounts, as they are stored, are all the admins that there are."""
    ids = {user.pk for user in leaving}
    if User.objects.filter(pk__in=ids, is_superuser=True).exists():
        present = {admin.pk for admin in admins()}
        if present and present <= ids:
            raise LastAdmin


def check_edit(edited: User) -> None:
    """Raises LastAdmin if storing this account would leave the site with no admin."""
    if edited.pk and not is_admin(edited):
        check_an_admin_stays([edited])


@queued_transaction()
def create(user: User, *, listed: bool = True, by_admin: bool = False) -> None:
    _claim(user.username, None, by_admin=by_admin)
    user.save()
    new_names.note(user)
    if not listed:
        set_listed(user, False)


@queued_transaction()
def create_signed_on(name: str, issuer: str, subject: str, *, listed: bool = True) -> User:
    """Makes an account with no password for someone whom the provider vouches for.

    If they have made one meanwhile, it returns that.
    """
    _take_turn()
    if known := signed_on_as(issuer, subject):
        return known
    user = User(username=name)
    user.set_unusable_password()
    create(user, listed=listed)
    SignOn.objects.create(user=user, issuer=issuer, subject=subject)
    return user


@queued_transaction()
def connect(user: User, issuer: str, subject: str) -> None:
    """Lets the account sign in as this person at the provider, and as nobody else."""
    _take_turn()
    lock_again(user)
    if signed_on_as(issuer, subject) not in (None, user):
        raise SomeoneElses
    SignOn.objects.update_or_create(user=user, defaults={"issuer": issuer, "subject": subject})


def check_disconnect(user: User) -> None:
    if not uses_password(user):
        raise OnlyWayIn


@queued_transaction()
def disconnect(user: User) -> None:
    """Removes the account's identity at the provider, and ends every sign-in, which it may hold."""
    check_disconnect(lock_again(user))
    if SignOn.objects.filter(user=user).delete()[0]:
        sign_out_everywhere(user)
        user.refresh_from_db(fields=["sign_outs"])


@queued_transaction()
def move_sign_ons(old: str, new: str) -> tuple[int, list[tuple[User, User]]]:
    """Gives the identities at one issuer to another, and returns how many moved.

    With that comes each account that could not move, paired with the one that is in its way.
    """
    _take_turn()
    spellings = old.rstrip("/"), old.rstrip("/") + "/"
    moved, clashes = 0, []
    for sign_on in SignOn.objects.filter(issuer__in=spellings).select_related("user"):
        if later := signed_on_as(new, sign_on.subject):
            clashes.append((sign_on.user, later))
        else:
            moved += SignOn.objects.filter(pk=sign_on.pk).update(issuer=new)
    return moved, clashes


@queued_transaction()
def rename(user: User, name: str) -> None:
    _claim(name, user)
    stored = lock_again(user)  # so that nothing else that the caller's copy holds is written back
    if stored.username != name:
        new_names.note(stored, is_rename=True)
    stored.username, stored.rename_reason = name, ""
    stored.save()


def ask_for_new_name(user: User, name: str, reason: str) -> None:
    """Retires the account's name, and puts a stand-in wherever it was, until they choose another.

    Nothing ties a seat or a guest's entry to the person whom it names, so every one that bears
    the name loses it. They are found before the transaction, so that no write waits for the search.
    """

    @cache
    def bears_it(shown: str) -> bool:
        return seat_named([shown], name) is not None or names.passes_for(shown, name)

    seated = Game.objects.exclude(names=[]).values_list("pk", "names")
    tables = [pk for pk, seats in seated.iterator() if any(map(bears_it, seats))]
    entered = Game.objects.exclude(entrant_name="").values_list("pk", "entrant_name")
    entries = [pk for pk, shown in entered.iterator() if bears_it(shown)]
    made = Challenge.objects.exclude(maker_name="").values_list("pk", "maker_name")
    challenges = Challenge.objects.filter(pk__in=[pk for pk, shown in made if bears_it(shown)])
    with queued_transaction():
        stand_in = _retire(user, name, reason)
        player = lock_player(Identity(user.pk))
        _admin_log_about(User.objects.filter(pk=user.pk), [player.pk]).update(
            object_repr=Replace("object_repr", Value(name), Value(stand_in)),
            change_message=Replace("change_message", Value(name), Value(stand_in)),
        )
        lock_all(challenges)
        challenges.update(maker_name=stand_in)
        lock_all(Game.objects.filter(pk__in=[*tables, *entries]))
        Game.objects.filter(pk__in=entries).update(entrant_name=stand_in)
        for pk, seats in seated.filter(pk__in=tables):
            renamed = [stand_in if bears_it(seat) else seat for seat in seats]
            Game.objects.filter(pk=pk).update(names=renamed)
        for model in (Removal, Clearance):  # which a reviewer signs
            model.objects.filter(made_by=name).update(made_by=stand_in)
            model.objects.filter(undone_by=name).update(undone_by=stand_in)


def _retire(user: User, name: str, reason: str) -> str:
    """Retires the account's name, and returns the stand-in that it has instead."""
    _take_turn()
    stored = lock_again(user)
    if stored.username != name:
        raise RenamedSince
    spelling, look, written_look = names.digests(name)
    RetiredName.objects.create(user=stored, spelling=spelling, look=look, written_look=written_look)
    while User.objects.why_refused(stand_in := f"Player {100_000 + secrets.randbelow(900_000)}"):
        pass
    stored.username, stored.rename_reason = stand_in, reason
    stored.save()
    return stand_in


@queued_transaction()
def set_active(user: User, is_active: bool) -> None:
    _take_turn()
    stored = lock_again(user)
    stored.sign_outs += stored.is_active != is_active  # so that no older session or link works
    stored.is_active = is_active
    check_edit(stored)
    stored.save()


@queued_transaction()
def set_role(user: User, role: Role, groups: Iterable[Group] = ()) -> None:
    """Gives the account a role, and a reviewer these groups. A player keeps no rights.

    Any other change ends their sessions and links, which someone with fewer rights may hold.
    """
    _take_turn()
    stored = lock_again(user)
    before = role_of(stored), set(stored.groups.all())
    stored.is_staff, stored.is_superuser = role is not Role.PLAYER, role is Role.ADMIN
    check_edit(stored)
    if role is Role.PLAYER:
        stored.groups.clear()
        stored.user_permissions.clear()
    else:
        if role is Role.REVIEWER:
            stored.groups.set(groups)
        stored.sign_outs += before != (role, set(stored.groups.all()))
    stored.save()


@queued_transaction()
def add_missing_players() -> None:
    """Gives each account that Django made the `Player` by which the admin lists people."""
    missing = list(User.objects.filter(player=None).values_list("pk", flat=True))
    ids = lock_all(User.objects.filter(pk__in=missing))
    Player.objects.bulk_create([Player(user_id=pk) for pk in ids], ignore_conflicts=True)


@queued_transaction()
def store_password(user: User) -> None:
    """Stores the user's new password alone, which Django's forms would save with every field."""
    lock_again(user)
    user.save(update_fields=["password"])


@queued_transaction()
def sign_out_everywhere(user: User) -> None:
    """Ends every session of the account, and every link that it has made."""
    stored = lock_again(user)
    stored.sign_outs += 1
    stored.save(update_fields=["sign_outs"])


def _take_turn() -> None:
    """Locks the one row that all claims on names, and all changes to who is an admin, share.

    No constraint can tell lookalikes apart, or count admins.
    """
    lock_all(ContentType.objects.filter(app_label="games", model="user"))


def _claim(name: str, own: User | None, *, by_admin: bool = False) -> None:
    """Raises NameRefused unless the name is free, and keeps it so until the transaction ends."""
    _take_turn()
    if reason := User.objects.why_refused(name, own, by_admin=by_admin):
        raise NameRefused(reason=reason)


@queued_transaction()
def set_listed(user: User, listed: bool) -> None:
    player = lock_player(Identity(user.pk))
    Player.objects.filter(pk=player.pk).update(listed=listed)
    refresh_visibility(player.pk)


@queued_transaction()
def set_email(user: User, email: str) -> None:
    lock_again(user)
    user.email = email.lower()
    user.save(update_fields=["email"])
    # allauth would otherwise go on sending resets to the address given at sign-up.
    user.emailaddress_set.all().delete()  # type: ignore[attr-defined]


@queued_transaction()
def delete_account(user: User) -> None:
    _delete(Player.objects.filter(user_id=user.pk), User.objects.filter(pk=user.pk))


def delete_players(players: QuerySet[Player]) -> int:
    """Deletes the players one at a time, so that other writes get a turn in between."""
    doomed = list(players.values_list("pk", "user_id"))
    for player_id, user_id in doomed:
        with queued_transaction():
            player = players.filter(pk=player_id)
            if player.exists():  # they may have come back since
                _delete(player, User.objects.filter(pk=user_id or 0))
    return len(doomed)


def delete_expired_guests() -> int:
    cutoff = time.today() - GUEST_LIFETIME
    return delete_players(Player.objects.filter(user=None, deleted_at=None, last_seen__lt=cutoff))


def _delete(players: QuerySet[Player], users: QuerySet[User]) -> None:
    """Deletes a player and their account, either of which may be missing."""
    if leaving := list(users):
        _take_turn()
        check_an_admin_stays(leaving)
    owners = deleting.lock_for_players(players, users)
    _admin_log_about(users, owners).update(object_repr="(deleted)", change_message="")
    leave_every_club(owners)
    deleting.vacate_places(owners)
    Challenge.objects.filter(maker__in=owners).update(maker=None, maker_name="")
    for player in Player.objects.filter(pk__in=owners):
        if _fits_a_step(player):
            player.delete()
        else:
            _put_out_of_reach(player)
    users.delete()


def _admin_log_about(users: QuerySet[User], owners: list[int]) -> QuerySet[LogEntry]:
    """The entries of the admin's log that may hold their names, or reasons given about them."""
    theirs = [model.objects.filter(player__in=owners) for model in (Game, Removal, Clearance)]
    about = Q()
    for rows in (users, Player.objects.filter(pk__in=owners), *theirs):
        about |= Q(
            content_type=ContentType.objects.get_for_model(rows.model),
            object_id__in=rows.values_list(Cast("pk", TextField())),
        )
    return LogEntry.objects.filter(about)


def _fits_a_step(player: Player) -> bool:
    return not player.games.all()[GAMES_A_STEP:].exists()


def _put_out_of_reach(player: Player) -> None:
    """Makes the player a guest whom no cookie opens, and whom no other player can see."""
    player.user, player.guest_key = None, f"deleted-{player.pk}"  # which is no secret's hash
    deleting.finish_later(player)
    player.device_links.all().delete()
    player.guest_keys.all().delete()
    player.set_asides.all().delete()
    Share.objects.filter(game__player=player).delete()
    player.games.filter(challenge__isnull=False).update(challenge=None)
    player.games.filter(former_challenge__isnull=False).update(former_challenge=None)
    refresh_visibility(player.pk)


def has_deleted_players() -> bool:
    return Player.objects.filter(deleted_at__isnull=False).exists()


def finish_deleting_players() -> Iterator[None]:
    """Deletes what is left of deleted players, yielding after each step."""
    while has_deleted_players():
        with queued_transaction():
            if player := lock_first(Player.objects.filter(deleted_at__isnull=False)):
                _delete_some_games(player)
        yield


def _delete_some_games(player: Player) -> None:
    """Deletes a few of a locked player's games, and with the last of them the player.

    It takes one Daily's at most, and its first attempt last, so that what is left audits clean.
    """
    if _fits_a_step(player):
        lock_all(player.games.all())
        player.delete()
        return
    day = player.games.latest("started_at").date
    games = player.games.filter(date=day)
    games = games.order_by(counting.replay_column().desc()) if day else games
    some = Game.objects.filter(pk__in=list(games.values_list("pk", flat=True)[:GAMES_A_STEP]))
    lock_all(some)
    some.delete()
    if day:
        refresh_standing(player.pk, day)
        refresh_player_evidence(player.pk)
