import re
from datetime import timedelta

import pytest
from django.test import Client

from games.accounts import deletion
from games.models import Game, Share
from tests.factories import abandon, everything_stored, finished, play_on, start
from tests.pages import text, url

pytestmark = pytest.mark.usefixtures("clock")


@pytest.mark.parametrize("mode", ["classic", "two_player"])
def test_a_link_shows_the_card_and_review_until_it_is_withdrawn(ann, as_ann, client, mode):
    game = finished(ann, mode, seed="ab" * 32, names=["<i>Al", "Bo"])
    [link] = {as_ann.post(url(game, "share/")).url for _ in "12"}
    assert link in as_ann.get(url(game)).text
    stored, page = everything_stored(), client.get(link)
    assert all(part in text(page) for part in (f"Total {game.score}", "was better."))
    assert not any(
        secret in page.text for secret in (game.seed, str(game.uuid), "<i>Al", "Stop sharing")
    )
    assert not re.search("You (scored|held|rerolled)", text(page))
    assert (
        client.get(url(game)).status_code == client.post(url(game, "unshare/")).status_code == 404
    )
    assert everything_stored() == stored

    assert {as_ann.post(url(game, "unshare/")).url for _ in "12"} == {url(game)}
    gone = client.get(link)
    assert (gone.status_code, "stopped sharing" in text(gone)) == (404, True)
    assert as_ann.post(url(game, "share/")).url != link
    deletion.delete_account(ann)
    assert not Share.objects.exists()


def test_only_a_finished_game_is_shared(clock, ann, as_ann, client):
    rush = start(ann, "rush", roll=True)
    for game in (abandon(start(ann, roll=True)), start(ann, roll=True), rush):
        response = as_ann.post(url(game, "share/"))
        assert (response.status_code, "only share a finished game" in text(response)) == (422, True)
    clock.shift(60)
    assert "Ann scored 0" in text(client.get(as_ann.post(url(rush, "share/")).url))


def test_an_open_daily_shows_its_dice_only_to_those_who_have_played_it(
    clock, ann, as_ann, bob, client_of, client
):
    game, as_bob = finished(ann, "daily"), client_of(bob)
    link = as_ann.post(url(game, "share/")).url

    def sees_dice(reader):
        page = reader.get(link)
        assert f"Ann scored {game.score}" in text(page)
        assert ("Full house" in text(page)) == ("3, 1, 6, 6, 2" in page.text)
        return "3, 1, 6, 6, 2" in page.text

    own = play_on(start(bob, "daily"), turns=12)
    assert [sees_dice(reader) for reader in (as_ann, as_bob, client)] == [True, False, False]
    play_on(own)
    assert sees_dice(as_bob)
    clock.shift(timedelta(hours=12, minutes=59))
    assert not sees_dice(client)
    clock.shift(60)
    assert sees_dice(client)


def test_a_link_made_without_cookies_does_not_carry_the_games_token(db):
    client, ours = Client(enforce_csrf_checks=True), {"Origin": "http://testserver"}
    path, query = client.post("/games/", {"mode": "classic"}, headers=ours).url.split("?")
    play_on(Game.objects.get())
    page = client.post(f"{path}share/?{query}", headers=ours, follow=True)
    assert f'data-share="http://testserver{Share.objects.get().get_absolute_url()}"' in page.text
    assert not client.cookies
