from games import copies
from games.accounts import services as accounts
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.models import Membership
from games.rules import MODES
from tests.factories import UserFactory, finished, identity, play_on


def found(client, typed):
    return [row.game for row in client.get("/history/", {"q": typed}).context["rows"]]


def entered(user, challenge):
    return play_on(challenges.enter(identity(user), challenge))


def test_a_seat_is_found_however_its_name_is_typed(ann, as_ann):
    game = finished(ann, "two_player", names=["Ann", "Zoë Öz"])
    finished(ann), finished(UserFactory(), "two_player", names=["Cy", "Zoë Öz"])
    for typed in ("zoe", " ZOË  öz ", "Öz"):
        assert found(as_ann, typed) == [game], typed
    for typed in ("Cy", "%", '", "', "u00eb"):
        assert found(as_ann, typed) == [], typed


def test_a_challenge_is_found_by_its_maker_and_its_entrants(ann, as_ann):
    maker, rival = UserFactory(username="Maud"), UserFactory(username="Rita")
    challenge = challenges.on_fresh_dice(identity(maker), MODES["classic"])
    game = entered(ann, challenge)
    entered(rival, challenge), finished(ann)
    assert found(as_ann, "maud") == found(as_ann, "rita") == [game]


def test_a_club_and_its_members_are_found_only_from_inside(ann, as_ann):
    host = UserFactory(username="Hal")
    club, _ = clubs.make(identity(host), "Sunday Sailors")
    challenge = challenges.on_fresh_dice(identity(host), MODES["classic"], club=club)
    finished(ann)
    member = Membership.objects.create(club=club, player=ann.player, joined_at=club.created_at)
    game = entered(ann, challenge)
    entered(host, challenge)
    assert found(as_ann, "sailors") == found(as_ann, "hal") == [game]
    member.delete()
    assert found(as_ann, "sailors") == found(as_ann, "hal") == []


def test_a_name_that_was_taken_away_is_not_found(ann, as_ann):
    rude = UserFactory(username="Rudeword")
    entered(ann, challenges.on_fresh_dice(identity(rude), MODES["classic"]))
    shared = finished(ann, "two_player", names=["Ann", "Rudeword"])
    copies.give(identity(rude), copies.of_seat(shared, 1))
    assert len(found(as_ann, "rudeword")) == 2
    accounts.ask_for_new_name(rude, "Rudeword", "Rude")
    assert found(as_ann, "rudeword") == []
