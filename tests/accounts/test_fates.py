"""What becomes of each row that refers to a player, at a sign-in and when the account goes.

A new model that refers to a `Player` or a `User` fails here until it has a fate in the tables
below, a row in `one_of_each`, and code in `accounts/merge.py` or `accounts/services.py` to match.
"""

from allauth.account.models import EmailAddress
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission

from games import models
from games.accounts import deletion, merge
from games.lib import time
from games.models import Player, User
from games.stats.sums import Sums
from tests.factories import finished

MERGED, DROPPED, DELETED, KEPT = "merged", "dropped", "deleted", "kept"

# At a sign-in, and then when the account goes. What is merged may also be worked out afresh.
OF_A_PLAYER = {
    "games.Game.player": (MERGED, DELETED),
    "games.Standing.player": (MERGED, DELETED),
    "games.PeriodTotal.player": (MERGED, DELETED),
    "games.PlayerEvidence.player": (MERGED, DELETED),
    "games.Removal.player": (MERGED, DELETED),
    "games.PracticeSet.player": (MERGED, DELETED),
    "games.Repeat.player": (MERGED, DELETED),
    "games.Challenge.maker": (MERGED, KEPT),  # for its other entrants
    "games.GuestKey.player": (MERGED, DELETED),  # where it opens nothing
    "games.DeviceLink.player": (DROPPED, DELETED),  # a guest's link must not open an account
    "games.Subtotal.player": (DROPPED, DELETED),  # added up again when next needed
    # Only an account can have these.
    "games.Clearance.player": (DROPPED, DELETED),
    "games.Membership.player": (DROPPED, DELETED),
    "games.SetAside.player": (DROPPED, DELETED),
}
OF_A_USER = {
    "games.Player.user": DELETED,
    "games.Import.user": DELETED,
    "games.SignOn.user": DELETED,
    "games.NewName.user": DELETED,
    "games.NewName_seen_by.user": DELETED,
    "games.Claim.user": DELETED,
    "games.RetiredName.user": KEPT,  # as hashes, so that nobody takes it
    "games.User_groups.user": DELETED,
    "games.User_user_permissions.user": DELETED,
    "account.EmailAddress.user": DELETED,
    "admin.LogEntry.user": DELETED,
}


def one_of_each(owner):
    game, now = finished(owner, "daily"), time.now()
    own, club = {"player": game.player}, models.Club.objects.create(name="Kin", created_at=now)
    models.Removal.objects.create(**own, game=game, made_at=now, undone_at=now)
    models.PracticeSet.objects.create(**own)
    models.Repeat.objects.create(**own, due_at=now)
    models.Challenge.objects.create(maker=game.player, mode="classic", created_at=now)
    models.GuestKey.objects.create(**own, digest="linked")
    models.DeviceLink.objects.create(**own, expires_at=now)
    models.Clearance.objects.create(**own, made_at=now)
    models.Membership.objects.create(**own, club=club, joined_at=now)
    models.SetAside.objects.create(**own, club=club, date=game.date)
    Sums.of(game.player_id, now).subtotal(1).save()
    if user := game.player.user:
        models.Import.objects.create(user=user, games=0)
        models.SignOn.objects.create(user=user)
        models.NewName.objects.create(user=user).seen_by.add(user)
        models.RetiredName.objects.create(user=user)
        models.Claim.objects.create(game=game, seat=1, user=user)
        user.groups.add(Group.objects.create(name="Friends"))
        user.user_permissions.add(Permission.objects.first())
        EmailAddress.objects.create(user=user)
        LogEntry.objects.create(user=user, action_flag=CHANGE)


def references_to(model):
    """Each foreign key to the model by its name, with the rows that have it."""
    hidden_too = model._meta.get_fields(include_hidden=True)
    keys = [each.field for each in hidden_too if each.auto_created and not each.concrete]
    return {str(key): key.model.objects.all() for key in keys if not key.many_to_many}


def test_every_reference_to_a_player_has_a_fate():
    assert references_to(Player).keys() == OF_A_PLAYER.keys()
    assert references_to(User).keys() == OF_A_USER.keys()


def test_a_sign_in_merges_or_drops_each_of_a_guests_rows(clock, guest, ann):
    one_of_each(guest)
    assert all(rows.exists() for rows in references_to(Player).values())
    merge.merge_into_account(ann, guest.guest_key)
    for name, rows in references_to(Player).items():
        owners = set(rows.values_list(name.rpartition(".")[2], flat=True))
        assert owners == ({ann.player.pk} if OF_A_PLAYER[name][0] == MERGED else set()), name


def test_deleting_an_account_deletes_or_keeps_each_of_its_rows(clock, ann):
    one_of_each(ann)
    references = references_to(Player) | references_to(User)
    assert all(rows.exists() for rows in references.values())
    deletion.delete_account(ann)
    fates = {name: fate for name, (_, fate) in OF_A_PLAYER.items()} | OF_A_USER
    assert {name: KEPT if rows.exists() else DELETED for name, rows in references.items()} == fates
