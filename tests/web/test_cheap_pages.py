"""A page's work does not grow with what is stored. Each test counts queries, rows or reviews."""

from contextlib import contextmanager
from datetime import date, timedelta
from io import StringIO
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.challenges import queries as challenge_queries
from games.challenges import services as challenges
from games.coach.queries import first_puzzle
from games.daily.periods import ClubPeriodLeaderboard
from games.history import services as history_services
from games.lib import time
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Challenge, Identity, Mistake, Move, Review, SetAside
from games.rules import CLASSIC, MODES, seated
from games.rules.periods import Period
from games.solver import review
from tests.clubs.helpers import club_of, crowd, scored
from tests.factories import YACHT_SEED, UserFactory, everything_stored, finished
from tests.pages import count_queries, text, url

pytestmark = pytest.mark.usefixtures("clock", "db")


@contextmanager
def reviews_made():
    with patch.object(review, "SeatReview", wraps=review.SeatReview) as made:
        yield made


def rows_read(work):
    """How many rows the work's queries give, counted by running each again."""
    with CaptureQueriesContext(connection) as captured:
        work()
    total = 0
    with connection.cursor() as cursor:
        for sql in [query["sql"] for query in captured if query["sql"].startswith("SELECT")]:
            cursor.execute(sql)
            total += len(cursor.fetchall())
    return total


def as_before_the_upgrade():
    Mistake.objects.update(is_slip=None)
    Review.objects.update(habit_costs=None)


def test_slips_are_passed_over_without_a_query_or_a_review_each(ann, as_ann):
    counts = []
    for _ in range(3):
        finished(ann, seed=YACHT_SEED)
        with reviews_made() as made:
            counts.append((count_queries(lambda: as_ann.get("/practice/sets/")), made.call_count))
    assert Mistake.objects.latest("cost").is_slip
    assert counts == [(counts[0][0], 1)] * 3


def test_older_mistakes_offer_the_same_puzzle_before_and_after_the_chore(ann):
    finished(ann, seed=YACHT_SEED), finished(ann)
    whole, offered = everything_stored(), first_puzzle(Identity(ann.pk)).mistake
    as_before_the_upgrade()
    assert (first_puzzle(Identity(ann.pk)).mistake, run_audit().faults) == (offered, [])
    call_command("chores", stdout=(printed := StringIO()))
    assert printed.getvalue() == "Older reviews filled in: 2.\n"
    assert (everything_stored(), chores.waiting()) == (whole, [])


def test_a_damaged_game_does_not_hold_up_the_chore(ann):
    sound, damaged = finished(ann, seed=YACHT_SEED), finished(ann, seed=YACHT_SEED)
    as_before_the_upgrade()
    Move.objects.filter(game=damaged, sequence=3).delete()
    call_command("chores", stdout=StringIO())
    assert (Mistake.objects.get(is_slip=True).game, chores.waiting()) == (sound, [])


@pytest.mark.parametrize("mark", [True, False])
def test_the_audit_repairs_a_wrong_mark_of_a_slip(ann, mark):
    finished(ann, seed=YACHT_SEED)
    whole = everything_stored()
    Mistake.objects.update(is_slip=mark)
    faults = run_audit(repair=True).faults
    assert {"slip of the finger" in fault.sentence for fault in faults} == {True}
    assert everything_stored() == whole


def test_a_party_is_reviewed_one_seat_at_a_time(ann, as_ann, client):
    game = finished(ann, seated(CLASSIC, 3), names=["Ann", "Bob", "Cy"])
    for reader, path in (
        (as_ann, url(game, "review/")),
        (client, url(history_services.share(game))),
    ):
        with reviews_made() as made:
            page = reader.get(path, {"seat": 3})
        assert (made.call_count, [seat["name"] for seat in page.context["seats"]]) == (1, ["Cy"])
        assert f'id="seat-2" href="{path}?seat=2' in page.text
        assert reader.get(path).context["seats"][0]["name"] == "Ann"
        assert reader.get(path, {"seat": 4}).status_code == 404


def november_club(host, clock):
    clock.shift(timedelta(days=-60))
    return club_of(host), Period.named("2026-11")


def test_a_club_reads_the_days_of_only_those_on_the_page(ann, clock):
    club, month = november_club(ann, clock)
    days = [date(2026, 11, day) for day in range(1, 11)]
    counts = []
    for members in (50, 10):
        crowd(club, members, days)
        table = ClubPeriodLeaderboard(month, club)
        counts.append(
            (rows_read(lambda t=table: t.leaders(4)), rows_read(lambda t=table: t.page(1)))
        )
    (leaders, page), (more_leaders, longer_page) = counts
    assert more_leaders == leaders == 4
    assert longer_page - page == 10  # a total for each newcomer


def test_a_clubs_leaders_are_found_below_any_number_of_results_set_aside(ann, clock):
    club, month = november_club(ann, clock)
    for name, score in (("Bob", 200), ("Cy", 190), ("Dee", 100), ("Eve", 100), ("Flo", 50)):
        user = UserFactory(username=name)
        scored(user, {month.first_day: score})
        club.memberships.create(player=user.player, joined_at=time.now())
        if score > 100:
            SetAside.objects.create(club=club, player=user.player, date=month.first_day)
    assert ClubPeriodLeaderboard(month, club).leaders(2) == [("Dee", 100), ("Eve", 100)]


def test_the_friends_page_reads_only_the_latest_entries(ann, bob, clock, monkeypatch):
    monkeypatch.setattr(challenge_queries, "LISTED", 2)
    who, made, counts = Identity(ann.pk), [], []
    for _ in range(7):
        made.append(challenges.on_fresh_dice(Identity(bob.pk), MODES["classic"]))
        challenges.enter(who, made[-1])
        counts.append(rows_read(lambda: challenge_queries.summaries_for(who)))
        clock.shift(60)
    assert counts[3] == counts[-1]
    rematch = Challenge.objects.create(mode="classic", rematch_of=made[0], created_at=time.now())
    assert [each.challenge for each in challenge_queries.summaries_for(who)] == [rematch, made[-1]]


def test_more_entries_in_a_challenge_need_no_more_queries(ann, as_ann):
    challenge, counts = challenges.from_game(Identity(ann.pk), finished(ann)), []
    for number in range(2):
        challenges.enter(Identity(UserFactory().pk), challenge)
        challenges.enter(Identity(guest_key=f"key{number}"), challenge, name=f"Guest {number + 5}")
        counts.append(count_queries(lambda: as_ann.get(url(challenge))))
    assert counts[0] == counts[1]
    assert "Guest 6" in text(as_ann.get(url(challenge)))


def test_the_list_of_members_is_drawn_without_a_template_for_each(ann, bob, as_ann):
    club = club_of(ann, bob)
    chosen = {"member": f"{bob.player.pk}:Bob"}
    page = as_ann.post(url(club, "set-aside/"), chosen)
    assert f'<option value="{bob.player.pk}:Bob" selected>Bob</option>' in page.text
    assert f'<option value="{ann.player.pk}:Ann">Ann</option>' in page.text
    crowd(club, 5)
    longer = as_ann.post(url(club, "set-aside/"), chosen)
    assert len(longer.templates) == len(page.templates)
