"""The system check that keeps models within what games.sql can handle."""

import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from django.db import connection, models
from django.test.utils import isolate_apps
from sqlparse import keywords

from games.checks import RESERVED_WORDS, sql_faults
from games.models import Move
from tests.isolation import ON_POSTGRES


@pytest.fixture(autouse=True)
def models_of_its_own():
    with isolate_apps("games"):
        yield


def model(name="Sample", base=models.Model, meta=(), **fields):
    options = type("Meta", (), {"app_label": "games", **dict(meta)})
    return type(name, (base,), {"__module__": __name__, "Meta": options, **fields})


DOUBLE = {"expression": models.F("id") * 2, "output_field": models.IntegerField()}


@pytest.mark.parametrize(
    ("definition", "fault"),
    [
        ({"at": models.DateTimeField(auto_now=True)}, "at gets its value in save()"),
        ({"day": models.DateField(auto_now_add=True)}, "day gets its value in save()"),
        ({"picture": models.FileField()}, "picture gets its value in save()"),
        ({"score": models.IntegerField(db_column="points")}, "score has a db_column"),
        ({"order": models.IntegerField()}, "'order' needs quotes"),
        ({"topScore": models.IntegerField()}, "'topScore' needs quotes"),
        ({"meta": {"db_table": "user"}}, "'user' needs quotes"),
        ({"meta": {"db_table": "my-games"}}, "'my-games' needs quotes"),
        ({"score": models.IntegerField(db_default=0)}, "from the database"),
        ({"double": models.GeneratedField(**DOUBLE, db_persist=True)}, "from the database"),
        ({"blob": models.BinaryField()}, "SQL of its own"),
        ({"id": models.UUIDField(primary_key=True)}, "automatic key named id"),
        ({"number": models.BigAutoField(primary_key=True)}, "automatic key named id"),
    ],
)
def test_a_model_that_would_be_mishandled_is_named_with_its_fault(definition, fault):
    [found] = sql_faults(model(**definition))
    assert fault in found


def test_a_model_over_two_tables_or_in_a_kept_order_is_refused():
    parent = model("Parent")
    assert "parent's table" in next(sql_faults(model("Child", parent)))
    owner = models.ForeignKey(parent, models.CASCADE)
    ordered = model(owner=owner, meta={"order_with_respect_to": "owner"})
    assert "order_with_respect_to" in next(sql_faults(ordered))


def test_an_ordinary_model_passes():
    user = models.ForeignKey(model("Parent"), models.CASCADE)  # its column is user_id
    assert not list(sql_faults(model(user=user, date=models.DateField(), faces=models.JSONField())))


def test_the_check_stops_commands_only_once_a_real_model_is_at_fault(monkeypatch):
    call_command("check", tags=["models"])
    monkeypatch.setattr(Move._meta.get_field("at"), "auto_now_add", True)
    with pytest.raises(SystemCheckError, match=r"games\.Move: \(games\.E002\).* at gets its value"):
        call_command("check", tags=["models"])


@pytest.mark.skipif(not ON_POSTGRES, reason="asks PostgreSQL")
def test_every_word_that_postgresql_reserves_is_listed(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')")
        assert {word for (word,) in cursor.fetchall()} <= RESERVED_WORDS


def test_sqlite_takes_every_keyword_that_is_not_listed():
    words = {word.lower() for word in keywords.KEYWORDS | keywords.KEYWORDS_COMMON}
    with closing(sqlite3.connect(":memory:")) as database:
        for word in filter(str.isidentifier, words - RESERVED_WORDS):
            database.execute(f'CREATE TABLE "{word}" ("{word}")')
            database.execute(f"INSERT INTO {word} ({word}) VALUES (1)")
            database.execute(f"UPDATE {word} SET {word} = 2 WHERE {word} = 1")
            assert database.execute(f"SELECT {word}.{word} FROM {word}").fetchall() == [(2,)]
