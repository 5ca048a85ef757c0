"""In each language, the longest words fit the smallest phone."""

from pprint import pformat
from random import Random

import pytest
from django.conf import settings
from playwright.sync_api import expect

from games.challenges import services as challenges
from games.core.log import state_of
from games.history.services import share
from games.models import Exercise, Game, Mistake
from games.rules import MODES, TRADITIONAL, seated
from games.solver.drills import Scene
from tests.browser.test_fit import FAULTS, OVERFLOW
from tests.browser.test_masthead import SPILLS
from tests.clubs.helpers import club_of
from tests.factories import finished, identity, play_on, start
from tests.strategies import at_random

SMALL = {"width": 360, "height": 550}
OTHERS = [code for code, _ in settings.LANGUAGES if code != "en"]


@pytest.mark.parametrize("language", OTHERS)
def test_every_board_fits_in_every_state(open_table, ann, language):
    finished(ann, "two_player"), finished(ann, seated(TRADITIONAL, 4))  # for a best to show
    table, faults = open_table(SMALL, locale=language), {}
    table.enter("Ann")

    def check(state):
        overflow, cut = table.page.evaluate(OVERFLOW), table.page.evaluate(FAULTS)
        if any(overflow) or cut or table[".masthead"].bounding_box()["height"] != 44:
            faults[mode, state] = (overflow, cut)

    for mode in ("party", *MODES):
        last = Game.objects.filter(mode=mode).values_list("uuid", flat=True).first()
        table.go(f"/?mode={mode}&rematch={last}")
        check("ready")
        for step in (1, 2):
            table["#roll"].press("Enter")
            table.expect_step(step)
        check("rolled")
        table["#new-game"].press("Enter")
        expect(table["#asked"]).to_be_visible()
        check("asked")
        Game.objects.filter(logged_status="playing").delete()  # or two_player would open the party
    assert not faults, pformat(faults)


@pytest.mark.parametrize("language", OTHERS)
def test_an_invited_guest_plays_and_reads_the_review_with_nothing_cut(open_table, ann, language):
    table, spills = open_table(SMALL, locale=language), {}

    def look_at(*paths):
        for path in paths:
            table.go(path)["main details.fold"].evaluate_all(
                "all => all.forEach(d => d.open = true)"
            )
            if found := table.page.evaluate(SPILLS):
                spills[path] = found[:5]

    challenge = challenges.on_fresh_dice(identity(ann), MODES["classic"]).get_absolute_url()
    look_at(club_of(ann).invite_path, challenge)
    expect(table["html"]).to_have_attribute("lang", language)
    table["#name"].fill("Bob")
    table["#enter"].press("Enter")
    table.expect_step(1)
    game = play_on(Game.objects.get(), at_random(Random(1)), turns=12)
    table.page.reload()
    table.play_turns(1)
    expect(table["#result .primary"]).to_be_in_viewport(ratio=1)
    look_at(game.get_absolute_url(), f"{game.get_absolute_url()}review/", challenge)
    look_at("/stats/", "/stats/?mode=classic_challenges", "/history/", "/improve/", "/daily/")
    look_at("/friends/", "/rules/", "/about/", "/analyse/?dice=33515", "/accounts/signup/")
    assert spills == {}


@pytest.mark.parametrize("has_scripts", [True, False])
def test_the_switch_keeps_the_page_and_its_holds(open_table, has_scripts):
    table = open_table(java_script_enabled=has_scripts).go("/?mode=classic")
    table.press("#roll")
    table.tap("#die-1")
    address = table.page.url
    table[".site-menu summary"].press("Enter")
    table.page.get_by_role("button", name="Deutsch").press("Enter")
    expect(table["#row-ones"]).to_contain_text("Einser")
    expect(table["#die-1"]).to_be_checked()
    assert table.page.url == address


def choose(table, name):
    table[".site-menu summary"].press("Enter")
    with table.page.expect_navigation():
        table["#preferences"].get_by_role("button", name=name).press("Enter")


def test_a_switch_without_scripts_keeps_the_seats(open_table):
    table = open_table(java_script_enabled=False).go("/?mode=two_player")
    table["#add-seat"].press("Enter")
    table["[name=name]"].nth(2).fill("Cy")
    choose(table, "Dark")
    choose(table, "Deutsch")
    expect(table["[name=name]"].nth(2)).to_have_value("Cy")


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_switch_keeps_a_question_open_until_it_is_answered(open_table, has_scripts):
    table = open_table(java_script_enabled=has_scripts).go("/?mode=classic")
    table.press("#roll")
    for opener, no in (("#row-chance", "#cancel"), ("#new-game", "#keep-playing")):
        table[opener].press("Enter")
        expect(table[no]).to_be_visible()
        choose(table, "Deutsch")
        table[no].press("Enter")
        expect(table["#roll"]).to_be_visible()
        choose(table, "English")
        expect(table[no]).to_be_hidden()


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_switch_keeps_a_reviews_step(open_table, ann, has_scripts):
    game = finished(ann, "daily")
    table = open_table(java_script_enabled=has_scripts).enter("Ann")
    for path in (f"{game.get_absolute_url()}review/", share(game).get_absolute_url()):
        table.go(f"{path}#step-0-2")["#step-0-2 [rel=next]"].press("Enter")
        choose(table, "Deutsch")
        expect(table["#step-0-3 h2"]).to_contain_text("Runde 4")
        choose(table, "Dunkel")
        expect(table["[name=theme][aria-current]"]).to_have_attribute("value", "dark")
        expect(table["#step-0-3"]).to_be_visible()


def test_a_switch_keeps_a_device_links_code_and_the_place_in_a_page(phone):
    phone.go("/accounts/link/")["main .primary"].press("Enter")
    link = phone["#link"].inner_text()
    choose(phone, "Deutsch")
    expect(phone["#link"]).to_have_text(link)
    phone.go("/rules/#step-0-3")
    choose(phone, "English")
    expect(phone["html"]).to_have_attribute("lang", "en")
    assert phone.page.url.endswith("/rules/#step-0-3")


@pytest.mark.parametrize(
    ("page", "has_scripts"),
    [("set", True), ("set", False), ("mistake", True), ("mistake", False), ("retry", True)],
)
def test_a_switch_keeps_a_positions_ticks_and_question(open_table, ann, page, has_scripts):
    game = finished(ann)
    table = open_table(java_script_enabled=has_scripts).enter("Ann")
    if page == "set":
        table.go("/practice/sets/")["#start-set"].press("Enter")
        expect(table["#skip"]).to_be_visible()
        Exercise.objects.update(scene=Scene.of(state_of(start(ann, roll=True))).code)
        table.page.reload()
    elif page == "mistake":
        Mistake.objects.exclude(pk=Mistake.objects.first().pk).delete()
        Mistake.objects.update(decision=0)
        table.go("/practice/")
    else:
        table.go(f"{game.get_absolute_url()}review/try/0/0/")
    table["#die-1"].press("Space")
    choose(table, "Dark")
    expect(table["#die-1"]).to_be_checked()
    table["#row-yacht"].press("Enter")
    expect(table["#cancel"]).to_be_visible()
    choose(table, "Deutsch")
    expect(table["#cancel"]).to_have_text("Abbrechen")
    assert table.held() == [1]
    table["#cancel"].press("Enter")
    expect(table["#roll"]).to_be_visible()
    choose(table, "English")
    table["#roll"].press("Enter")
    expect(table[".comparison"]).to_be_visible()
    assert Exercise.objects.exclude(category="").count() == 0


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_switch_keeps_names_retyped_for_a_new_game(open_table, has_scripts):
    table = open_table(java_script_enabled=has_scripts).go("/?mode=two_player")
    table.press("#roll")
    table["#new-game"].press("Enter")
    table["#add-seat"].press("Enter")
    names = table["#asked [name=name]"]
    names.nth(2).fill("Cy")
    names.first.fill("Di")
    for name in ("Dark", "Deutsch"):
        choose(table, name)
        expect(names.nth(2)).to_have_value("Cy")
        expect(names.first).to_have_value("Di")


@pytest.mark.parametrize("language", ["en", *OTHERS])
def test_a_tap_explains_each_dot_and_the_shield(open_table, ann, language):
    challenges.on_fresh_dice(identity(ann), MODES["classic"])
    table = open_table(SMALL, locale=language).enter("Ann")
    meanings = {".site-menu": ".dot-means", ".mode-menu": ".due-means", ".fair": "strong"}
    for menu, meaning in meanings.items():
        expect(table[f"{menu} {meaning}"]).to_be_hidden()
        table[f"{menu} summary"].press("Enter")
        expect(table[f"{menu} {meaning}"]).to_be_in_viewport(ratio=1)
        assert table[f"{menu} {meaning}"].bounding_box()["width"] > 40
        assert table.page.evaluate(SPILLS) == []
        table.page.keyboard.press("Escape")
