"""Static files that are written in parts and served whole, with no build step."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import BaseFinder
from django.contrib.staticfiles.utils import matches_patterns
from django.core.files.storage import FileSystemStorage

from games.lib.files import write_whole

SOURCES = Path(__file__).parent.parent

# A static file's name, and its parts under SOURCES. Order matters: a later style wins a tie.
BUNDLES = {
    "games/yacht.css": [
        "styles/tokens.css",
        "styles/base.css",
        "styles/masthead.css",
        "styles/buttons.css",
        "styles/dice.css",
        "styles/parts.css",
        "styles/board.css",
        "styles/card.css",
        "styles/rush.css",
        "styles/tray.css",
        "styles/motion.css",
        "styles/pointers.css",
        "styles/result.css",
        "styles/seats.css",
        "styles/sheets.css",
        "styles/hero.css",
        "styles/tables.css",
        "styles/tabs.css",
        "styles/forms.css",
        "styles/history.css",
        "styles/stats.css",
        "styles/calendar.css",
        "styles/clubs.css",
        "styles/review.css",
        "styles/analysis.css",
        "styles/rules.css",
        "styles/side_by_side.css",
        "styles/friends.css",
        "styles/charts.css",
        "styles/print.css",
    ],
    "games/admin-shared.css": ["styles/tokens.css", "styles/dice.css"],
}
# The board is a visitor's first load, so it goes without what only other pages use.
_ELSEWHERE = (
    "tables tabs forms stats calendar review side_by_side friends clubs charts rules analysis hero"
)
BUNDLES["games/board-yacht.css"] = [
    part for part in BUNDLES["games/yacht.css"] if Path(part).stem not in _ELSEWHERE.split()
]


class BundleFinder(BaseFinder):
    """Joins a bundle whenever it is asked for, so an edited part shows on the next request."""

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        if path not in BUNDLES:
            return []
        joined = _join(path).path(path)
        return [joined] if find_all else joined

    def list(
        self, ignore_patterns: Iterable[str] | None
    ) -> Iterator[tuple[str, FileSystemStorage]]:
        for name in BUNDLES:
            if not matches_patterns(name, ignore_patterns or []):
                yield name, _join(name)


def _join(name: str) -> FileSystemStorage:
    """Brings the joined file up to date, and returns the storage that holds it."""
    storage = FileSystemStorage(settings.DATA_DIR / "bundles")
    file = Path(storage.path(name))
    content = b"\n".join((SOURCES / part).read_bytes() for part in BUNDLES[name])
    if not file.exists() or file.read_bytes() != content:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, content)
    return storage
