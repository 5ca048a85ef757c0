from functools import partial
from itertools import count

import pytest
from django.contrib.admin.models import LogEntry

from games.accounts import deletion, services
from games.accounts.queries import Role
from games.models import User
from tests.accounts.test_people import page_of
from tests.accounts.test_sign_in_race import interrupt
from tests.factories import UserFactory
from tests.pages import text
from tests.visitor import PASSWORD

RIGHTS = {"is_active": True, "is_staff": True, "is_superuser": True}
USERS = "/admin/games/user/"


WAYS = {
    "account page": lambda user: ("/accounts/delete/", {"password": PASSWORD}),
    "delete": lambda user: (f"{USERS}{user.pk}/delete/", {"post": "yes"}),
    "reviewer": lambda user: (page_of(user, "role"), {"role": "reviewer"}),
    "player": lambda user: (page_of(user, "role"), {"role": "player"}),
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


def demote(user):
    services.set_role(user, Role.REVIEWER)


def deactivate(user):
    services.set_active(user, False)


@pytest.mark.parametrize("remove", [demote, deactivate, deletion.delete_account])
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
