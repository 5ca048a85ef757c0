from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from games.accounts import services as account_services
from games.daily import periods
from games.daily import services as daily_services
from games.models import DailyBoard, Player, Standing, User
from games.moderation import removals
from games.rules.periods import Entrant, Period, places
from tests.factories import finished, play_on, start
from tests.pages import count_queries, csv_rows, text
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock", "db")
FRIDAY = date(2026, 12, 25)


def enter(owner, scores, shown=True):
    """Stores standings without the games behind them. The owner may be a new account's name."""
    if isinstance(owner, str):
        owner = User.objects.create(username=owner)
    lookup = {"user": owner} if isinstance(owner, User) else owner.lookup()
    player = Player.objects.create(**lookup, listed=shown)
    boards = [DailyBoard(date=day, par=0, perfect=0) for day in scores]
    DailyBoard.objects.bulk_create(boards, ignore_conflicts=True)
    Standing.objects.bulk_create(
        Standing(player=player, date=day, shown=shown, first_score=score, best_score=300, tries=2)
        for day, score in scores.items()
    )
    daily_services.rebuild_totals(player.pk)
    return player


def listed(client, key, page=1):
    found = client.get(f"/tables/{key}/table.json?page={page}").json()["places"]
    return [tuple(place.values()) for place in found]


def counted(scores, first, last, best_of):
    """The table, worked out another way from {(name, day): score}."""
    scores = {key: score for key, score in scores.items() if first <= key[1] <= last}
    rows = []
    for name in sorted({name for name, _ in scores}):
        own = {day: score for (who, day), score in scores.items() if who == name}
        beaten = {day for (_, day), score in scores.items() if score > own.get(day, 999)}
        total, average = sum(sorted(own.values())[-best_of:]), sum(own.values()) / len(own)
        rows.append((name, total, len(own), len(own) - len(beaten), average))
    return sorted((1 + sum(other[1] > row[1] for other in rows), *row) for row in rows)


def test_tables_equal_a_separate_count(client, clock, monkeypatch):
    monkeypatch.setattr(periods, "_BATCH", 7)
    random, public = Random(0), {}
    days = [date(2026, 11, 28) + timedelta(days=n) for n in range(40)]
    for number in range(66):
        name, shown = f"p{number:02}", number % 11 > 0
        choices = [None, 0, *[100, 110] * 4, *[250] * (number % 7 == 0), *[290] * (not shown)]
        scores = {day: random.choice(choices) for day in random.sample(days, random.randint(1, 40))}
        enter(name, scores, shown)
        public |= {(name, day): s for day, s in scores.items() if shown and s is not None}
    clock.move_to(datetime(2027, 1, 6, 12, tzinfo=UTC))
    for key, first, last, best_of in [
        ("2026-11", date(2026, 11, 1), date(2026, 11, 30), 20),
        ("2026-12", date(2026, 12, 1), date(2026, 12, 31), 20),
        ("2027-01", date(2027, 1, 1), date(2027, 1, 31), 20),
        ("2026-W49", date(2026, 11, 30), date(2026, 12, 6), 5),
        ("2026-W53", date(2026, 12, 28), date(2027, 1, 3), 5),
        ("2027-W01", date(2027, 1, 4), date(2027, 1, 10), 5),
    ]:
        due = counted(public, first, last, best_of)
        assert len({row[0] for row in due}) < len(due), "there should be ties"
        assert listed(client, key) + listed(client, key, 2) == due
        rows = csv_rows(client.get(f"/tables/{key}/table.csv"))
        assert [list(row.values()) for row in rows] == [
            [*map(str, row), str(int(average + 0.5))] for *row, average in due
        ]
        whole_field = [
            Entrant(
                int(name[1:]),
                name,
                {d: s for (n, d), s in public.items() if n == name and first <= d <= last},
            )
            for _, name, *_ in due
        ]
        assert [(*each[:5], each.average) for each in places(Period.named(key), whole_field)] == due


def test_a_tie_that_crosses_a_page_keeps_its_rank_and_leads_to_the_viewer(ann, as_ann):
    enter("Top", {FRIDAY: 200})
    few = count_queries(lambda: as_ann.get("/tables/2026-12/"))
    for number in range(49):
        enter(f"p{number}", {FRIDAY: 100})
    assert count_queries(lambda: as_ann.get("/tables/2026-12/")) == few
    enter(ann, {FRIDAY: 100})
    assert as_ann.get("/tables/2026-w52/table.json?page=2").json() == {
        **{"period": "2026-W52", "closed": False, "page": 2, "pages": 2},
        "places": [{"rank": 2, "name": "Ann", "total": 100, "days": 1, "wins": 0, "average": 100}],
    }
    assert listed(as_ann, "2026-W52", 3) == []
    page = as_ann.get("/tables/2026-W52/")
    assert "Place Joint 2nd of 51 Total 100 Days 1" in text(page)
    assert 'href="?page=2#you"' in page.text
    assert 'id="you"' in as_ann.get("/tables/2026-W52/?page=2").text


def test_a_removed_hidden_or_opted_out_winner_gives_up_their_place_and_win(
    ann, bob, reviewer, as_ann
):
    game, plain = finished(ann, "daily", best), finished(bob, "daily").score
    with_ann = [(1, "Ann", 198, 1, 1, 198), (2, "Bob", plain, 1, 0, plain)]
    without = [(1, "Bob", plain, 1, 1, plain)]

    def check(due, sentence):
        assert listed(as_ann, "2026-12") == listed(as_ann, "2026-W52") == due
        assert sentence in text(as_ann.get("/tables/2026-12/"))

    check(with_ann, "Place 1st of 2 Total 198 Days 1")
    account_services.set_listed(ann, False)
    check(
        without,
        "Place if ranked 1st of 2 Total 198 Days 1 You’ve chosen to stay off the leaderboards.",
    )
    account_services.set_listed(ann, True)
    removals.hide_player(game.player, reviewer, "A test")
    check(without, "Place if ranked 1st of 2 Total 198 Days 1 An admin has hidden you")
    removals.undo(game.player.removals.get(), reviewer, "A test")
    removals.remove_result(game, reviewer, "A test")
    check(without, "31 Dec First attempts")


def test_a_guest_sees_where_they_would_stand(guest, as_guest, clock):
    enter("Cy", {FRIDAY: 200, FRIDAY - timedelta(days=7): 50})
    enter(guest, {FRIDAY: 210}, shown=False)
    assert "Place if ranked 1st of 2 Total 210 Days 1" in text(as_guest.get("/tables/2026-W52/"))
    assert "Place if ranked 2nd of 2 Total 210 Days 1 Guests aren’t ranked. Sign up" in text(
        as_guest.get("/tables/2026-12/")
    )
    clock.shift(timedelta(days=4))
    closed = text(as_guest.get("/tables/2026-W52/"))
    assert "Place if ranked 1st" in closed
    assert "Sign up" not in closed


def test_a_month_takes_results_in_the_hour_after_its_last_midnight(ann, bob, client, clock):
    clock.move_to(datetime(2026, 12, 31, 23, 50, tzinfo=UTC))
    in_time, late = start(ann, "daily"), start(bob, "daily")
    clock.shift(timedelta(minutes=40))
    score = play_on(in_time).score
    due = [(1, "Ann", score, 1, 1, score)]
    page = text(client.get("/tables/2026-12/"))
    assert "started on the last day counts until 1 Jan, 01:00 UTC" in page
    assert "🏆" not in page
    assert "Past winners" not in text(client.get("/tables/2027-01/"))
    assert not client.get("/tables/2026-12/table.json").json()["closed"]

    clock.shift(timedelta(minutes=31))
    play_on(late)
    assert [listed(client, key) for key in ("2026-12", "2026-W53", "2027-01")] == [due, due, []]
    assert client.get("/tables/2026-12/table.json").json()["closed"]
    assert "🏆 Ann" in text(client.get("/tables/2026-12/"))
    assert "Past winners December 2026 Ann" in text(client.get("/tables/2027-01/"))
    week = text(client.get("/tables/2026-W53/"))
    assert "28 Dec \N{EN DASH} 3 Jan" in week
    assert "closes on 4 Jan, 01:00 UTC" in week


def test_past_winners_name_those_who_shared_first_place(client):
    for number, name in enumerate(["Cy", "Di", "Ed", "Flo"]):
        enter(name, {date(2026, 12, 18): 200 - number // 2, date(2026, 12, 4): 90})
    page = text(client.get("/tables/2026-W52/"))
    assert "Week 51, 2026 Cy Di 200 Week 49, 2026 Cy Di Ed and others 90" in page
    assert "🏆 Cy Di" in text(client.get("/tables/2026-W51/"))


def test_empty_periods_say_so_and_link_only_to_periods_that_exist(client):
    first, latest = client.get("/tables/2026-W01/"), client.get("/tables/2026-12/")
    assert "Nobody’s ranked here." in text(first)
    assert "Nobody’s on the leaderboard yet." in text(latest)
    assert ["Play today" in page.text for page in (first, latest)] == [False, True]
    assert ['rel="prev"' in page.text for page in (first, latest)] == [False, True]
    assert ['rel="next"' in page.text for page in (first, latest)] == [True, False]
    for link in ("/tables/2026-W02/", "/tables/2026-01/", "/daily/2026-01-04/?board=best"):
        assert f'href="{link}"' in first.text


@pytest.mark.parametrize("route", ["", "table.json", "table.csv"])
def test_a_period_with_no_table_says_why(client, route):
    for key, sentence in [
        ("2026-W54", "There’s no such week or month."),
        ("2026-W53", "It starts on 28 December 2026"),
        ("2025-12", "It ended before the first Daily"),
    ]:
        response = client.get(f"/tables/{key}/{route}")
        assert response.status_code == 404
        assert sentence in text(response)


def test_names_stay_text(client):
    enter("=<b>Zoë", {date(2026, 11, 3): 100})
    [row] = csv_rows(client.get("/tables/2026-11/table.csv"))
    assert list(row) == ["rank", "name", "total", "days", "wins", "average"]
    assert list(row.values()) == ["1", "'=<b>Zoë", "100", "1", "1", "100"]
    assert "<b>Zoë" not in client.get("/tables/2026-11/").text
