"""A form names what it showed, and success is said only when something was done."""

import re
from datetime import timedelta
from html import unescape

import pytest

from games import time
from games.models import Game
from games.rules import daily
from tests.factories import finished
from tests.pages import url


def hidden_fields(page):
    return dict(re.findall(r'type="hidden"[^>]* name="(\w+)" value="([^"]*)"', page.text))


def link_called(label, page):
    return unescape(re.search(rf'href="([^"]*)">{label}</a>', page.text)[1])


@pytest.mark.parametrize("opened", ["before midnight", "after midnight"])
def test_a_replay_never_starts_the_next_days_first_attempt(clock, ann, as_ann, opened):
    clock.move_to(daily.next_opens_at(time.now()) - timedelta(minutes=4))
    game = finished(ann, "daily")
    replay = link_called("Replay", as_ann.get(url(game)))
    board = as_ann.get(replay)
    clock.shift(timedelta(minutes=7))
    as_ann.post("/games/", hidden_fields(board if "before" in opened else as_ann.get(replay)))
    assert list(Game.objects.values_list("date", flat=True)) == [game.date] * 2
