from games.moderation import removals
from tests.factories import start
from tests.pages import text


def test_a_hidden_player_who_rejoins_is_told_that_they_stay_hidden(ann, as_ann, reviewer):
    def choose(listed):
        return text(as_ann.post("/accounts/listing/", {"listed": listed}, follow=True))

    player = start(ann).player
    removals.hide_player(player, reviewer, "A test")
    assert "You’re off the leaderboards." in choose(0)
    rejoined = choose(1)
    assert "That’s saved, but an admin has hidden you" in rejoined
    assert "You’re on the" not in rejoined
    removals.undo(player.removals.get(), reviewer, "A test")
    assert "You’re on the leaderboards." in choose(1)
