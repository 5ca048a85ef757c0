import re

from playwright.sync_api import expect

from games.models import Game
from tests.browser.table import DESKTOP
from tests.factories import finished, play_on
from tests.strategies import best, in_order

SHARE_SHEET = "navigator.share = async ({text}) => (window.shared = text)"


def test_three_people_meet_through_a_link_play_and_compare(open_table, ann):
    game, maker = finished(ann), open_table(DESKTOP)
    maker.page.add_init_script(SHARE_SHEET)
    maker.enter("Ann").go(game.get_absolute_url())["#challenge"].click()
    maker["#invite"].click()
    words, link = maker.page.evaluate("shared").rsplit(" ", 1)
    assert f"Can you beat my {game.score}" in words

    for name, choose in (("Bo", in_order), ("Cy", best)):
        friend = open_table().go(link)
        expect(friend["h1"]).to_have_text("Ann challenges you")
        friend.page.get_by_label("Your name").fill(name)
        friend.page.keyboard.press("Enter")
        friend.expect_step(1)
        assert friend.faces() == [3, 1, 6, 6, 2]
        play_on(Game.objects.latest("pk"), choose, turns=12)
        friend.page.reload()
        friend.play_turns(1)
        friend["#to-challenge"].press("Enter")
        expect(friend["#entries .own"]).to_contain_text(name)

    expect(friend["#place"]).to_have_text("1st of 3")
    friend.check_accessible()
    friend.page.get_by_role("link", name=re.compile("Compare ?: Bo")).press("Enter")
    expect(friend["#turns .beside"]).to_have_count(13)
    friend.check_accessible()
    expect(maker.go("/friends/")[".games .badge"]).to_have_text("2 new results")
    maker.check_accessible()
