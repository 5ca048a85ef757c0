"""Subtotals never change a figure, whatever happens to the games that they cover."""

from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from games import copies, moves
from games.accounts.merge import merge_into_account
from games.accounts.services import ask_for_new_name
from games.history.own_seat import move_own_seat
from games.lib import time
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Game, Identity, Subtotal
from games.rules import CLASSIC, MODES, Action, Kind, Status, seated
from games.stats.services import add_up
from games.stats.sums import Sums
from games.web.preferences import ZONE_COOKIE
from tests.factories import abandon, finished, play_on, start
from tests.pages import url
from tests.web.test_cheap_pages import rows_read

pytestmark = pytest.mark.usefixtures("clock", "db", "frequent_subtotals")
PARTY, NAMES = seated(CLASSIC, 3), ["Bob", "Ann", "Cy"]


def shown(sums):
    return sums.totals, sums.days, sums.daily_ends, sums.shelf, sums.tallies


def check(user):
    """Compares the sums with those of the games alone, and leaves subtotals of all the games."""
    now = time.now()
    sums = add_up(Identity(user.pk), now)
    assert sums.base.games == user.player.games.count()
    assert shown(sums) == shown(Sums.after(user.player.pk, None, now))


@pytest.fixture
def games(ann, clock):
    played = []
    for mode in (PARTY, MODES["daily"], MODES["classic"], PARTY):
        clock.shift(60)
        played.append(finished(ann, mode, names=NAMES if mode.has_rivals else ()))
    check(ann)
    return played


def test_a_moved_seat_is_counted_anew(ann, games):
    move_own_seat(games[0], 2)
    check(ann)


def test_a_guests_earlier_games_are_counted_once_they_join(ann, guest, games, clock):
    clock.shift(-3600)
    finished(guest, "daily")
    clock.shift(3600)
    merge_into_account(ann, guest.guest_key)
    check(ann)


def test_a_copy_of_an_earlier_game_is_counted(ann, bob, games, clock):
    clock.shift(-3600)
    earlier = finished(bob, PARTY, names=NAMES)
    clock.shift(3600)
    copies.give(Identity(ann.pk), copies.of_seat(earlier, 1))
    check(ann)


def test_a_game_is_counted_though_the_clock_was_put_back(ann, games, clock):
    clock.shift(-90)
    finished(ann)
    clock.shift(90)
    check(ann)


def test_a_retired_name_leaves_the_tallies_of_all_who_sat_with_it(ann, bob, games):
    copies.give(Identity(bob.pk), copies.of_seat(games[0], 0))
    ask_for_new_name(bob, "Bob", "Rude")
    assert "bob" not in str(list(Subtotal.objects.values_list("sums")))
    check(ann)


def test_feats_that_a_chore_fills_in_are_counted(ann, games):
    Game.objects.update(feats=None)
    Subtotal.objects.all().delete()
    check(ann)
    list(chores.fill_feats())
    check(ann)


@pytest.mark.parametrize("seed", range(3))
def test_games_left_open_may_end_in_any_order(ann, clock, seed):
    random, left_open = Random(seed), []
    for _ in range(14):
        clock.shift(random.choice([1, 40, 50_000]))
        left_open = [game for game in left_open if game.status(time.now()) is Status.PLAYING]
        if len(left_open) < 2 or random.random() < 0.4:
            mode = random.choice([*MODES.values()])
            game = start(ann, mode, roll=True)
            left_open += [] if game in left_open else [game]
        elif (game := random.choice(left_open)).mode == "rush":
            moves.act(game, Action(Kind.PAUSE if game.deadline else Kind.RESUME))
        else:
            random.choice([play_on, play_on, abandon])(game)
        check(ann)
    assert run_audit().faults == []
    now = time.now()
    ended = list(Game.objects.finished(now))
    with_subtotals = [shown(Sums.up_to(game, now))[3:] for game in ended]
    Subtotal.objects.all().delete()
    assert with_subtotals == [shown(Sums.up_to(game, now))[3:] for game in ended]


def test_an_older_result_stays_as_it_was(ann, as_ann, games, clock):
    def results():
        sheets = [as_ann.get(url(game)).context["result"] for game in games]
        return [(sheet["comparison"], sheet["honours"]) for sheet in sheets]

    before = results()
    for _ in range(4):
        clock.shift(60)
        finished(ann, PARTY, names=NAMES)
    assert results() == before
    assert sum(wins for _, wins in before[-1][1].tally) + before[-1][1].draws >= 2


def test_each_zone_has_its_own_days_and_two_are_kept(ann, as_ann, games):
    for zone, day in (("Pacific/Auckland", "2026-12-26"), ("America/Los_Angeles", "2026-12-25")):
        as_ann.cookies[ZONE_COOKIE] = zone
        as_ann.get("/stats/")
        with timezone.override(zone):
            assert list(Sums.of(ann.player.pk, time.now()).base.sums["days"]) == [day]
    assert len(set(Subtotal.objects.values_list("zone"))) == 2
    assert run_audit().faults == []


def test_the_overview_and_a_result_read_no_more_rows_as_games_grow(ann, as_ann, clock, monkeypatch):
    monkeypatch.setattr("games.stats.skill.WINDOW", 1)
    counts = []
    for _ in range(2):
        for _ in range(3):
            clock.shift(timedelta(minutes=1))
            game = finished(ann, PARTY, names=NAMES)
        check(ann)
        counts.append([rows_read(lambda p=path: as_ann.get(p)) for path in ("/stats/", url(game))])
    assert counts[1][0] == counts[0][0]
    assert counts[1][1] <= counts[0][1] + 2  # which first have a subtotal to start from


@pytest.mark.parametrize("wrong", [{"sums": {}}, {"last_id": 0}, {"games": 9}])
def test_the_audit_finds_a_wrong_subtotal_and_repairs_it(ann, games, wrong):
    assert run_audit().faults == []
    Subtotal.objects.filter(games=4).update(**wrong)
    assert ["subtotal" in fault.sentence for fault in run_audit(repair=True).faults] == [True]
    check(ann)


def test_repairing_a_game_repairs_the_subtotals_that_counted_it(ann, games):
    Game.objects.filter(pk=games[2].pk).update(score=999)
    Subtotal.objects.all().delete()
    check(ann)
    assert len(run_audit(repair=True).faults) == 1
    check(ann)
