import pytest

from games.moderation import removals
from tests.factories import UserFactory, start


def found(client, model, typed):
    context = client.get(f"/admin/games/{model}/", {"q": typed}, follow=True).context
    return len(context["decisions"] if model == "removal" else context["cl"].result_list)


@pytest.mark.parametrize("model", ["player", "game", "removal", "user"])
def test_a_name_is_found_however_it_is_typed(admin_client, admin_user, model):
    for name in ("Élodie", "Straße", "Elodie"):
        removals.hide_player(start(UserFactory(username=name)).player, admin_user, "A test")
    typed = ["Élodie", "élodie", " ÉLOD ", "E\N{COMBINING ACUTE ACCENT}lodie", "Straße", "STRASSE"]
    assert [found(admin_client, model, each) for each in typed] == [1] * len(typed)


def test_other_text_is_found_in_any_case_and_never_read_as_a_pattern(admin_client, ann):
    by = UserFactory(username="Éva")
    removals.hide_player(start(ann).player, by, "Répété (twice)")
    typed = {"éva": 1, "RÉPÉTÉ": 1, "(TWICE": 1, "tw.ce": 0, "%": 0, "\\": 0}
    assert {each: found(admin_client, "removal", each) for each in typed} == typed


def test_accents_need_not_be_typed(admin_client):
    for name in ("Zoë", "Łukasz", "İpek Işık"):
        start(UserFactory(username=name))
    typed = {"zoe": 1, "ZOË": 1, "zoé": 0, "lukasz": 1, "ipek isik": 1, "z.e": 0}
    assert {each: found(admin_client, "player", each) for each in typed} == typed
