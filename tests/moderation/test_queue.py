import re
from datetime import timedelta
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.db.models import F

from games.accounts import services as account_services
from games.accounts.merge import merge_into_account
from games.lib import time
from games.maintenance.audit import run_audit
from games.models import Clearance, DailyBoard, Evidence, Move, PlayerEvidence, Removal
from games.moderation import pages as moderation_pages
from games.moderation import removals
from games.moderation.evidence import Reason
from games.moderation.pages import evidence_in_words, rarity
from games.moderation.queue import strongest_first
from games.solver import rehearsal
from tests.factories import everything_stored, finished, play_on, start
from tests.isolation import ON_POSTGRES
from tests.moderation.test_admin import staff_with
from tests.pages import csv_rows, streamed, text, url
from tests.reference import REFERENCE, line_of
from tests.strategies import ROLL, best

pytestmark = pytest.mark.usefixtures("clock")
HONEST, REHEARSED, _ = REFERENCE["foresight"]["games"]
CLEAR = "/admin/games/clearance/"


@pytest.fixture
def flagged(ann):
    """Its evidence of 4,251 flags the game."""
    return finished(ann, "daily", line_of(REHEARSED))


@pytest.fixture
def twice(clock, ann, flagged):
    """With a strong game on the next day too, Ann is flagged herself."""
    clock.shift(timedelta(days=1))
    return rehearsed(ann)


@pytest.fixture
def as_reviewer(reviewer, client_of):
    return client_of(reviewer)


def rehearsed(user):
    return finished(user, "daily", lambda state: rehearsal.luckiest(state) if state.rolls else ROLL)


def slowly(clock, choose, seconds=1):
    def unhurried(state):
        clock.shift(timedelta(seconds=seconds))
        return choose(state)

    return unhurried


def queue(client):
    cases = client.get("/admin/").context["cases"]
    return [(str(case.player), case.game) for case in cases]


def test_the_admin_opens_on_two_days_and_says_why_each_flag_is_there(
    clock, flagged, bob, as_reviewer
):
    finished(bob, "daily", slowly(clock, line_of(HONEST)))
    page = text(as_reviewer.get("/admin/"))
    today = "Today, 25 Dec 2026 Players, with guests2 Median244 Top290 Perfect299"
    assert f"{today} Yesterday, 24 Dec 2026 No attempts" in page
    assert "Ann’s 290 on 25 Dec 2026 Evidence 4,251" in page
    assert "An honest player gets there in at most 1 game in 4,200." in page
    assert "Round 6: Broke up a full house, and rolled a Yacht." in page
    assert "A roll that good comes 1 time in 216. The odds said to hold 1, 1, 1." in page
    assert "Round 1: Held 1, 2, 3, 5, and rolled a large straight." in page
    assert queue(as_reviewer) == [("Ann", flagged)]
    assert not Removal.objects.exists()


def test_the_strongest_come_first(flagged, bob, as_reviewer):
    stronger = rehearsed(bob)
    assert stronger.evidence.strength > flagged.evidence.strength
    assert [name for name, _ in queue(as_reviewer)] == ["Bob", "Ann"]


def test_only_what_ranks_or_could_is_queued(clock, ann, guest, reviewer, as_reviewer):
    game = finished(guest, "daily", line_of(REHEARSED))
    assert queue(as_reviewer) == []
    merge_into_account(ann, guest.guest_key)
    account_services.set_listed(ann, False)
    clock.shift(timedelta(days=1))
    finished(reviewer, "daily", line_of(REHEARSED), day=game.date)
    assert queue(as_reviewer) == [("Ann", game)]


@pytest.mark.parametrize("route", ["game/{game.pk}/remove", "player/{game.player_id}/hide"])
def test_one_post_removes_and_undoing_it_brings_the_flags_back(flagged, twice, as_reviewer, route):
    address = f"/admin/games/{route.format(game=flagged)}/?from=queue"
    assert f'action="{address}"' in as_reviewer.get("/admin/").text
    assert as_reviewer.post(address, {"reason": "Rehearsed"}).url == "/admin/"
    assert queue(as_reviewer) == ([("Ann", twice)] if "game/" in route else [])
    undo = f"/admin/games/removal/{Removal.objects.get().pk}/undo/?from=queue"
    assert undo in as_reviewer.get("/admin/").text
    as_reviewer.post(undo, {"reason": "Luck"})
    assert len(queue(as_reviewer)) == 3


@pytest.mark.parametrize("route", ["game/{game.pk}/", "player/{game.player_id}/"])
def test_clearing_is_logged_once_however_often_pressed_and_can_be_undone(
    flagged, twice, as_reviewer, route
):
    address = CLEAR + route.format(game=flagged)
    assert as_reviewer.get(address).status_code == 405
    assert "cleared by Rae, 26 Dec 2026, 12:00" in text(as_reviewer.post(address, follow=True))
    assert "not in the queue now" in text(as_reviewer.post(address, follow=True))
    assert {game for _, game in queue(as_reviewer)} == {
        twice,
        twice if "game/" in route else flagged,
    }
    assert not run_audit().faults
    clearance = f"{CLEAR}{Clearance.objects.get().pk}/"
    as_reviewer.post(f"{clearance}undo/")
    assert "already undone" in text(as_reviewer.post(f"{clearance}undo/", follow=True))
    assert (len(queue(as_reviewer)), LogEntry.objects.count()) == (3, 2)
    assert (
        text(as_reviewer.get(f"{clearance}change/", follow=True)).count("Rae, 26 Dec 2026, 12:00")
        == 2
    )


def test_a_cleared_player_comes_back_only_on_new_evidence(clock, twice, ann, as_reviewer):
    as_reviewer.post(f"{CLEAR}player/{twice.player_id}/")
    for is_back in (False, True):
        clock.shift(timedelta(days=1))
        rehearsed(ann)
        assert (("Ann", None) in queue(as_reviewer)) is is_back


def test_one_strong_game_is_one_card_and_stays_cleared(clock, flagged, ann, as_reviewer):
    as_reviewer.post(f"{CLEAR}game/{flagged.pk}/")
    assert queue(as_reviewer) == []
    clock.shift(timedelta(days=1))
    later = rehearsed(ann)
    assert queue(as_reviewer) == [("Ann", later)]


def test_a_reviewer_cannot_clear_their_own(reviewer, as_reviewer):
    game = finished(reviewer, "daily", line_of(REHEARSED))
    assert "Clear from the queue" not in text(as_reviewer.get("/admin/"))
    for route in (f"game/{game.pk}/", f"player/{game.player_id}/"):
        assert "another reviewer must" in text(as_reviewer.post(CLEAR + route, follow=True))
    assert not Clearance.objects.exists()


def test_each_part_needs_its_permission(flagged, twice, as_reviewer, client_of):
    for permissions, due in [
        ((), []),
        (("view_dailyboard", "add_clearance"), []),
        (("view_game",), [("Ann", twice), ("Ann", flagged)]),
        (("view_player",), [("Ann", None)]),
    ]:
        client = client_of(staff_with(*permissions))
        assert queue(client) == due
        page = text(client.get("/admin/"))
        assert ("Today" in page) == ("view_dailyboard" in permissions)
        assert "Clear from" not in page
        for route in (f"game/{flagged.pk}/", f"player/{flagged.player_id}/"):
            assert client.post(CLEAR + route).status_code == 403
    as_reviewer.post(f"{CLEAR}game/{flagged.pk}/")
    assert "cleared" not in text(client.get("/admin/"))
    reader = client_of(staff_with("view_clearance"))
    assert reader.post(f"{CLEAR}{Clearance.objects.get().pk}/undo/").status_code == 403


def test_a_day_a_game_and_a_player_show_evidence(clock, flagged, ann, bob, as_reviewer):
    finished(bob, "daily", slowly(clock, line_of(HONEST))), finished(ann, "daily")
    day = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/"
    rows = csv_rows(as_reviewer.get(f"{day}csv/"))
    assert list(rows[0])[13:] == ["evidence", "flagged", "flagged_because"]
    assert [row["flagged"] for row in rows] == ["yes", "", ""]
    assert [row["evidence"] for row in rows] == ["4251", "1", ""]
    for path in (day, f"/admin/games/game/{flagged.pk}/"):
        assert "4,251" in text(as_reviewer.get(f"{path}change/"))


@pytest.mark.parametrize("reason", [Reason.REROLLS, Reason.PERFECT, Reason.QUICK])
def test_a_flag_has_one_reason_wherever_it_shows(clock, ann, as_reviewer, reason):
    line = line_of(REHEARSED if reason is Reason.REROLLS else HONEST)
    game = finished(ann, "daily", line if reason is Reason.QUICK else slowly(clock, line))
    if reason is Reason.PERFECT:
        DailyBoard.objects.update(perfect=game.score, par=game.score - 1)
    day = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/"
    for path in ("/admin/", f"{day}change/", f"/admin/games/game/{game.pk}/change/"):
        page = text(as_reviewer.get(path))
        assert [each for each in Reason if each in page] == [reason]
    assert "Ann Flagged" in text(as_reviewer.get(f"{day}change/"))
    [row] = csv_rows(as_reviewer.get(f"{day}csv/"))
    assert (row["flagged"], row["flagged_because"]) == ("yes", reason)


def test_speed_alone_or_best_play_alone_is_no_flag(clock, ann, bob, as_reviewer):
    finished(ann, "daily"), finished(bob, "daily", slowly(clock, best, seconds=0.5))
    assert queue(as_reviewer) == []


def test_ten_flawless_days_flag_a_player_until_cleared(clock, ann, as_reviewer):
    for _ in range(10):
        assert not PlayerEvidence.objects.filter(is_flawless=True).exists()
        game = finished(ann, "daily", slowly(clock, best))
        clock.shift(timedelta(days=1))
    assert queue(as_reviewer) == [("Ann", None)]
    assert Reason.FLAWLESS in text(as_reviewer.get("/admin/"))
    as_reviewer.post(f"{CLEAR}player/{game.player_id}/")
    finished(ann, "daily", slowly(clock, best))
    assert queue(as_reviewer) == []
    as_reviewer.post(f"{CLEAR}{Clearance.objects.get().pk}/undo/")
    assert queue(as_reviewer) == [("Ann", None)]
    clock.shift(timedelta(days=1))
    finished(ann, "daily")
    assert queue(as_reviewer) == []


def test_stored_games_get_the_newer_flags_from_a_chore(flagged, bob, as_reviewer):
    quick = finished(bob, "daily", best)
    whole = everything_stored()
    Evidence.objects.update(is_quick=False)
    PlayerEvidence.objects.update(new_strength=F("strength"))
    assert len(run_audit().faults) == 2
    import_module("games.migrations.0031_signs_of_a_solver").mark_for_weighing(apps, None)
    assert not run_audit().faults
    call_command("chores", verbosity=0)
    assert everything_stored() == whole
    assert queue(as_reviewer) == [("Ann", flagged), ("Bob", quick)]


def test_a_dailys_dice_are_folded_until_the_reviewer_has_played(
    clock, flagged, reviewer, as_reviewer, client_of
):
    day = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/change/"

    def open_dice(client):
        paths = ("/admin/", day, f"/admin/games/game/{flagged.pk}/change/")
        folded = re.compile('<details class="spoiler">.*?</details>', re.DOTALL)
        pages = [folded.sub("", client.get(path).text) for path in paths]
        return [bool(re.search('class="hand|id="streams', page)) for page in pages]

    own = start(reviewer, "daily")
    assert open_dice(as_reviewer) == [False] * 3
    play_on(own)
    assert open_dice(as_reviewer) == [True] * 3
    clock.shift(timedelta(days=2))
    assert open_dice(client_of(staff_with("view_game", "view_dailyboard"))) == [True] * 3


@pytest.mark.parametrize(
    ("dice", "outcome"),
    [
        ((1, 1, 1, 3, 3), "a full house"),
        ((2, 2, 2, 2, 2), "a Yacht"),
        ((2, 2, 2, 2, 5), "5"),
        ((1, 2, 3, 4, 6), "6"),
        ((1, 2, 3, 4, 5), "a large straight"),
    ],
)
def test_a_reroll_names_the_pattern_that_it_completes(dice, outcome):
    assert moderation_pages._outcome((0, 1, 2, 3), dice) == outcome


def test_a_player_never_sees_evidence(flagged, as_ann):
    paths = [url(flagged), url(flagged, "review/"), "/history/", "/stats/", "/daily/"]
    paths += [url(flagged, "record.json"), url(flagged, "review.json"), "/stats/?mode=daily"]
    paths += [f"/daily/{time.today()}/board.json", "/history/export.json", "/history/export.csv"]
    for path in paths:
        reply = as_ann.get(path, follow=True)
        assert reply.status_code == 200, path
        shown = (streamed(reply) if reply.streaming else reply.text).lower()
        assert not [word for word in ("evidence", "flagged", "4,251", "4251.") if word in shown]


def test_a_flagged_game_with_a_damaged_log_stays_in_the_queue(flagged, as_reviewer):
    Move.objects.filter(sequence__gt=20).delete()
    assert len(queue(as_reviewer)) == 1


@pytest.mark.parametrize(
    ("weight", "shown"),
    [
        (0.009, "under 0.01"),
        (0.507, "0.50"),
        (99.99, "99"),
        (4251.3, "4,251"),
        (2.9e7, "29 million"),
        (1e300, "over a trillion"),
    ],
)
def test_a_figure_is_never_rounded_up(weight, shown):
    assert evidence_in_words(weight) == shown


def test_rarity_stays_in_words():
    assert rarity(1e300, of_game=False) == "At most 1 honest player in a trillion gets there."


@pytest.mark.parametrize("days_later", [0, 2, 4])
def test_the_smallest_demo_has_someone_to_review(clock, days_later, as_reviewer):
    clock.shift(timedelta(days=days_later))
    call_command("demo", "--players=1", "--games=1", "--days=1", verbosity=0)
    assert queue(as_reviewer)


@pytest.mark.skipif(ON_POSTGRES, reason="PostgreSQL plans by the size of its tables")
def test_the_queue_starts_from_the_flags_and_not_from_every_daily(db):
    plan = strongest_first(games=True, players=True).explain()
    assert "games_evidence_strength" in plan
    assert "evidence_quick" in plan
    assert "SEARCH games_game USING INTEGER PRIMARY KEY" in plan


@pytest.mark.parametrize("best_play_scores_it_too", [False, True])
def test_a_perfect_score_is_queued_whatever_its_evidence(
    clock, ann, as_reviewer, best_play_scores_it_too
):
    game = finished(ann, "daily", slowly(clock, line_of(HONEST)))
    assert queue(as_reviewer) == []
    DailyBoard.objects.update(perfect=game.score, par=game.score - (not best_play_scores_it_too))
    assert queue(as_reviewer) == ([] if best_play_scores_it_too else [("Ann", game)])
    assert ("It equals Perfect" in text(as_reviewer.get("/admin/"))) is not best_play_scores_it_too
    as_reviewer.post(f"{CLEAR}game/{game.pk}/")
    assert queue(as_reviewer) == []


def test_a_page_groups_flags_by_player_and_a_decision_comes_back_to_it(
    clock, flagged, bob, as_reviewer, monkeypatch
):
    monkeypatch.setattr(moderation_pages, "CASES_PER_PAGE", 1)
    for _ in range(3):
        rehearsed(bob)
        clock.shift(timedelta(days=1))
    assert [name for name, _ in queue(as_reviewer)] == ["Bob"] * 4
    first = text(as_reviewer.get("/admin/"))
    assert ("Needs a look: 2 players" in first, "2 more of Bob’s" in first) == (True, True)
    second = as_reviewer.get("/admin/?page=2").text
    actions = map(unescape, re.findall('action="(/admin/games/[^"]+)"', second))
    assert [as_reviewer.post(each, {"reason": "Seen"}).url for each in actions] == [
        "/admin/?page=2"
    ] * 2


def test_a_reviewer_cannot_remove_their_way_out_of_the_queue(reviewer, as_reviewer):
    game = finished(reviewer, "daily", line_of(REHEARSED))
    for route in (f"game/{game.pk}/remove/", f"player/{game.player_id}/hide/"):
        reply = as_reviewer.post(f"/admin/games/{route}", {"reason": "Mine"}, follow=True)
        assert re.search("(another reviewer|an admin other than you) must", text(reply))
    assert not removals.remove_result(game, reviewer, "Mine")
    assert not removals.hide_player(game.player, reviewer, "Mine")
    assert len(queue(as_reviewer)) == 1


def test_undoing_a_hidden_players_removal_does_not_say_that_it_shows(
    flagged, reviewer, as_reviewer
):
    removals.remove_result(flagged, reviewer, "Rehearsed")
    undo = f"/admin/games/removal/{Removal.objects.get().pk}/undo/"
    removals.hide_player(flagged.player, reviewer, "Again")
    reply = as_reviewer.post(undo, {"reason": "Luck"}, follow=True)
    assert list(map(str, reply.context["messages"])) == [
        "Undid the removal of Ann’s 290 on 25 Dec 2026."
    ]


@pytest.mark.parametrize(
    ("route", "said"),
    [
        ("game/{0.pk}/remove/", "Took Ann’s 290 on 25 Dec 2026 off the leaderboards."),
        ("player/{0.player_id}/hide/", "Hid Ann from every leaderboard."),
        ("clearance/game/{0.pk}/", "Cleared Ann’s 290 on 25 Dec 2026 from the queue."),
    ],
)
def test_a_decisions_message_names_it_and_undoes_it(flagged, as_reviewer, route, said):
    before = queue(as_reviewer)
    reply = as_reviewer.post(f"/admin/games/{route.format(flagged)}", {"reason": "x"}, follow=True)
    assert f"{said} Undo" in text(reply)
    assert queue(as_reviewer) != before
    [message] = map(str, reply.context["messages"])
    undo = re.search('(?:href|action)="([^"]+)"', message)[1]
    if "removal" in undo:
        assert "back on the leaderboards" in text(as_reviewer.get(undo))
    assert "Undid the" in text(as_reviewer.post(undo, {"reason": "A slip"}, follow=True))
    assert queue(as_reviewer) == before


def test_staff_find_the_admin_from_the_daily_and_their_account(as_reviewer, as_ann):
    for page in ("/daily/", "/accounts/"):
        links = ['href="/admin/"' in each.get(page).text for each in (as_reviewer, as_ann)]
        assert links == [True, False]
