from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from games.lib import bundles
from games.rules import MODES

STYLES = "games/yacht.css"


@pytest.fixture
def parts(tmp_path, settings, monkeypatch):
    """The folder of a bundle of two scripts."""
    settings.DATA_DIR = tmp_path / "data"
    monkeypatch.setattr(bundles, "SOURCES", tmp_path)
    monkeypatch.setattr(bundles, "BUNDLES", {"games/both.js": ["b.js", "a.js"]})
    (tmp_path / "a.js").write_text("a();")
    (tmp_path / "b.js").write_text("b();")
    return tmp_path


def served(name):
    return Path(finders.find(name)).read_text()


def test_parts_are_joined_in_order_and_an_edit_shows_at_once(parts):
    assert served("games/both.js") == "b();\na();"
    (parts / "a.js").write_text("c();")
    assert served("games/both.js") == "b();\nc();"
    assert finders.find("games/both.js", find_all=True) == [finders.find("games/both.js")]
    assert finders.find("games/neither.js") is None


def test_every_style_file_is_served_once():
    written = [f"styles/{file.name}" for file in (bundles.SOURCES / "styles").iterdir()]
    assert sorted(bundles.BUNDLES[STYLES]) == sorted(written)


def test_no_style_depends_on_a_modes_name():
    assert "data-mode" not in served(STYLES)


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_the_board_says_what_its_mode_has(db, client, mode):
    page = client.get(f"/?mode={mode.key}").text
    assert f'data-seats="{mode.seats}" data-rows="{len(mode.categories)}"' in page
    assert (" data-clock" in page) == (mode.time_limit is not None)
