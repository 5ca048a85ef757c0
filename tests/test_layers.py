"""What import-linter cannot see: a layer that imports a model may still not query it."""

import re

import pytest

from tests.site import ROOT

QUERY = re.compile(r"\.objects\b|\.(filter|exclude|values_list|annotate|select_related)\(")
WRITE = re.compile(r"\.(save|delete|create|bulk_create|get_or_create|update_or_create)\(")


@pytest.mark.parametrize(
    ("layer", "pattern"),
    [("presenters|pages|views", QUERY), ("presenters|pages|views|queries|policies|forms", WRITE)],
)
def test_reads_are_in_queries_and_writes_in_services(layer, pattern):
    files = [
        file
        for file in (ROOT / "games").rglob("*.py")
        if re.search(rf"[/_]({layer})[/.]", file.relative_to(ROOT).as_posix())
    ]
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
    # The other four name the column without deciding anything by it.
    assert len(found) == 5
    assert any(name.endswith("/counting.py") for name in found)
