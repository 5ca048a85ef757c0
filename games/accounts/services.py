"""Makes and changes an account, and ends its sign-ins."""

import secrets
from collections.abc import Collection, Iterable
from functools import cache

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace

from games.accounts.queries import Role, admins, is_admin, role_of, signed_on_as, uses_password
from games.core.deleting import forget_subtotals
from games.core.seats import seat_named
from games.core.transactions import lock_again, lock_all, lock_player, queued_transaction
from games.daily.services import refresh_visibility
from games.lib import names
from games.models import Clearance, Game, Identity, Player, Removal, RetiredName, SignOn, User
from games.models.game import original_column
from games.models.player import NameRefused
from games.moderation import new_names
from games.rules import Refusal


class SomeoneElses(Refusal):
    sentence = "That sign-in belongs to another account, so nothing changed."


class OnlyWayIn(Refusal):
    sentence = "Choose a password before you disconnect."


class RenamedSince(Refusal):
    sentence = "Their name has changed since you opened that page, so nothing happened."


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
    take_turn()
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
    take_turn()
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
    take_turn()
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

    That is in their own games, and in those where they hold a seat. A stranger's seat of the same
    name is somebody else's. The search comes first, so that no write waits for it.
    """

    @cache
    def bears_it(shown: str) -> bool:
        return seat_named([shown], name) is not None or names.passes_for(shown, name)

    own = Game.objects.filter(player__user=user)
    originals = own.filter(imported=False).exclude(names=[]).values(source=original_column())
    shared = Q(uuid__in=originals) | Q(original__in=originals)
    promised = Q(pk__in=user.claims.values("game"))
    theirs = Game.objects.filter(Q(pk__in=own) | shared | promised)
    seated = theirs.exclude(names=[]).values_list("pk", "names")
    tables = [pk for pk, seats in seated.iterator() if any(map(bears_it, seats))]
    entered = own.exclude(entrant_name="").values_list("pk", "entrant_name")
    entries = [pk for pk, shown in entered.iterator() if bears_it(shown)]
    with queued_transaction():
        stand_in = _retire(user, name, reason)
        seated_with = Game.objects.filter(pk__in=tables).values("player")
        owners = lock_all(Player.objects.filter(Q(user=user) | Q(pk__in=seated_with)))
        player = lock_player(Identity(user.pk))
        admin_log_about(User.objects.filter(pk=user.pk), [player.pk]).update(
            object_repr=Replace("object_repr", Value(name), Value(stand_in)),
            change_message=Replace("change_message", Value(name), Value(stand_in)),
        )
        for owner in owners:
            forget_subtotals(owner)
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
    take_turn()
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
    take_turn()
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
    take_turn()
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


def take_turn() -> None:
    """Locks the one row that all claims on names, and all changes to who is an admin, share.

    No constraint can tell lookalikes apart, or count admins.
    """
    lock_all(ContentType.objects.filter(app_label="games", model="user"))


def _claim(name: str, own: User | None, *, by_admin: bool = False) -> None:
    """Raises NameRefused unless the name is free, and keeps it so until the transaction ends."""
    take_turn()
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


def admin_log_about(users: QuerySet[User], owners: list[int]) -> QuerySet[LogEntry]:
    """The entries of the admin's log that may hold their names, or reasons given about them."""
    theirs = [model.objects.filter(player__in=owners) for model in (Game, Removal, Clearance)]
    about = Q()
    for rows in (users, Player.objects.filter(pk__in=owners), *theirs):
        about |= Q(
            content_type=ContentType.objects.get_for_model(rows.model),
            object_id__in=rows.values_list(Cast("pk", TextField())),
        )
    return LogEntry.objects.filter(about)
