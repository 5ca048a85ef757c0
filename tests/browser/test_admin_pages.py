from games.models import DailyBoard
from games.moderation import removals
from games.moderation import services as moderation_services
from tests.factories import finished
from tests.reference import REFERENCE, line_of


def test_the_admins_pages_are_accessible(clock, desktop, ann, bob, reviewer):
    reviewer.is_superuser = True
    reviewer.save()
    rehearsed = line_of(REFERENCE["foresight"]["games"][1])
    game, removed = finished(ann, "daily", rehearsed), finished(bob, "daily")
    removals.remove_result(removed, reviewer, "x" * 300)
    assert moderation_services.clear_game(game, reviewer)
    desktop.enter("Rae")
    for path in [
        *("", "backup/", "games/clearance/", f"games/player/{game.player_id}/change/"),
        *("games/dailyboard/", f"games/dailyboard/{DailyBoard.objects.get().pk}/change/"),
        *("games/game/?q=ann", f"games/game/{removed.pk}/change/", f"games/game/{game.pk}/remove/"),
        *("games/removal/", f"games/player/{removed.player_id}/change/"),
        *(f"games/player/{game.player_id}/role/", f"auth/group/{reviewer.groups.get().pk}/change/"),
    ]:
        desktop.go(f"/admin/{path}")
        assert desktop.errors == []
        desktop.check_accessible()
        desktop.errors.clear()  # axe inlines Django's @import, which the site's policy refuses


def test_a_persons_dailies_fit_a_phone(clock, phone, ann, reviewer):
    game = finished(ann, "daily", line_of(REFERENCE["foresight"]["games"][1]))
    removals.remove_result(game, reviewer, "Rehearsed")
    phone.enter("Rae").go(f"/admin/games/player/{game.player_id}/change/")
    assert phone[".scrolls:has(#dailies)"].evaluate("box => box.scrollWidth <= box.clientWidth")
