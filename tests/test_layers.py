"""What import-linter cannot see: a layer that imports a model may still not query it."""

import re

import pytest

from tests.site import ROOT

QUERY = re.compile(r"\.objects\b|\.(filter|exclude|values_list|annotate|select_related)\(")
WRITE = re.compile(r"\.(save|delete|create|bulk_create|get_or_create|update_or_create)\(")


@pytest.mark.parametrize(
    ("layer", "pattern"),
    [
        ("presenters", QUERY),
        ("views", QUERY),
        *((layer, WRITE) for layer in ("presenters", "views", "queries", "policies", "forms")),
    ],
)
def test_reads_are_in_queries_and_writes_in_services(layer, pattern):
    files = list((ROOT / "games" / layer).rglob("*.py"))
    assert files
    lines = [(file.name, line) for file in files for line in file.read_text().splitlines()]
    assert [(name, line) for name, line in lines if pattern.search(line)] == []


def test_one_policy_reads_whether_a_game_is_a_replay():
    reads = re.compile(r"(game|first|original)\.is_replay(?! =)|is_replay=False|\"is_replay\"")
    files = [*(ROOT / "games").rglob("*.py"), *(ROOT / "templates").rglob("*.html")]
    found = {
        file.relative_to(ROOT).as_posix()
        for file in files
        if "migrations" not in file.parts and reads.search(file.read_text())
    }
    assert found == {
        "games/policies/counting.py",
        # These name the column without deciding anything by it.
        "games/models/game.py",  # its constraints
        "games/admin/games.py",  # a column and a filter
        "games/services/audit_boards.py",  # repairs it
        "games/services/play.py",  # reloads it
    }
