from datetime import timedelta
from random import Random

import pytest
from playwright.sync_api import expect

from games.coach.queries import puzzle_for
from games.lib import time
from games.maintenance import demo
from games.models import Exercise, Game, Mistake, Player
from games.rules import MODES
from tests.browser.table import DESKTOP
from tests.browser.test_modes import check_fits_a_phone
from tests.factories import finished, play_on
from tests.strategies import at_random


@pytest.mark.smoke
def test_a_guests_game_follows_them_to_an_account_and_a_second_browser(phone, desktop):
    phone.go("/?mode=traditional").play_turns(1)
    play_on(Game.objects.get())
    phone.enter("Cy", new=True)
    score = str(Game.objects.get().score)
    desktop.enter(" CY ")
    desktop.page.get_by_role("link", name="History").click()
    expect(desktop[".scorecards .score"]).to_have_text(score)
    desktop.page.get_by_role("link", name="Stats").click()
    expect(desktop["#played"]).to_have_text("1")
    desktop[".bests"].get_by_role("link", name=score).click()
    expect(desktop[".turns li"]).to_have_count(12)
    desktop.page.emulate_media(media="print")
    expect(desktop["#play-again"]).to_be_hidden()
    expect(desktop[".turns li"].last).to_be_visible()


def test_a_finger_on_the_calendar_opens_the_month_and_a_mouse_the_day(phone, desktop, ann):
    finished(ann)
    for table, opened in ((phone, "month="), (desktop, "since=")):
        table.enter("Ann").go("/stats/")[".year rect"].click(force=True)
        expect(table[".scorecards .score"]).to_have_count(1)
        assert opened in table.page.url


def test_a_newcomers_pages_are_accessible(phone):
    account = [f"/accounts/{page}/" for page in ("login", "signup", "password/reset")]
    for page in ["/rules/", "/history/", "/stats/", "/practice/", "/daily/", *account]:
        phone.go(page).check_accessible()


def test_pages_full_of_games_are_accessible(phone, ann):
    random, player = Random(0), Player.objects.create(user=ann)
    list(demo.play_games(player, 26, 3, random))
    list(demo.play_games(player, 10, 3, random, MODES["daily"]))
    phone.enter("Ann")
    closed = f"/daily/{time.today() - timedelta(days=2)}/"
    account = [f"/accounts/{page}" for page in ("", "email/", "delete/", "password/change/")]
    for page in [
        "/history/",
        "/stats/",
        "/stats/?mode=daily",
        "/stats/?mode=rush",
        closed,
        *account,
    ]:
        phone.go(page).check_accessible()
    for page in ("/history/?since=soon", "/nowhere"):
        phone.go(page).check_accessible()
        assert "status of 40" in phone.errors.pop()


def test_the_review_leads_with_plain_words_and_opens_its_alternatives(phone, ann):
    game = finished(ann, choose=at_random(Random(1)))
    phone.enter("Ann").go(game.get_absolute_url())["#review"].click()
    expect(phone["#score"]).to_have_text(str(game.score))
    expect(phone[".comparison"].first).to_be_in_viewport(ratio=1)
    expect(phone[".chart .marker"]).to_have_count(2)
    phone["#choices summary"].press("Enter")
    phone[".positions a"].nth(2).press("Enter")
    expect(phone[".step:visible"]).to_have_count(1)
    expect(phone[".step:target tr.own"]).to_be_visible()
    phone.check_accessible()


def test_a_mistake_is_tried_again_on_the_tray_and_card(phone, ann):
    finished(ann, choose=at_random(Random(1)))
    phone.enter("Ann").go("/practice/")
    check_fits_a_phone(phone)
    for mistake in Mistake.objects.order_by("-cost"):
        phone.check_accessible()
        best = puzzle_for(mistake).decision.position.best
        for die in best.hold:
            phone[f"#die-{die}"].tap()
        phone[f"#row-{best.category.key}" if best.category else "#roll"].tap()
        if best.category:
            phone.tap("#confirm")
        expect(phone["h1"]).to_have_text("That’s the best move!")
        phone.check_accessible()
        phone["#next"].click()
    expect(phone["main"]).to_contain_text("All solved")


def test_a_newcomer_starts_a_set_and_reaches_its_summary(phone):
    phone.go("/practice/").check_accessible()
    phone["#start-set"].click()
    expect(phone["h1"]).to_contain_text("1 of 10")
    check_fits_a_phone(phone)
    phone.check_accessible()
    Exercise.objects.filter(number__gt=1).update(skipped=True)
    phone["button.row:enabled"].first.tap()
    phone.tap("#confirm")
    phone["#next"].click()
    expect(phone["h1"]).to_contain_text("of 1 right")
    phone.check_accessible()


@pytest.mark.smoke
def test_a_hint_warns_and_then_shows_the_best_options(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.tap("#hint")
    expect(phone["#asked"]).to_contain_text("With a hint, this game counts")
    check_fits_a_phone(phone)
    assert not Game.objects.get().coached
    phone.tap("#agree")
    expect(phone[".hints li"]).to_have_count(3)
    check_fits_a_phone(phone)
    phone.check_accessible()
    phone.page.reload()
    expect(phone[".counters"]).to_contain_text("Coached")


def test_a_reviewer_removes_a_daily_result_and_the_public_board_changes(open_table, reviewer):
    for name in ("Cy", "Di"):
        player = open_table(permissions=["clipboard-read", "clipboard-write"])
        player.enter(name, new=True).go("/?daily=1").play_turns(13)
    player["#share"].press("Enter")
    expect(player["#share"]).to_have_text("Copied")
    copied = player.page.evaluate("navigator.clipboard.readText()")
    player.page.evaluate("() => { navigator.share = async (data) => (window.shared = data.text) }")
    player["#share"].press("Enter")
    assert copied == player.page.evaluate("shared")
    assert "points, joint 1st of 2" in copied
    player.page.get_by_role("link", name="See the leaderboard").click()
    expect(player["#first-attempts tbody bdi"]).to_have_text(["Cy", "Di"])

    admin = open_table(DESKTOP).enter("Rae").go("/admin/games/dailyboard/")
    admin["#result_list tbody a"].click()
    admin["#attempts"].get_by_role("link", name="Di").click()
    expect(admin["#rolls tbody tr"]).to_have_count(13)
    admin.page.get_by_role("link", name="Take off the leaderboards").click()
    admin.page.get_by_label("Reason").fill("Played on a friend's dice")
    admin.page.get_by_role("button", name="Confirm").click()
    expect(admin[".messagelist"]).to_contain_text("Took Di’s")

    player.page.reload()
    expect(player["#first-attempts tbody bdi"]).to_have_text(["Cy"])
    expect(player[".warning"]).to_contain_text("Played on a friend's dice")
    player.check_accessible()
