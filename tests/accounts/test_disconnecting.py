"""An account's identity at the provider, in the admin."""

import pytest

from games.models import SignOn
from tests.accounts.test_people import page_of


@pytest.mark.parametrize("has_password", [True, False])
def test_the_admin_disconnects_only_an_account_that_has_a_password(admin_client, ann, has_password):
    ann.set_password("five dice in a cup" if has_password else None)
    ann.save()
    page = page_of(ann)
    assert "Disconnect" not in admin_client.get(page).text
    SignOn.objects.create(user=ann, issuer="https://id.test", subject="ann-7")
    assert "ann-7 at https://id.test" in admin_client.get(page).text

    reply = admin_client.post(page_of(ann, "disconnect"), follow=True)
    ann.refresh_from_db()
    assert ("Choose a password before" in reply.text) is not has_password
    assert (SignOn.objects.count(), ann.sign_outs) == ((0, 1) if has_password else (1, 0))
