from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.factories import finished
from tests.strategies import best
from tests.visitor import PASSWORD


def test_a_club_runs_across_the_end_of_a_month(open_table, ann, clock):
    clock.move_to(datetime(2026, 11, 30, 20, tzinfo=UTC))
    host = open_table(permissions=["clipboard-read", "clipboard-write"]).enter("Ann").go("/clubs/")
    host.page.get_by_label("Club name").fill("The Lees")
    host.page.get_by_role("button", name="Create club").click()
    host.page.get_by_role("button", name="Invite people").click()
    expect(host["#invite"]).to_have_text("Copied")
    link = host.page.evaluate("navigator.clipboard.readText()").split()[-1]
    won = finished(ann, "daily", best)

    friend = open_table().go("/?daily=1")
    friend.play_turns(13)
    friend.go(link).check_accessible()
    friend.page.get_by_role("link", name="Sign up and join").click()
    friend.page.get_by_label("Username").fill("Cy")
    friend.page.get_by_label("Password").fill(PASSWORD)
    friend["button.primary"].click()
    expect(friend["#today tbody bdi"]).to_have_text(["Ann", "Cy"])
    friend.page.get_by_role("link", name="Compare with Ann").click()
    expect(friend["h1"]).to_contain_text("You finished")
    expect(friend.go("/?daily=1")[".club-place"]).to_have_text("The Lees 2nd of 2")

    clock.move_to(datetime(2026, 12, 1, 0, 30, tzinfo=UTC))
    host.page.reload()
    expect(host["#podium"]).to_contain_text("Not final.")
    expect(host["#champions a"]).to_have_count(0)
    clock.move_to(datetime(2026, 12, 1, 9, tzinfo=UTC))
    host.page.reload()
    host.page.get_by_role("button", name="Copy podium").click()
    expect(host["#podium [data-copy]"]).to_have_text("Copied")
    assert f"🥇 Ann {won.score}\n🥈 Cy" in host.page.evaluate("navigator.clipboard.readText()")
    host.check_accessible()
    host.page.get_by_role("link", name="November 2026").click()
    expect(host[".lead"].first).to_have_text("🏆 Ann")
    host.check_accessible()
    host.page.get_by_role("link", name="Next").click()
    expect(host[".empty"]).to_contain_text("Nobody’s on the leaderboard yet")
    expect(host[".club-banner"]).to_contain_text("The Lees")
