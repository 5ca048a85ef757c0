"""Two tabs on one tablet, while its players take turns."""

from playwright.sync_api import expect

from games.models import Game


def switch_to(page, name):
    page.locator(".site-menu summary").click()
    page.get_by_role("button", name="Switch player").click()
    page.locator(".players").get_by_role("button", name=name).click()
    expect(page.locator("#board")).to_be_visible()


def test_a_board_left_open_does_not_roll_for_the_next_player(phone, ann):
    phone.enter("Ann").go("/?daily=1")
    other = phone.page.context.new_page()
    other.goto(phone.page.url)
    switch_to(other, "A guest")
    phone.page.bring_to_front()
    phone.tap("#roll")
    expect(phone[".toasts"]).to_contain_text("out of date, so nothing happened")
    assert not Game.objects.exists()
    assert "403" in phone.errors.pop()

    switch_to(phone.page, "Ann")
    phone.press("#roll")
    assert Game.objects.get(date__isnull=False).player.user == ann
