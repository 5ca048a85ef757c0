from datetime import timedelta

from playwright.sync_api import expect

from games.lib import time
from games.rules.periods import Period, Span
from tests.daily.test_periods import enter


def test_a_table_opens_on_the_viewers_standing_and_leads_to_their_place(phone, ann):
    today = time.today()
    for number in range(52):
        enter(f"{number:w>30}", {today: 200 + number, today - timedelta(days=7): 100 + number})
    enter(ann, {today: 150})
    phone.enter("Ann").go(f"/tables/{Period.containing(today, Span.WEEK)}/")
    expect(phone["#places tbody tr"].nth(2)).to_be_in_viewport()
    phone.page.get_by_role("link", name="53rd of 53").click()
    expect(phone["#you"]).to_be_in_viewport()
    phone.check_accessible()
