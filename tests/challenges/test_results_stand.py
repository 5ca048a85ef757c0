"""A result that has been announced stays as it is, whoever leaves, comes back or signs in."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from itertools import permutations
from random import Random

import pytest
from django.apps import apps
from django.utils import timezone

from games.accounts import deletion
from games.accounts.merge import merge_into_account
from games.challenges import services as challenges
from games.challenges.queries import entries_of
from games.clubs import services as clubs
from games.core import deleting
from games.core.log import state_of
from games.daily.leaderboards import Leaderboard
from games.daily.periods import ClubPeriodLeaderboard
from games.lib import time
from games.models import Challenge, Club, Game, Identity, Membership
from games.models.challenge import LIFETIME
from games.rules import Status
from games.rules.periods import periods_of
from tests.challenges.test_challenges import enter
from tests.challenges.test_club_challenges import made_by
from tests.challenges.test_rivals import record_of
from tests.clubs.helpers import club_of, scored
from tests.factories import UserFactory, abandon, finished, identity, play_on, seeded
from tests.pages import text, url
from tests.strategies import at_random, best

pytestmark = pytest.mark.usefixtures("clock", "db")
DAY = timedelta(days=1)


@pytest.fixture
def family(clock, ann, bob):
    return club_of(ann, bob)


def on_known_dice(maker, club=None):
    """A challenge on which best play beats the factories' default."""
    with seeded("2026-12-25"):
        return made_by(maker, club)


def ranks(challenge):
    entries = entries_of(Challenge.objects.get(pk=challenge.pk), Identity(guest_key="nobody"))
    return [(each.rank, str(each.name)) for each in entries]


def test_an_entry_finished_outside_the_club_stays_out_after_the_close(
    clock, family, ann, bob, client_of
):
    challenge = on_known_dice(ann, family)
    play_on(enter(ann, challenge))
    entry = enter(bob, challenge)
    clubs.remove_member(identity(ann), family, "Bob")
    play_on(entry, best)
    clock.shift(LIFETIME)
    clubs.join(identity(bob), family.invite)
    assert (ranks(challenge), record_of(ann)) == ([(1, "Ann")], {})
    assert "weren’t in the club when this closed" in text(client_of(bob).get(url(entry)))


@pytest.mark.parametrize("how", ["leaves", "is removed", "rejoins", "deletes", "all leave"])
def test_what_was_won_in_a_club_stays_won(clock, ann, bob, how, monkeypatch):
    monkeypatch.setattr(deleting, "CHALLENGES_A_STEP", 1)
    day = date(2026, 12, 8)
    clock.move_to(datetime(2026, 12, 8, 12, tzinfo=UTC))
    club = club_of(ann, bob)
    made = [on_known_dice(ann, club) for _ in range(2)]
    for challenge in made:
        play_on(enter(ann, challenge))
        play_on(enter(bob, challenge), best)
    clock.shift(10 * DAY)
    scored(ann, {day: 100, day + DAY: 9, time.today(): 100})
    scored(bob, {day: 200, day + DAY: 1, time.today(): 200})
    clubs.set_aside(identity(ann), club, "Ann", day + DAY, "Rehearsed")

    if how == "deletes":
        clubs.delete_as_host(identity(ann), club)
    elif how == "is removed":
        clubs.remove_member(identity(ann), club, "Bob")
    else:
        for member in (bob, ann) if how == "all leave" else (bob,):
            clubs.leave(identity(member), club)
    assert record_of(ann) == {"Bob": (0, 4, 0)}
    list(clubs.finish_deleting_clubs())
    clock.shift(DAY)
    for each in (ann, bob):  # apart, so it counts for nothing
        scored(each, {time.today(): 50})
    clock.shift(2 * DAY)
    if how == "rejoins":
        clubs.join(identity(bob), club.invite)
    assert (record_of(ann), record_of(bob)) == ({"Bob": (0, 4, 0)}, {"Ann": (4, 0, 0)})
    if how in ("deletes", "all leave"):
        assert (Club.objects.get().name, Challenge.objects.count()) == ("", 0)
    else:
        assert ranks(made[0]) == [(1, "Bob"), (2, "Ann")]
        assert [each.name for each in Leaderboard(day, "first_score", club).page(1)] == [
            "Bob",
            "Ann",
        ]
        assert ClubPeriodLeaderboard(periods_of(day)[0], club).leaders(3) == [("Bob", 201)]

    monkeypatch.setattr(deletion, "_fits_a_step", lambda player: False)
    deletion.delete_account(bob)
    assert record_of(ann) == {}
    assert not Club.objects.filter(name="").exists()


@pytest.mark.parametrize("guest_made_it", [False, True])
def test_a_sign_in_after_the_close_moves_nobody(clock, ann, bob, guest, guest_made_it):
    if guest_made_it:
        game = finished(guest, "classic", best, seed="2026-12-25")
        challenge = challenges.from_game(guest, game, name="Gran")
    else:
        challenge = on_known_dice(ann)
        play_on(enter(guest, challenge, "Gran"), best)
    for each in (ann, bob):
        play_on(enter(each, challenge))
    clock.shift(LIFETIME)
    merge_into_account(bob, guest.guest_key)
    assert ranks(challenge) == [(1, "Bob"), (2, "Ann"), (2, "Bob")]
    assert record_of(ann) == {"Bob": (0, 1, 1)}


def test_a_day_is_not_won_by_outlasting_its_winner(clock, ann, bob):
    monday = date(2026, 12, 7)
    clock.move_to(datetime(2026, 12, 7, 12, tzinfo=UTC))
    club = club_of(ann, bob)
    scored(ann, {monday: 100})
    scored(bob, {monday: 200})
    clock.shift(2 * DAY)
    before = ClubPeriodLeaderboard(periods_of(monday)[0], club).page(1)[1]
    clubs.leave(identity(bob), club)
    [after] = ClubPeriodLeaderboard(periods_of(monday)[0], club).page(1)
    assert before.wins == after.wins == 0


def test_a_member_who_rejoins_keeps_the_days_won_inside_and_gains_none(clock, ann, bob):
    monday = date(2026, 12, 7)
    clock.move_to(datetime(2026, 12, 7, 12, tzinfo=UTC))
    club = club_of(ann, bob)
    scored(ann, {monday: 100, monday + 2 * DAY: 100})
    scored(bob, {monday: 200, monday + 2 * DAY: 200})
    clock.shift(2 * DAY)
    clubs.leave(identity(bob), club)
    clock.shift(2 * DAY)
    clubs.join(identity(bob), club.invite)
    for period in periods_of(monday):
        places = ClubPeriodLeaderboard(period, club).page(1)
        assert [(each.name, each.wins) for each in places] == [("Bob", 1), ("Ann", 1)]


def test_a_deleted_winner_loses_their_name_and_nobody_moves_up(clock, ann, bob, as_ann):
    challenge = on_known_dice(ann)
    play_on(enter(ann, challenge))
    play_on(enter(bob, challenge), best)
    clock.shift(LIFETIME)
    deletion.delete_account(bob)
    assert ranks(challenge) == [(1, "Someone"), (2, "Ann")]
    for page in (text(as_ann.get(url(challenge))), text(as_ann.get("/friends/"))):
        assert "Someone won" in page
        assert "Bob" not in page
    assert "2 players" in text(as_ann.get("/friends/"))


@pytest.mark.parametrize("closed_early", [False, True])
def test_an_unfinished_entry_loses_only_if_it_had_its_full_time(clock, ann, bob, closed_early):
    challenge = made_by(ann)
    play_on(enter(ann, challenge))
    entry = enter(bob, challenge)
    assert record_of(ann) == {}
    if closed_early:
        challenges.close(identity(ann), challenge)
    clock.shift(LIFETIME + DAY)
    due = {} if closed_early else {"Bob": (1, 0, 0)}
    assert record_of(ann) == due
    play_on(entry, best)
    assert record_of(ann) == due


def test_a_guest_is_one_rival_however_they_type_their_name(ann, guest):
    for name in ("Bob", "bob"):
        challenge = made_by(ann)
        play_on(enter(ann, challenge))
        abandon(enter(guest, challenge, name))
    assert record_of(ann) == {"Bob": (2, 0, 0)}


def test_a_lapsed_rematch_can_be_asked_for_again(clock, ann, bob, as_ann):
    challenge = made_by(ann)
    for each in (ann, bob):
        abandon(enter(each, challenge))
    lapsed = as_ann.post("/challenges/", {"rematch": challenge.uuid}).url
    clock.shift(LIFETIME)
    assert "New challenge" in text(as_ann.get(lapsed))
    assert 'form="rematching"' in as_ann.get(url(challenge)).text
    first, again = (as_ann.post("/challenges/", {"rematch": challenge.uuid}).url for _ in "12")
    assert lapsed != first == again


def test_a_removed_member_is_told_until_they_rejoin(family, ann, bob, client_of):
    as_bob, told = client_of(bob), "The host removed you from Family"
    clubs.remove_member(identity(ann), family, "Bob")
    assert told in text(as_bob.get("/friends/"))
    clubs.join(identity(bob), family.invite)
    clubs.leave(identity(bob), family)
    assert told not in text(as_bob.get("/friends/"))


def test_a_host_is_told_what_deleting_their_account_does_to_each_club(family, ann, as_ann):
    club_of(ann, name="Solo")
    page = text(as_ann.get("/accounts/delete/"))
    assert "Bob will become the host of Family." in page
    assert "You’re the only member of Solo, so it will be deleted too." in page


def test_the_upgrade_lists_the_entries_that_were_listed(family, ann, bob, guest):
    private, public = made_by(ann, family), made_by(ann)
    kept = {enter(ann, private), enter(bob, public)}
    enter(bob, private)
    Membership.objects.filter(player__user=bob).delete()
    Game.objects.filter(pk=enter(guest, public, "Gran").pk).update(is_replay=True)
    import_module("games.migrations.0036_results_stand").unlist(apps, None)
    assert set(Game.objects.filter(unlisted=False)) == kept


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_rivals_equal_a_count_from_the_log(clock, ann, bob, zone):
    random, people = Random(zone), [ann, bob, UserFactory(username="Cy")]
    clock.move_to(datetime(2026, 12, 8, 12, tzinfo=UTC))
    club, inside, due = club_of(*people), set(people), defaultdict(Counter)

    def count(games):
        states = {who: state_of(Game.objects.get(pk=game.pk)) for who, game in games.items()}
        totals = {
            who: state.totals[0] if state.status(time.now()) is Status.FINISHED else -1
            for who, state in states.items()
        }
        for (one, own), (other, theirs) in permutations(totals.items(), 2):
            if max(own, theirs) >= 0:
                due[one, other.username][(own > theirs) - (own < theirs)] += 1

    for mover in (bob, people[2], bob, people[2]):
        dailies = {who: finished(who, "daily", at_random(random)) for who in people}
        count({who: dailies[who] for who in inside})
        challenge = made_by(ann, club)
        entries = {who: enter(who, challenge) for who in people if who in inside}
        for entry in entries.values():
            abandon(entry) if random.random() < 0.3 else play_on(entry, at_random(random))
        count(entries)
        if mover in inside:
            clubs.leave(identity(mover), club)
        clock.shift(DAY)
        if mover not in inside:
            clubs.join(identity(mover), club.invite)
        inside ^= {mover}
    clubs.delete_as_host(identity(ann), club)
    with timezone.override(zone):
        found = {(who, name): row for who in people for name, row in record_of(who).items()}
    assert found == {pair: (signs[1], signs[-1], signs[0]) for pair, signs in due.items()}
