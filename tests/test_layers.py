"""What import-linter cannot see: a module that imports a model may still not query or write it."""

import re

from tests.site import ROOT

QUERY = re.compile(r"\.objects\b|\.(filter|exclude|values_list|annotate|select_related)\(")
WRITE = re.compile(
    r"(?<!services)(?<!super\(\))(?<!cache)"
    r"\.(save|delete|create|bulk_create|bulk_update|get_or_create|update_or_create)\("
)
# Besides these, a feature writes only in its `services.py`, and repairs in its `audit.py`.
OTHER_SERVICES = {
    "games/copies.py",
    "games/moves.py",
    "games/accounts/deletion.py",
    "games/accounts/device_links.py",
    "games/accounts/merge.py",
    "games/core/deleting.py",
    "games/core/transactions.py",
    "games/history/own_seat.py",
    "games/maintenance/demo.py",
    "games/moderation/new_names.py",
    "games/moderation/removals.py",
    "games/play/claims.py",
    "games/web/sessions.py",
}


def files_with(pattern):
    files = [*(ROOT / "games").rglob("*.py"), *(ROOT / "templates").rglob("*.html")]
    return {
        file.relative_to(ROOT).as_posix()
        for file in files
        if "migrations" not in file.parts and pattern.search(file.read_text())
    }


def test_no_view_or_page_builds_a_query():
    assert [name for name in files_with(QUERY) if name.endswith(("views.py", "pages.py"))] == []


def test_only_services_write():
    usual = ("/services.py", "/audit.py")
    assert {name for name in files_with(WRITE) if not name.endswith(usual)} == OTHER_SERVICES


def test_one_module_decides_by_whether_a_game_is_a_replay():
    reads = re.compile(r"(game|first|original)\.is_replay(?! =)|is_replay=False|\"is_replay\"")
    assert files_with(reads) == {
        "games/core/counting.py",
        # These name the column without deciding anything by it.
        "games/models/game.py",  # its constraints
        "games/maintenance/admin.py",  # a column and a filter
        "games/daily/audit.py",  # repairs it
        "games/moves.py",  # reloads it
    }
