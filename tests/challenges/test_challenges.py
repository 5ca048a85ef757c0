from datetime import timedelta
from random import Random

import pytest
from django.test import Client

from games import moves
from games.accounts import deletion
from games.accounts.merge import merge_into_account
from games.challenges import services as challenges
from games.lib import time
from games.maintenance.audit import audit_games
from games.models import Challenge, Club, Game, Membership, Player
from games.models.challenge import LIFETIME
from games.rules import MODES, Action, Kind, fingerprint
from games.web import visitors
from tests.factories import (
    UserFactory,
    abandon,
    everything_stored,
    finished,
    identity,
    play_on,
    start,
)
from tests.pages import HTMX, count_queries, exported, streamed, text, url
from tests.strategies import at_random, best

pytestmark = pytest.mark.usefixtures("clock")
SEED = "c0ffee" * 10


@pytest.fixture(autouse=True)
def games_stay_sound(db):
    yield
    assert not any(audit_games(Game.objects.all()))


@pytest.fixture
def challenge(ann):
    """Made from a game of Ann's."""
    return challenges.from_game(identity(ann), finished(ann, seed=SEED))


def enter(owner, challenge, name=""):
    return challenges.enter(identity(owner), challenge, name=name)


def board(client, challenge):
    return client.get(url(challenge, "board.json")).json()


def listed(client, challenge):
    return [tuple(entry.values()) for entry in board(client, challenge)["entries"]]


def test_a_finished_game_becomes_its_makers_entry_and_their_figures_stay(ann, as_ann):
    game = finished(ann, seed=SEED)
    before = exported(as_ann)
    assert "Challenge a friend" in text(as_ann.get(url(game)))
    first, again = (as_ann.post("/challenges/", {"game": game.uuid}).url for _ in "12")
    assert first == again == url(Challenge.objects.get())
    assert exported(as_ann) | {"challenges_made": []} == before
    assert Client().get(f"{first}board.json").json() == {
        **{"mode": "classic", "closed": False, "seed_sha256": fingerprint(SEED), "seed": None},
        "entries": [{"rank": 1, "name": "Ann", "score": game.score, "status": "finished"}],
    }


def test_the_link_unfurls_and_opening_it_changes_nothing(challenge, client):
    stored = everything_stored()
    page = client.get(url(challenge)).text
    assert 'og:title" content="Ann challenges you to Yacht Dice"' in page
    assert f'og:description" content="Ann leads with {Game.objects.get().score}.' in page
    assert client.get(url(challenge, "play/")).status_code == 405
    assert everything_stored() == stored


def test_a_friend_gives_a_name_and_is_rolling_on_the_same_dice(challenge, as_ann, client):
    client.get(url(challenge))
    fields = {"name": "  <b>Cy  K ", "roll": 1}
    first, again = (client.post(url(challenge, "play/"), fields).url for _ in "12")
    assert first == again
    theirs, original = client.get(f"{first}record.json").json(), Game.objects.earliest("pk")
    ours = as_ann.get(url(original, "record.json")).json()
    assert theirs["turns"][0]["rolls"] == ours["turns"][0]["rolls"]
    assert listed(client, challenge)[1] == (None, "<b>Cy K", None, "playing")
    assert "<b>Cy" not in as_ann.get(url(challenge)).text


def test_fresh_dice_are_unseen_by_their_maker_and_a_form_sent_twice_makes_one(db, client):
    uuid = client.get("/challenges/").context["uuid"]
    fields = {"mode": " Traditional", "name": "Di", "id": uuid}
    [address] = {client.post("/challenges/", fields).url for _ in "12"}
    challenge = Challenge.objects.get()
    assert challenge.seed not in client.get(address).text
    assert (listed(client, challenge), len(challenge.seed)) == ([], 64)
    client.post(url(challenge, "play/"))
    assert listed(client, challenge) == [(None, "Di", None, "playing")]


def test_entries_rank_with_ties_and_all_are_listed(challenge, bob, guest, client):
    plain = Game.objects.get().score
    top = play_on(enter(bob, challenge), best).score
    play_on(enter(guest, challenge, "Cy"))
    abandon(enter(UserFactory(username="Di"), challenge))
    assert listed(client, challenge) == [
        (1, "Bob", top, "finished"),
        (2, "Ann", plain, "finished"),
        (2, "Cy", plain, "finished"),
        (None, "Di", None, "abandoned"),
    ]


def test_an_entry_takes_no_hint_is_not_the_waiting_game_and_stands_apart(challenge, bob, client_of):
    as_bob, entry = client_of(bob), enter(bob, challenge)
    moves.act(entry, Action(Kind.ROLL))
    assert as_bob.post(url(entry, "hint/"), {"step": 1}).status_code == 422
    assert as_bob.get("/?mode=classic").context["game"] is None
    assert start(bob) != entry
    play_on(entry, best)
    stats = exported(as_bob)["stats"]
    assert (stats["classic"]["played"], stats["classic_challenges"]["best"]) == (0, entry.score)
    assert "Classic challenge" in text(as_bob.get("/history/"))
    assert as_bob.get(url(entry, "review/")).status_code == 200
    assert "Place 1st of 2" in text(as_bob.get(url(entry)))


def test_giving_up_asks_and_uses_up_the_entry(challenge, bob, client_of):
    as_bob, entry = client_of(bob), enter(bob, challenge)
    fields = {"mode": "classic", "replace": entry.uuid}
    assert "Give up? You can’t play this challenge again." in text(as_bob.post("/games/", fields))
    assert as_bob.post("/games/", fields | {"confirm": 1}).url == url(entry)
    stored = everything_stored()
    assert "already played" in text(as_bob.post(url(challenge, "play/"), follow=True))
    assert everything_stored() == stored
    assert Game.objects.count() == 2


@pytest.mark.parametrize("by_its_maker", [True, False])
def test_after_the_close_an_open_entry_finishes_unranked(
    clock, challenge, as_ann, bob, client_of, as_guest, by_its_maker
):
    as_bob, entry = client_of(bob), enter(bob, challenge)
    assert as_bob.post(url(challenge, "close/")).status_code == 403
    clock.shift(LIFETIME - timedelta(seconds=1))
    assert not board(as_bob, challenge)["closed"]
    if by_its_maker:
        assert {as_ann.post(url(challenge, "close/")).url for _ in "12"} == {url(challenge)}
    else:
        clock.shift(2)
    assert (board(as_guest, challenge)["seed"], board(as_bob, challenge)["seed"]) == (SEED, None)
    assert SEED not in as_bob.get(url(challenge)).text + as_bob.get(url(entry)).text
    assert "has closed" in text(as_guest.post(url(challenge, "play/"), {"name": "Cy"}))
    play_on(entry, best)
    assert listed(as_bob, challenge)[1] == (None, "Bob", entry.score, "finished")
    assert SEED in as_bob.get(url(entry)).text


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("  ", "Enter a name"),
        ("x" * 21, "at most 20"),
        (" ANN", "already called ANN"),
        ("\0", "NUL"),
    ],
)
def test_a_bad_name_gets_a_sentence_and_writes_nothing(challenge, as_guest, name, sentence):
    stored = everything_stored()
    response = as_guest.post(url(challenge, "play/"), {"name": name})
    assert (response.status_code, sentence in text(response)) == (422, True)
    assert everything_stored() == stored


def test_a_challenge_from_the_wrong_game_gets_a_sentence_and_writes_nothing(ann, bob, as_ann):
    coached = start(ann, "traditional", roll=True)
    moves.act(coached, Action(Kind.HINT))
    theirs = finished(bob)
    entry = play_on(enter(ann, challenges.from_game(identity(bob), theirs)))
    cases = [
        ({"game": play_on(coached).uuid}, 422, "without hints"),
        ({"game": start(ann, roll=True).uuid}, 422, "a finished game"),
        ({"game": finished(ann, "daily").uuid}, 422, "solo Traditional or Classic"),
        ({"game": entry.uuid}, 422, "its own dice"),
        ({"game": theirs.uuid}, 404, "isn’t one of your games"),
        ({"game": "7"}, 422, "isn’t a valid ID"),
        ({"mode": "rush"}, 422, "Traditional or the Classic card"),
        ({"mode": "classic", "club": theirs.uuid}, 404, "isn’t one of your clubs"),
        ({"rematch": theirs.uuid}, 404, "can’t find that challenge"),
    ]
    stored = everything_stored()
    for fields, status, sentence in cases:
        response = as_ann.post("/challenges/", fields)
        assert (response.status_code, sentence in text(response)) == (status, True)
    assert everything_stored() == stored


def test_limits_are_stated(challenge, as_ann, as_guest, monkeypatch):
    monkeypatch.setattr(challenges, "ENTRIES", 1)
    monkeypatch.setattr(challenges, "OPEN_CHALLENGES", 1)
    assert "full, with 500 players" in text(as_guest.post(url(challenge, "play/"), {"name": "Cy"}))
    assert "50 challenges open" in text(as_ann.post("/challenges/", {"mode": "classic"}))
    as_ann.post(url(challenge, "close/"))
    assert as_ann.post("/challenges/", {"mode": "classic"}).status_code == 302


def test_a_visitor_without_cookies_is_told_that_it_needs_them(challenge):
    stored, ours = everything_stored(), {"Origin": "http://testserver"}
    for path in (url(challenge, "play/"), "/challenges/"):
        client = Client(enforce_csrf_checks=True)
        response = client.post(path, {"name": "Cy", "mode": "classic"}, headers=ours)
        assert "Challenges need cookies" in text(response)
    assert everything_stored() == stored


def test_entries_are_compared_only_once_ones_own_has_ended(challenge, bob, client_of, as_guest):
    as_bob, original = client_of(bob), Game.objects.get()
    path = url(challenge, f"compare/{original.uuid}/")
    entry = play_on(enter(bob, challenge), best, turns=12)
    assert as_bob.get(path).status_code == as_guest.get(path).status_code == 404
    assert path not in as_bob.get(url(challenge)).text
    play_on(entry, best)
    assert path in as_bob.get(url(challenge)).text
    page = text(as_bob.get(path))
    assert f"You finished {entry.score - original.score} ahead" in page
    assert "was the turning point" in page


def test_everyone_who_asks_for_a_rematch_meets_in_one(challenge, as_ann, guest, as_guest, client):
    play_on(enter(guest, challenge, "Cy"))
    fields = {"rematch": challenge.uuid}
    assert "You need to play a challenge before" in text(client.post("/challenges/", fields))
    address = as_guest.post("/challenges/", fields).url
    assert "Cy’s rematch Waiting for you" in text(as_ann.get("/friends/"))
    assert as_ann.post("/challenges/", fields).url == address
    assert Challenge.objects.get(rematch_of=challenge).seed != SEED


def test_friends_marks_what_waits_and_what_is_new(challenge, as_ann, bob, client_of):
    def marks(client):
        lines = client.get("/friends/").context["lines"]
        dots = {"is waiting" in client.get(page).text for page in ("/rules/", "/friends/")}
        assert dots == {any(line.waits or line.news for line in lines)}
        return [(line.waits, line.news) for line in lines]

    as_bob = client_of(bob)
    assert (marks(as_ann), marks(as_bob)) == ([(False, 0)], [])
    as_bob.get(url(challenge))
    entry = enter(bob, challenge)
    assert (marks(as_ann), marks(as_bob)) == ([(False, 0)], [(True, 0)])
    play_on(entry)
    assert (marks(as_ann), marks(as_bob)) == ([(False, 1)], [(False, 0)])
    as_ann.get(url(challenge))
    assert marks(as_ann) == [(False, 0)]


def test_a_clubs_challenge_is_for_its_members_alone(
    ann, bob, as_ann, client_of, as_guest, reviewer
):
    club = Club.objects.create(name="Dice <i>", created_at=time.now())
    for user in (ann, bob):
        player = Player.objects.create(user=user)
        Membership.objects.create(
            club=club, player=player, joined_at=time.now(), is_host=user == ann
        )
    address, as_bob = (
        as_ann.post("/challenges/", {"mode": "classic", "club": club.uuid}).url,
        client_of(bob),
    )
    assert "Waiting for you Dice <i>" in text(as_bob.get("/friends/"))
    entry = as_bob.post(f"{address}play/").url
    Membership.objects.filter(player__user=bob).delete()
    for outsider in (as_bob, as_guest, client_of(reviewer)):
        replies = [outsider.get(address), outsider.get(f"{address}board.json")]
        replies += [
            outsider.post(f"{address}{route}/", {"name": "Cy"}) for route in ("play", "close")
        ]
        assert {reply.status_code for reply in replies} == {404}
    assert as_bob.get(entry).status_code == 200


@pytest.mark.parametrize("guest_first", [True, False])
def test_of_two_entries_in_one_account_the_earlier_stands(
    clock, challenge, bob, guest, client_of, guest_first
):
    entries = []
    for owner in (guest, bob) if guest_first else (bob, guest):
        entries.append(play_on(enter(owner, challenge, "Cy"), at_random(Random(len(entries)))))
        clock.shift(1)
    merge_into_account(bob, guest.guest_key)
    as_bob = client_of(bob)
    assert [(name, score) for _, name, score, _ in listed(as_bob, challenge) if name != "Ann"] == [
        ("Bob", entries[0].score)
    ]
    assert as_bob.post(url(challenge, "play/")).url == url(entries[0])
    assert "this game isn’t listed" in text(as_bob.get(url(entries[1])))


def test_a_guests_challenge_follows_them_to_an_account(guest, bob, client_of):
    made = challenges.on_fresh_dice(guest, MODES["classic"], name="Cy")
    merge_into_account(bob, guest.guest_key)
    assert client_of(bob).post(url(made, "close/")).status_code == 302


def test_whoever_goes_takes_their_own_entry_and_nobody_elses(clock, challenge, ann, guest, client):
    play_on(enter(guest, challenge, "Cy"))
    deletion.delete_account(ann)
    assert [name for _, name, *_ in listed(client, challenge)] == ["Cy"]
    assert "Ann" not in client.get(url(challenge)).text
    assert challenges.delete_deserted() == 0
    clock.shift(timedelta(days=367))
    assert (deletion.delete_expired_guests(), challenges.delete_deserted()) == (1, 1)


def test_the_admin_finds_and_deletes_one_and_its_entries_stay_apart(
    challenge, bob, admin_client, client_of
):
    play_on(enter(bob, challenge))
    assert str(challenge) in admin_client.get("/admin/games/challenge/?q=ann").text
    admin_client.post(f"/admin/games/challenge/{challenge.pk}/delete/", {"post": "yes"})
    assert (Challenge.objects.count(), Game.objects.count()) == (0, 2)
    assert exported(client_of(bob))["stats"]["classic"]["played"] == 0
    assert client_of(bob).get(url(Game.objects.latest("pk"))).status_code == 200


def test_the_audit_finds_an_entry_on_other_dice(challenge):
    Challenge.objects.update(seed="0" * 64)
    [[fault]] = audit_games(Game.objects.all())
    assert "not its challenge's" in fault.sentence
    Challenge.objects.update(seed=SEED)


def test_no_reply_holds_an_open_challenges_seed_or_dice_not_yet_earned(
    challenge, ann, as_ann, bob, client_of, guest, as_guest, admin_client, reviewer
):
    original, entry = Game.objects.get(), play_on(enter(bob, challenge), best)
    playing, as_bob = enter(guest, challenge, "Cy"), client_of(bob)
    shared = [
        client.post(url(game, "share/")).url
        for client, game in ((as_ann, original), (as_bob, entry))
    ]
    games = (original, entry, playing)
    paths = [*shared, "/", "/friends/", "/history/", "/history/export.json", "/history/export.csv"]
    paths += [url(challenge, route) for route in ("", "board.json", "play/")]
    paths += [url(challenge, f"compare/{game.uuid}/") for game in games]
    paths += [
        url(game, route)
        for game in games
        for route in ("", "record.json", "review/", "review.json")
    ]
    admin = [f"game/{game.pk}/change/" for game in games] + ["game/", "challenge/"]
    admin += [f"challenge/{challenge.pk}/{page}/" for page in ("change", "delete")]
    paths += [f"/admin/games/{page}" for page in admin]
    dice = as_bob.get(url(entry, "record.json")).json()["turns"][1]["rolls"][0]["dice"]
    forms = [separator.join(map(str, dice)) for separator in (", ", " ")]

    def leaks(client):
        replies = [client.get(path) for path in paths]
        seen = "".join(streamed(each) if each.streaming else each.text for each in replies)
        return SEED in seen, any(form in seen for form in forms)

    assert leaks(as_bob) == (False, True)
    for client in (as_guest, Client(), client_of(reviewer), admin_client):
        assert leaks(client) == (False, False)
    challenges.close(identity(ann), challenge)
    assert (leaks(as_guest), leaks(admin_client)) == ((False, False), (True, True))


def test_queries_do_not_grow_with_entries_and_a_move_costs_none_more(
    challenge, ann, bob, as_ann, client_of
):
    def a_roll(game):
        return count_queries(lambda: as_bob.post(url(game, "roll/"), {"step": 0}, headers=HTMX))

    def pages():
        paths = (url(challenge), url(challenge, "board.json"), "/friends/", url(original))
        return [count_queries(lambda path=path: as_ann.get(path)) for path in paths]

    as_bob, original = client_of(bob), Game.objects.get()
    assert a_roll(enter(bob, challenge)) == a_roll(start(bob))
    few = pages()
    for number in range(6):
        enter(visitors.guest_with_cookie(str(number)), challenge, f"Guest {number}")
        challenges.on_fresh_dice(identity(ann), MODES["classic"])
    assert pages() == few
