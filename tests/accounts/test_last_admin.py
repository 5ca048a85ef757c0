from functools import partial
from itertools import count

import pytest
from django.contrib.admin.models import LogEntry

from games.accounts import services
from games.models import User
from tests.accounts.test_sign_in_race import interrupt
from tests.factories import UserFactory
from tests.pages import text
from tests.visitor import PASSWORD

RIGHTS = {"is_active": True, "is_staff": True, "is_superuser": True}
USERS = "/admin/games/user/"


def untick(right, user):
    fields = {"username": user.username, **{name: "on" for name in RIGHTS if name != right}}
    return f"{USERS}{user.pk}/change/", fields


def bulk_delete(*users):
    ids = [user.pk for user in users]
    return USERS, {"action": "delete_selected", "_selected_action": ids, "post": "yes"}


WAYS = {
    "account page": lambda user: ("/accounts/delete/", {"password": PASSWORD}),
    "delete": lambda user: (f"{USERS}{user.pk}/delete/", {"post": "yes"}),
    "bulk delete": bulk_delete,
    "password off": lambda user: (
        f"{USERS}{user.pk}/password/",
        {"usable_password": "false", "unset-password": "1"},
    ),
    **{right: partial(untick, right) for right in RIGHTS},
}


def admins():
    return list(User.objects.filter(**RIGHTS).exclude(password__startswith="!"))


@pytest.mark.parametrize("way", WAYS)
def test_an_admin_can_step_down_only_once_there_is_another(db, client_of, way):
    last = UserFactory(**RIGHTS)
    for right in RIGHTS:  # none of these could take over
        UserFactory(**RIGHTS | {right: False})
    User.objects.create_superuser("Locked out")
    client = client_of(last)
    assert "without an admin" in text(client.post(*WAYS[way](last), follow=True))
    assert (admins(), LogEntry.objects.count()) == ([last], 0)
    heir = UserFactory(**RIGHTS)
    client.post(*WAYS[way](last))
    assert admins() == [heir]


def test_a_selection_that_holds_every_admin_loses_nobody(ann, client_of):
    both = [UserFactory(**RIGHTS), UserFactory(**RIGHTS)]
    reply = client_of(both[0]).post(*bulk_delete(ann, *both), follow=True)
    assert "without an admin" in text(reply)
    assert User.objects.count() == 3


def demote(user):
    user.is_superuser = False
    services.save_edited(user)


@pytest.mark.parametrize("remove", [demote, services.delete_account])
def test_of_two_admins_who_remove_each_other_at_once_one_stays(transactional_db, remove):
    def attempt(way, user):
        try:
            way(user)
        except services.LastAdmin:
            refused.append(user)

    for statement in count(0, 3):
        User.objects.all().delete()
        one, other, refused = UserFactory(**RIGHTS), UserFactory(**RIGHTS), []
        raced = interrupt(
            partial(attempt, remove, one), partial(attempt, demote, other), at=statement
        )
        assert len(refused) == 1
        assert admins() == refused
        if not raced:
            break
