"""The shortcuts past the ORM must give exactly what it gives."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.core.games import owned_snapshot
from games.core.log import entry_of, log_of
from games.lib import sql
from games.models import Game, Move, User
from tests.factories import finished, identity, start


def values(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


@pytest.mark.parametrize("model", [Game, Move, User, Session])
def test_a_row_reads_as_the_orm_reads_it(ann, as_ann, model):
    finished(ann, "daily")
    start(ann, "rush")
    start(ann, "two_player", names=["Zoë", "100%"])
    for row in model.objects.all():
        assert values(sql.get(model, f"WHERE {model._meta.pk.column} = %s", [row.pk])) == values(
            row
        )
    assert sql.get(model, "WHERE 1 = %s", [0]) is None


@pytest.mark.parametrize("model", [Game, Move, User, Session])
def test_no_column_has_another_name_or_gets_its_value_on_saving(model):
    for field in model._meta.concrete_fields:
        assert field.column == field.attname
        assert not field.generated
        assert not field.has_db_default()
        assert not any(getattr(field, option, False) for option in ("auto_now", "auto_now_add"))


def test_what_a_move_writes_reads_back_the_same(ann):
    game = finished(ann, "daily")
    assert values(Game.objects.get()) == values(game)
    assert log_of(game) == [entry_of(move) for move in game.moves.order_by("sequence")]


@pytest.mark.parametrize("milliseconds", [0, 50, 123])
def test_the_log_that_comes_with_a_game_is_the_one_that_the_orm_reads(clock, ann, milliseconds):
    clock.shift(timedelta(milliseconds=milliseconds))
    for game in (finished(ann, "two_player"), start(ann, "rush", roll=True), start(ann)):
        snapshot = owned_snapshot(identity(ann), game.uuid)
        assert (values(snapshot.game), snapshot.log) == (
            values(game),
            [entry_of(move) for move in game.moves.order_by("sequence")],
        )


def test_a_move_finds_its_game_without_looking_through_the_players_others(ann):
    game = start(ann)
    with CaptureQueriesContext(connection) as queries:
        owned_snapshot(identity(ann), game.uuid)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # which would simply read a table this small
            cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute(f"{connection.ops.explain_query_prefix()} {queries[-1]['sql']}")
        plan = str(cursor.fetchall())
    assert "(uuid=?)" in plan or "games_game_uuid_key" in plan


@pytest.mark.parametrize("cause", ["expired", "signed out", "deactivated", "new password"])
def test_a_session_ends_whenever_djangos_would(clock, ann, as_ann, cause):
    assert as_ann.get("/accounts/").status_code == 200
    {
        "expired": lambda: clock.shift(timedelta(days=366)),
        "signed out": Session.objects.all().delete,
        "deactivated": lambda: User.objects.update(is_active=False),
        "new password": lambda: User.objects.update(password="another"),
    }[cause]()
    assert as_ann.get("/accounts/").status_code == 302
