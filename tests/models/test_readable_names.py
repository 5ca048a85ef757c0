from importlib import import_module

import pytest
from django.apps import apps

from games.models import Game
from tests.factories import abandon, start
from tests.isolation import ON_POSTGRES


@pytest.mark.skipif(ON_POSTGRES, reason="PostgreSQL cannot store such a name")
def test_a_guest_with_half_a_surrogate_pair_in_a_name_gets_their_pages_back(guest, as_guest):
    sound = abandon(start(guest, "two_player", names=["Zoë 😀", r"\ud800"]))
    broken = start(guest, "two_player")
    Game.objects.filter(pk=broken.pk).update(names=["a\ud800", "😀"])
    with pytest.raises(UnicodeEncodeError):
        as_guest.get("/")

    [mend] = import_module("games.migrations.0003_readable_names").Migration.operations
    mend.code(apps, None)

    names = dict(Game.objects.values_list("pk", "names"))
    assert names == {broken.pk: ["a\ufffd", "😀"], sound.pk: ["Zoë 😀", r"\ud800"]}
    for page in ("/", "/history/", broken.get_absolute_url()):
        assert as_guest.get(page).status_code == 200
