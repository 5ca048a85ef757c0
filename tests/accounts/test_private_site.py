import pytest
from django.test import Client

from games.models import Club, User
from tests.accounts.test_accounts import sign_in, sign_up
from tests.clubs.helpers import club_of
from tests.factories import finished
from tests.pages import text, url
from tests.visitor import PASSWORD


@pytest.fixture
def invite(clock, ann):
    return club_of(ann).invite_path


@pytest.mark.parametrize(
    ("setting", "plainly", "invited"),
    [("open", True, True), ("invite", False, True), ("closed", False, False)],
)
def test_pages_offer_only_the_sign_up_that_will_be_taken(
    settings, invite, guest, as_guest, setting, plainly, invited
):
    settings.SIGNUPS = setting
    pages = [url(finished(guest, "daily")), "/daily/", "/tables/2026-12/", "/history/", "/stats/"]
    pages += ["/clubs/", "/accounts/login/"]
    offers = dict.fromkeys(pages, plainly)
    offers |= dict.fromkeys([invite, f"/accounts/login/?next={invite}"], invited)
    assert {page: "/accounts/signup/" in as_guest.get(page).text for page in offers} == offers
    assert as_guest.post(invite, follow=True).status_code == 200

    assert sign_up(Client(), "Cy").status_code == (302 if plainly else 403)
    assert sign_up(Client(), "Di", next=invite).status_code == (302 if invited else 403)
    assert User.objects.count() == 1 + plainly + invited
    assert Club.objects.get().memberships.count() == 1 + invited


def test_a_link_that_was_renewed_or_a_full_club_lets_nobody_in(settings, invite, monkeypatch):
    settings.SIGNUPS = "invite"
    assert "you need an invite link" in text(sign_up(Client(), "Cy", next="/clubs/join/old/"))
    monkeypatch.setattr("games.core.membership.MEMBERS_EACH", 1)
    assert sign_up(Client(), "Cy", next=invite).status_code == 403


def test_the_admin_adds_accounts_to_a_closed_site(settings, admin_client):
    settings.SIGNUPS = "closed"
    assert "Only the admin can add accounts" in text(Client().get("/accounts/signup/"))
    fields = {"username": "Cy", "password1": PASSWORD, "password2": PASSWORD}
    admin_client.post("/admin/games/user/add/", fields)
    assert sign_in(Client(), "Cy").status_code == 302
