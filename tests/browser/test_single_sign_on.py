"""The whole round trip, between a real site and a real provider."""

import pytest
from playwright.sync_api import expect

from tests.browser.table import PHONE, Table
from tests.provider import running_provider
from tests.site import Site


@pytest.mark.parametrize("root", ["", "/yacht"])
def test_an_invited_guest_signs_on_joins_and_later_deletes_the_account(
    browser, tmp_path, monkeypatch, root
):
    def sign_on():
        table["#provider"].press("Enter")
        table["input[name=sub]"].fill("bob-7")
        table["input[name=sub]"].press("Enter")

    with running_provider(monkeypatch) as provider:
        site = Site(tmp_path, YACHT_SIGNUPS="invite", YACHT_PASSWORDS="off", **provider.settings)
        home = site.environment["YACHT_URL"] = f"http://localhost:{site.port}{root}"
        with site, browser.new_context(viewport=PHONE) as context:
            make_club = (
                "from games.models import Identity; from games.clubs import services as clubs; "
                "print(clubs.make(Identity(User.objects.create_user('Ann').pk), 'Kin')[0].invite)"
            )
            invite = site.run("shell", "-v0", "-c", make_club).stdout.strip()
            table = Table(context.new_page()).go(f"{home}/?mode=classic")
            table.press("#roll")

            table.go(f"{home}/accounts/login/")
            expect(table["[type=password]"]).to_have_count(0)
            sign_on()
            expect(table["h1"]).to_have_text("This site is private")

            table.go(f"{home}/clubs/join/{invite}/")["main .primary"].press("Enter")
            sign_on()
            for name in ("ANN", " Bob "):
                table["[name=username]"].fill(name)
                with table.page.expect_navigation():
                    table["[name=username]"].press("Enter")
            expect(table[".toasts"]).to_contain_text("We’ve added your 1 guest game.")
            expect(table[".toasts"]).to_contain_text("Welcome to Kin!")

            context.clear_cookies()
            table.go(f"{home}/").press("#roll")
            table.go(f"{home}/accounts/delete/")
            sign_on()
            table["[name=mine][value='0']"].press("Enter")
            table["main .danger"].press("Enter")
            expect(table[".toasts"]).to_contain_text(
                "Your account and all its games have been deleted."
            )
            assert [error for error in table.errors if "Content Security" in error] == []


def test_two_people_sign_on_in_turn_though_the_provider_remembers_the_first(
    browser, tmp_path, monkeypatch
):
    def sign_on_as(name):
        table["#provider"].press("Enter")
        table["input[name=sub]"].fill(name)
        table["input[name=sub]"].press("Enter")

    def sign_up_as(name):
        sign_on_as(name)
        table["[name=username]"].fill(name)
        table["[name=username]"].press("Enter")
        expect_to_be(name)

    def expect_to_be(name):
        table["#roll"].wait_for()
        expect(table.go(f"{home}/accounts/")["h1"]).to_have_text(name)

    def press(label):
        with table.page.expect_navigation():
            table.page.locator("main").get_by_role("button", name=label, exact=True).press("Enter")

    with (
        running_provider(monkeypatch) as provider,
        Site(tmp_path, YACHT_WORKERS="1", **provider.settings) as site,
        browser.new_context(viewport=PHONE) as context,
    ):
        home = f"http://localhost:{site.port}"
        table = Table(context.new_page()).go(f"{home}/accounts/login/")
        sign_up_as("Ann")
        press("Sign out")
        table.go(f"{home}/accounts/login/")
        sign_up_as("Bob")
        press("Switch player")
        press("Someone new")
        sign_on_as("Ann")
        expect_to_be("Ann")

        # A browser that only the provider knows is asked nothing.
        context.clear_cookies(domain="localhost")
        table.go(f"{home}/accounts/login/")["#provider"].press("Enter")
        expect_to_be("Ann")
