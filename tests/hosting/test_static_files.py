import gzip
from hashlib import md5
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile
from django.core.management import call_command

from config import settings as production
from config.static_files import Storage


@pytest.fixture
def minified(tmp_path):
    def save_and_read(styles):
        name = Storage(tmp_path).save("games/some.css", ContentFile(styles.encode()))
        return (tmp_path / name).read_text()

    return save_and_read


def test_comments_and_spare_spaces_are_dropped(minified):
    styles = "/* it's } */\n\na,\nb {\n  top: 0; /* one */ /* two */\n  left:  0;\n}\n"
    assert minified(styles) == "a,b{top: 0;left: 0;}"


@pytest.mark.parametrize(
    "styles",
    [
        "@container page (width > 5rem){.party :is(a,b) :not(c){top: 0}}",
        "@not-yet-invented a :b (c) [d] + e{& :f{top: calc(1px + -2px)}}",
        """a{content: "  /* ; */ , \\"  { " '  }  '}""",
        "a{background: url(data:a;b,/*c*/)}",
        r".a\, .b\{ .\31  c{top: 0}",
        "a{margin: 0/**/0}",
        "a{--nothing: ;}",
    ],
)
def test_whatever_could_have_a_meaning_is_kept(minified, styles):
    assert minified(styles) == styles


def test_a_bundle_is_minified_compressed_and_named_by_what_is_served(tmp_path, settings, minified):
    settings.STATIC_ROOT, settings.STORAGES = tmp_path / "static", production.STORAGES
    call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=["admin", "*.js"])
    hashed = Storage().stored_name("games/yacht.css")
    served = gzip.decompress((settings.STATIC_ROOT / f"{hashed}.gz").read_bytes())
    written = Path(finders.find("games/yacht.css")).read_text()
    dice = Path(Storage().stored_name("games/dice.svg")).name
    assert served.decode() == minified(written.replace('"dice.svg"', f'"{dice}"'))
    assert hashed == f"games/yacht.{md5(served).hexdigest()[:12]}.css"
