import pytest

from games.web.admin import BAD_FILTER
from tests.factories import start

DATES = [
    *("year=9999", "year=0", "year=-1", "year=10000", f"year={'9' * 30}", "year=", "year=soon"),
    *("year=2026&date__month=13", "year=2026&date__month=0", "year=9999&date__month=12"),
    *("year=2026&date__month=2&date__day=30", "year=9999&date__month=12&date__day=31"),
]
IMPOSSIBLE = [
    *(f"{model}/?date__{query}" for model in ("game", "dailyboard") for query in DATES),
    *("game/?started_at__gte=0000-01-01", "game/?started_at__lt=10000-01-01"),
    *("player/?listed__exact=maybe", "game/?player=ann"),
]
# One database takes these and the other does not.
EXTREME = [
    "game/?started_at__gte=0001-01-01T00:00%2B14:00",
    "game/?started_at__lt=9999-12-31T23:59-14:00",
    "game/?started_at__lt=2026-01-01T00:00%2B23:00",
    f"game/?date__month={'9' * 30}",
    f"dailyboard/?date__day={'9' * 30}",
]


def test_an_impossible_filter_gives_a_message_over_the_whole_list(admin_client):
    for address in IMPOSSIBLE:
        page = admin_client.get(f"/admin/games/{address}", follow=True)
        assert (page.status_code, page.text.count(BAD_FILTER)) == (200, 1), address


@pytest.mark.django_db(transaction=True)
def test_an_extreme_filter_gives_a_list_or_the_message(admin_client):
    for address in EXTREME:
        page = admin_client.get(f"/admin/games/{address}", follow=True)
        assert page.status_code == 200, address
        assert (BAD_FILTER in page.text) == bool(page.redirect_chain), address


def test_a_possible_filter_still_filters(clock, ann, admin_client):
    game = start(ann, "daily")
    for year, listed in ((2026, [game]), (9998, [])):
        page = admin_client.get("/admin/games/game/", {"date__year": year})
        assert list(page.context["cl"].result_list) == listed
        assert BAD_FILTER not in page.text
