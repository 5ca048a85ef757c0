"""Several people on one device: Switch player, and pages that one of them left open."""

import pytest

from games.accounts import services
from games.models import User
from games.web.kept import kept_players
from tests.factories import keep

ENDINGS = {
    "signed out everywhere": services.sign_out_everywhere,
    "new password": lambda user: User.objects.filter(pk=user.pk).update(password="new"),
    "deactivated": lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
    "made staff": lambda user: User.objects.filter(pk=user.pk).update(is_staff=True),
    "deleted": services.delete_account,
}


def kept_on(client):
    return kept_players(client.get("/rules/").wsgi_request)


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_ends_a_sign_in_forgets_a_kept_account(client, ann, bob, ending):
    keep(client, ann, bob)
    assert kept_on(client) == [ann, bob]
    ENDINGS[ending](ann)
    assert kept_on(client) == [bob]
