from datetime import date, timedelta

import pytest

from games.models import DailyBoard, Removal
from games.moderation import removals
from tests.factories import UserFactory, abandon, finished, start
from tests.moderation.test_admin import staff_with
from tests.pages import text
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def as_reviewer(reviewer, client_of):
    return client_of(reviewer)


def test_a_game_on_no_board_cannot_be_taken_off_one(ann, guest, reviewer, as_reviewer, clock):
    games = {
        "it is not a Daily": start(ann),
        "it was abandoned": abandon(start(ann, "daily")),
        "it has not been finished": start(ann, "daily"),
        "came too late": finished(ann, "daily", day=date(2026, 12, 1)),
    }
    guests = games["while the player was a guest"] = finished(guest, "daily")
    assert removals.why_unremovable(guests) is None, "they could still sign up"
    clock.shift(timedelta(days=1))
    for sentence, game in games.items():
        address = f"/admin/games/game/{game.pk}/remove/"
        page = text(as_reviewer.post(address, {"reason": "Rehearsed"}, follow=True))
        assert sentence in page
        assert "Take off the leaderboards" not in page
        assert not removals.remove_result(game, reviewer, "Rehearsed")
    assert not Removal.objects.exists()


def test_a_reviewer_cannot_undo_what_was_done_to_them(reviewer, as_reviewer, admin_user):
    game = finished(reviewer, "daily")
    removals.remove_result(game, admin_user, "Rehearsed")
    removals.hide_player(game.player, admin_user, "Again")
    result, hiding = Removal.objects.order_by("pk")
    for removal in (result, hiding):
        address = f"/admin/games/removal/{removal.pk}/undo/"
        page = as_reviewer.post(address, {"reason": "Mine"}, follow=True)
        assert "another reviewer must undo it. That changed nothing." in text(page)
        assert address not in page.text
        assert not removals.undo(removal, reviewer, "Mine")
        assert removals.undo(removal, admin_user, "It was luck")


def test_a_history_page_gives_reasons_only_to_those_who_may_view_removals(
    ann, as_reviewer, client_of
):
    game, reader = finished(ann, "daily"), client_of(staff_with("view_game", "view_player"))
    for subject, action in ((f"game/{game.pk}", "remove"), (f"player/{game.player_id}", "hide")):
        as_reviewer.post(f"/admin/games/{subject}/{action}/", {"reason": "Rehearsed"})
        assert "Rehearsed" in text(as_reviewer.get(f"/admin/games/{subject}/history/"))
        withheld = text(reader.get(f"/admin/games/{subject}/history/"))
        assert "A reviewer's decision" in withheld
        assert "Rehearsed" not in withheld


def test_the_log_gives_a_removals_day_score_and_reviewer(ann, reviewer, as_reviewer):
    game = finished(ann, "daily")
    removals.remove_result(game, reviewer, "x" * 300)
    removals.hide_player(game.player, reviewer, "Again")
    page = text(as_reviewer.get("/admin/games/removal/"))
    assert f"Removed Ann’s {game.score} on 25 Dec 2026 Rae" in page
    assert "Hid Ann Rae, 25 Dec 2026, 12:00: Again" in page


def test_sorting_by_rank_or_gap_puts_games_that_have_none_last(ann, bob, guest, as_reviewer):
    quit_early = abandon(start(UserFactory(), "daily"))
    unlisted, top = finished(guest, "daily", best), finished(ann, "daily", best)
    second, best_replay = finished(bob, "daily"), finished(bob, "daily", best)
    worse_replay = finished(ann, "daily")

    def in_order(heading, *, reverse=False):
        address = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/change/"
        sort = dict(as_reviewer.get(address).context["headings"])[heading]
        page = as_reviewer.get(address, {"sort": "-" * reverse + sort})
        return [attempt.game for attempt in page.context["attempts"]]

    unranked = [quit_early, unlisted, worse_replay]
    assert in_order("Rank") == [top, second, best_replay, *unranked]
    assert in_order("Rank", reverse=True) == [best_replay, second, top, *unranked]
    assert in_order("Gap to perfect")[::5] == [unlisted, quit_early]
    assert in_order("Gap to perfect", reverse=True)[::5] == [second, quit_early]
