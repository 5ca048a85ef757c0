"""The result sheet fits small screens, large text and paper."""

from datetime import timedelta

import pytest
from django.db.models import F
from playwright.sync_api import expect

from games.models import Game, Move
from tests.factories import abandon, finished, play_on, start
from tests.strategies import best

NAMES = ["Wilhelmina Woolworth", "Bob"]
CUT = """() => [...document.querySelectorAll("html, #result, #result :is(h2, p, li, dd, .button)")]
    .filter(each => each.scrollWidth > each.clientWidth + 1)
    .map(each => each.outerHTML.slice(0, 80))"""
OVERLAPS = """() => [...document.querySelectorAll("#result > *")]
    .map(each => each.getBoundingClientRect())
    .some((a, n, boxes) => boxes.slice(n + 1).some(b =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))"""


def run_out(game):
    minute = timedelta(minutes=1)
    Move.objects.filter(game=game).update(at=F("at") - minute)
    times = {name: F(name) - minute for name in ("started_at", "last_move_at", "deadline")}
    Game.objects.filter(pk=game.pk).update(**times)
    return game


def tallest_results(user):
    finished(user)
    finished(user, "two_player")
    finished(user, "daily", day=finished(user, "daily").date - timedelta(days=1))
    return [
        finished(user, choose=best),
        finished(user, "two_player", best, names=NAMES),
        Game.objects.filter(mode="daily").latest("pk"),
        run_out(play_on(start(user, "rush"), turns=9)),
        abandon(play_on(start(user), turns=3)),
    ]


@pytest.mark.usefixtures("transactional_db")
def test_the_score_and_the_next_step_are_in_view_and_nothing_is_cut(phone, ann):
    phone.enter("Ann")
    for game in tallest_results(ann):
        phone.go(game.get_absolute_url())
        for width, height in ((360, 550), (660, 300), (1280, 800)):
            phone.page.set_viewport_size({"width": width, "height": height})
            phone.page.evaluate("scrollTo(0, 0)")
            for part in ("#result [data-count-up]", "#result .primary"):
                expect(phone[part].first).to_be_in_viewport(ratio=1)
            assert not phone.page.evaluate(OVERLAPS), (game.mode, width)
            phone.page.evaluate("document.documentElement.style.fontSize = '32px'")
            assert phone.page.evaluate(CUT) == [], (game.mode, width)
            phone.page.evaluate("document.documentElement.style.fontSize = ''")
        phone.check_accessible()


@pytest.mark.usefixtures("transactional_db")
@pytest.mark.smoke
def test_a_new_best_is_cheered_and_announced_but_not_after_a_reload(phone, ann):
    finished(ann)
    game = play_on(start(ann), best, turns=12)
    phone.enter("Ann").go(game.get_absolute_url()).play_turns(1)
    expect(phone["#announcer"]).to_contain_text("New best")
    expect(phone[".cheer"]).to_have_css("display", "block")
    phone.page.reload()
    expect(phone[".afterwards"]).to_contain_text("Your best at the time.")
    expect(phone[".cheer, #result .badge"]).to_have_count(0)


WORDS = """() => {
    document.querySelectorAll("#result .sr").forEach(each => each.remove());
    return document.querySelector("#result").innerText.match(/\\S*[\\p{L}\\p{N}]\\S*/gu).length;
}"""


@pytest.mark.usefixtures("transactional_db")
def test_a_result_has_at_most_35_words(phone, ann):
    phone.enter("Ann")
    for game in tallest_results(ann):
        assert 3 < phone.go(game.get_absolute_url()).page.evaluate(WORDS) <= 35, game.mode
