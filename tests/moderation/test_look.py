"""The admin takes the site's theme, its words and one way of writing a date."""

import re

from games.models import DailyBoard
from games.moderation import removals
from tests.factories import finished
from tests.pages import text

FOREIGN = re.compile(r"(?i)\bboards?\b|\bcost\b|\bpar\b|Dec\. 25|Daily of 2026|25 Dec, ")


def test_each_page_uses_the_sites_words_and_dates(clock, admin_client, ann, bob, reviewer):
    game = finished(ann, "daily")
    removals.remove_result(finished(bob, "daily"), reviewer, "Rehearsed")
    for path in [
        *("", "games/dailyboard/", "games/player/", "games/removal/"),
        f"games/dailyboard/{DailyBoard.objects.get().pk}/change/?sort=-cost",
        *(f"games/game/{game.pk}/change/", f"games/game/{game.pk}/remove/"),
        f"games/player/{bob.player.pk}/change/",
    ]:
        reply = admin_client.get(f"/admin/{path}")
        assert (reply.status_code, FOREIGN.findall(text(reply))) == (200, []), path


def test_the_theme_is_the_one_chosen_on_the_site(admin_client):
    for theme, is_dark in (("dark", True), ("light", False)):
        admin_client.post("/theme/", {"theme": theme})
        assert ("games/dark" in admin_client.get("/admin/").text) == is_dark
