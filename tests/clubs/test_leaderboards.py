"""A club's boards, tables, podium and comparisons."""

import html
import re
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from games.accounts import services as account_services
from games.clubs import services as clubs
from games.models import Identity, SetAside
from games.moderation import removals
from tests.clubs.helpers import club_of, crowd, scored
from tests.factories import UserFactory, abandon, finished, start
from tests.pages import count_queries, csv_rows, text, url
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock", "db")
WEDNESDAY, THURSDAY, FRIDAY = (date(2026, 12, day) for day in (23, 24, 25))


def at(day, hour=12, minute=0):
    return datetime(day.year, day.month, day.day, hour, minute, tzinfo=UTC)


@pytest.fixture
def club(ann, bob, clock):
    clock.move_to(at(date(2026, 10, 1)))
    club = club_of(ann, bob)
    clock.move_to(at(FRIDAY))
    return club


def board(client, club, day=FRIDAY, which="first_attempts"):
    found = client.get(f"/daily/{day}/board.json", {"club": club.uuid} if club else {}).json()
    return [(place["rank"], place["name"], place["score"]) for place in found[which]]


def table(client, club, key="2026-W52"):
    found = client.get(f"/tables/{key}/table.json?club={club.uuid}").json()
    return [tuple(place.values())[:5] for place in found["places"]]


def test_a_board_has_members_alone_even_those_off_the_public_one(club, ann, bob, as_ann, client_of):
    account_services.set_listed(bob, False)
    for user, score in ((ann, 150), (bob, 200), (UserFactory(username="Cy"), 250)):
        scored(user, {FRIDAY: score})
    assert board(as_ann, club) == [(1, "Bob", 200), (2, "Ann", 150)]
    assert board(as_ann, club, which="best_attempts") == [(1, "Bob", 201), (2, "Ann", 151)]
    assert board(as_ann, None) == [(1, "Cy", 250), (2, "Ann", 150)]
    assert table(as_ann, club) == [(1, "Bob", 200, 1, 1), (2, "Ann", 150, 1, 0)]
    page = text(client_of(bob).get(f"/daily/?club={club.uuid}"))
    assert ("Place 1st of 2" in page, "left the boards" in page) == (True, False)
    clubs.leave(Identity(bob.pk), club)
    assert board(as_ann, club) == [(1, "Ann", 150)]


def test_a_shared_place_in_a_club_says_so(club, ann, bob, as_ann):
    finished(bob, "daily")
    assert "Family Joint 1st of 2" in text(as_ann.get(url(finished(ann, "daily"))))


@pytest.mark.parametrize("how", ["removed", "hidden"])
def test_what_an_admin_does_applies_in_clubs(club, ann, bob, as_ann, reviewer, how):
    finished(ann, "daily")
    game = finished(bob, "daily")
    if how == "removed":
        removals.remove_result(game, reviewer, "Known dice")
    else:
        removals.hide_player(game.player, reviewer, "Known dice")
    assert [row[1] for row in board(as_ann, club) + table(as_ann, club)] == ["Ann", "Ann"]
    assert as_ann.get(url(club, f"compare/{FRIDAY}/?member=Bob")).status_code == 404


@pytest.mark.parametrize(("minute", "counts"), [(59, True), (60, False)])
def test_a_closed_day_counts_those_who_had_joined(
    club, ann, as_ann, clock, client_of, minute, counts
):
    cy = UserFactory(username="Cy")
    scored(ann, {THURSDAY: 100})
    scored(cy, {THURSDAY: 200})
    clock.move_to(at(FRIDAY, 0) + timedelta(minutes=minute))
    clubs.join(Identity(cy.pk), club.invite)
    clock.move_to(at(FRIDAY))
    assert [row[1] for row in board(as_ann, club, THURSDAY)] == ["Cy"] * counts + ["Ann"]
    assert table(as_ann, club) == [(1, "Cy", 200, 1, counts), (2, "Ann", 100, 1, not counts)]
    page = text(client_of(cy).get(f"/daily/{THURSDAY}/?club={club.uuid}"))
    assert ("You joined this club after that day closed" in page) != counts
    clubs.set_aside(Identity(ann.pk), club, "Cy", THURSDAY, "Rehearsed")
    assert table(as_ann, club) == [(1, "Ann", 100, 1, 1)]


def test_tables_equal_a_count_made_from_the_rules(club, ann, as_ann, clock):
    random, days = Random(0), [date(2026, 11, 20) + timedelta(days=n) for n in range(36)]
    joined, scores = {}, {}
    for number in range(14):
        user = UserFactory(username=f"p{number:02}")
        own = {day: random.choice([0, 100, 110, 120]) for day in random.sample(days, 30)}
        scored(user, own)
        joined[user.username] = random.choice(days)
        clock.move_to(at(joined[user.username]))
        clubs.join(Identity(user.pk), club.invite)
        aside = random.choice(list(own))
        SetAside.objects.create(club=club, player=user.player, date=aside, reason="No")
        scores[user.username] = {day: score for day, score in own.items() if day != aside}
    clock.move_to(at(FRIDAY))

    def top(day):
        return max(own.get(day, -1) for name, own in scores.items() if joined[name] <= day)

    for key, first, last, best_of in [
        ("2026-11", date(2026, 11, 1), date(2026, 11, 30), 20),
        ("2026-12", date(2026, 12, 1), date(2026, 12, 31), 20),
        ("2026-W49", date(2026, 11, 30), date(2026, 12, 6), 5),
    ]:
        rows = []
        for name in (name for name in scores if joined[name] <= last):
            own = {day: n for day, n in scores[name].items() if first <= day <= last}
            wins = sum(joined[name] <= day and n == top(day) for day, n in own.items())
            rows.append((name, sum(sorted(own.values())[-best_of:]), len(own), wins))
        due = sorted((1 + sum(other[1] > row[1] for other in rows), *row) for row in rows)
        assert table(as_ann, club, key) == due != []


def test_a_result_is_set_aside_in_one_club_until_it_is_put_back(club, ann, bob, as_ann, client_of):
    other, as_bob = club_of(ann, bob, name="Office"), client_of(bob)
    game, bobs = finished(bob, "daily"), {"member": "Bob", "date": FRIDAY}
    as_ann.post(url(club, "set-aside/"), bobs | {"reason": "Saw my dice"})
    clubs.leave(Identity(bob.pk), club)
    assert "Saw my dice" not in as_ann.get(url(club)).text
    clubs.join(Identity(bob.pk), club.invite)
    assert board(as_ann, club) == board(as_ann, club, which="best_attempts") == []
    assert table(as_ann, club) == []
    assert board(as_ann, other) == board(as_ann, None) == [(1, "Bob", game.score)]
    for path in (url(club), f"/daily/?club={club.uuid}"):
        assert "Bob’s result for 25 Dec doesn’t count: Saw my dice" in text(as_bob.get(path))
    assert "The host has excluded your result" in text(as_bob.get(path))
    assert re.findall(r"(Family|Office) 1st of 1", text(as_bob.get(url(game)))) == ["Office"]
    as_ann.post(url(club, "put-back/"), bobs)
    assert board(as_ann, club) == [(1, "Bob", game.score)]


def test_every_link_between_boards_keeps_the_club(club, ann, as_ann):
    crowd(club, 60, [THURSDAY, FRIDAY])
    scored(ann, {date(2026, 11, 3): 100})
    paths = ["/daily/?", f"/daily/{THURSDAY}/?board=best&", "/daily/?page=1&", "/tables/2026-12/?"]
    for path in paths:
        main = as_ann.get(f"{path}club={club.uuid}").text.partition("<main>")[2]
        onward = re.findall(r'href="((?:/daily/|/tables/|\?)[^"]*)"(?!>Public leaderboard)', main)
        assert len(onward) > 6
        assert [each for each in onward if f"club={club.uuid}" not in each] == []
    assert "club=" not in as_ann.get("/daily/").text + as_ann.get("/tables/2026-12/").text


def test_a_clubs_csv_keeps_names_as_text(club, as_ann):
    user = UserFactory(username="+cy")
    clubs.join(Identity(user.pk), club.invite)
    scored(user, {FRIDAY: 200})
    rows = csv_rows(as_ann.get(f"/tables/2026-12/table.csv?club={club.uuid}"))
    assert [list(row.values()) for row in rows] == [["1", "'+cy", "200", "1", "1", "200"]]


def test_the_page_says_who_has_played_and_who_has_won(club, ann, bob, as_ann):
    clubs.join(Identity(UserFactory(username="Cy").pk), club.invite)
    scored(ann, {FRIDAY: 150, date(2026, 11, 3): 90})
    scored(bob, {date(2026, 12, 16): 120})
    start(bob, "daily")
    page = text(as_ann.get(url(club)))
    assert "1Ann (you)150" in page
    assert "Started, but not ranked: Bob Still to play: Cy" in page
    assert "November 2026 Ann 90 Week 51, 2026 Bob 120" in page


@pytest.mark.parametrize("hour", [0, 1])
def test_yesterdays_podium_is_copied_with_its_ties(club, ann, bob, as_ann, clock, hour):
    clock.move_to(at(THURSDAY))
    cy, di = (UserFactory(username=name) for name in ("Cy", "Di"))
    for user, score in ((ann, 200), (bob, 200), (cy, 150), (di, 140)):
        clubs.join(Identity(user.pk), club.invite)
        scored(user, {THURSDAY: score})
    clock.move_to(at(FRIDAY, hour))
    copied = html.unescape(re.search('data-copy="([^"]*)"', as_ann.get(url(club)).text)[1])
    assert copied.splitlines() == [
        "Family: Yacht Dice Daily, 24 December 2026",
        *("🥇 Ann 200", "🥇 Bob 200", "🥉 Cy 150"),
        *["Not final: the day closes at 01:00 UTC."] * (hour == 0),
        f"http://testserver{url(club)}",
    ]


def test_a_podium_counts_the_ties_that_it_has_no_room_for(club, as_ann, clock):
    clock.move_to(at(THURSDAY))
    for _ in range(14):
        crowd(club, 1, [THURSDAY])
    clock.move_to(at(FRIDAY))
    assert "And 2 more with that score." in as_ann.get(url(club)).text


def test_members_compare_once_their_own_first_attempt_has_ended(club, ann, bob, as_ann, clock):
    path = url(club, f"compare/{FRIDAY}/?member=Bob")
    start(bob, "daily")
    assert "Bob has no first attempt" in text(as_ann.get(path))
    theirs = finished(bob, "daily", best)
    for _ in ("before", "during"):
        refused = as_ann.get(path)
        assert (refused.status_code, "after your own first" in refused.text) == (404, True)
        assert path not in as_ann.get(url(club)).text
        ours = start(ann, "daily", roll=True)
    abandon(ours)
    assert path in as_ann.get(url(club)).text
    assert f"Bob {theirs.score}" in text(as_ann.get(path))
    finished(UserFactory(username="Cy"), "daily")
    for name in ("Cy", "Ann", ""):
        assert as_ann.get(path.replace("Bob", name)).status_code == 404


def test_a_closed_day_is_compared_only_by_someone_who_played_it(club, bob, as_ann, clock):
    finished(bob, "daily")
    clock.shift(timedelta(days=2))
    assert "Play this Daily first" in text(as_ann.get(url(club, f"compare/{FRIDAY}/?member=Bob")))


def test_queries_do_not_grow_with_members_or_clubs(club, ann, bob, as_ann, clock):
    game, days = finished(ann, "daily"), [date(2026, 11, 3), WEDNESDAY, THURSDAY, FRIDAY]
    scored(ann, dict.fromkeys(days[:-1], 100))
    scored(bob, {FRIDAY: game.score + 1})
    boards = ["/daily/", f"/daily/{FRIDAY}/board.json", "/tables/2026-12/"]
    paths = [f"{path}?club={club.uuid}" for path in [*boards, "/tables/2026-W52/table.json"]]
    paths += [url(club), url(club, "club.json"), url(club, "remove/"), url(game)]

    def counts():
        return [count_queries(lambda path=path: as_ann.get(path)) for path in paths]

    few = counts()
    clock.move_to(at(days[0]))
    crowd(club, 30, days)
    clock.move_to(at(FRIDAY))
    for number in range(3):
        club_of(ann, *[bob] * (number > 0), name=f"Club {number}")
    assert counts() == few
    places = re.findall(r"(Club \d|Family) (\w+ of \d+)", text(as_ann.get(url(game))))
    assert places == [
        ("Club 0", "1st of 1"),
        ("Club 1", "2nd of 2"),
        ("Club 2", "2nd of 2"),
        ("Family", "2nd of 32"),
    ]
