from random import Random

from playwright.sync_api import expect

from games.models import Exercise, PracticeSet
from tests.factories import finished
from tests.strategies import at_random


def test_improve_leads_from_a_habit_to_its_drill(phone, ann):
    phone.enter("Ann").go("/improve/").check_accessible()
    finished(ann, choose=at_random(Random(1)))
    phone.go("/improve/").check_accessible()
    expect(phone[".costly h2"]).to_have_count(3)
    assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    habit = phone[".costly h2 [id]"].first.get_attribute("id")
    phone.page.get_by_role("button", name="Practise this").first.click()
    expect(phone.page.get_by_text("1 of 10")).to_be_visible()
    assert PracticeSet.objects.get().habit == habit


def test_a_double_tap_does_not_reach_the_next_position(phone):
    phone.page.clock.set_fixed_time(1_000_000)  # so that any machine is quick enough
    phone.go("/practice/")["#start-set"].press("Enter")
    phone["#skip"].tap()
    expect(phone["h1"]).to_contain_text("2 of 10")
    phone.page.wait_for_load_state()
    phone["#skip"].tap()
    phone.page.reload()
    assert Exercise.objects.filter(skipped=True).count() == 1
    phone.page.clock.set_fixed_time(1_000_001)
    phone["#skip"].tap()
    expect(phone["h1"]).to_contain_text("3 of 10")
