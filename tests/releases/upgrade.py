"""Loads a release's database into an empty site, upgrades it, and reports what then happens.

`test_database.py` runs this in a process of its own, with the real settings.
"""

import json
import sqlite3
import sys
from datetime import datetime, timedelta
from pathlib import Path

import django

django.setup()

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from config import preparation
from games.queries.evidence import unweighed_count
from games.services import chores, feats
from games.services.audit_report import run_audit
from tests.releases.browser import PASSWORD, Browser, site_at
from tests.releases.shown import shown


def load(dump):
    released = sqlite3.connect(":memory:")
    released.executescript(dump)
    if connection.vendor == "sqlite":
        released.backup(sqlite3.connect(settings.DATABASES["default"]["NAME"]))
    else:
        copy_to_postgres(released)


def copy_to_postgres(released):
    """Makes the schema that the release had, and fills it with the release's rows."""
    latest = released.execute("SELECT app, max(name) FROM django_migrations GROUP BY app")
    MigrationExecutor(connection).migrate(latest.fetchall())
    tables = set(connection.introspection.table_names()) - {"django_migrations"}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {', '.join(tables)}")
        for table in tables:
            rows = released.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{name}"' for name, *_ in rows.description)
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        models = apps.get_models(include_auto_created=True)
        loaded = [model for model in models if model._meta.db_table in tables]
        for statement in connection.ops.sequence_reset_sql(no_style(), loaded):
            cursor.execute(statement)


def play_to_the_end(browser, game, clock):
    record = browser.record(game)
    is_timed = record["seconds_left"] is not None
    if is_timed:
        browser.move(game, "resume")
    browser.move(game, "roll", hold=record["held"])
    if is_timed:
        browser.move(game, "bank")
        clock.shift(timedelta(seconds=record["seconds_left"]))
    else:
        browser.finish_card(game)
    return {"before": record, "after": browser.record(game)}


def faults():
    return list(map(str, run_audit().faults))


def upgrade(folder):
    known = json.loads((folder / "visitors.json").read_text())
    with site_at(datetime.fromisoformat(known["now"])) as clock:
        load((folder / "database.sql").read_text("utf-8"))
        preparation.migrate()
        report = {"vendor": connection.vendor, "faults": faults(), "shown": shown(known)}

        open_games = [(Browser(keeps_cookies=False), known["token_game"])]
        for name, games in known["open_games"].items():
            open_games += [(Browser(known["cookies"][name]), game) for game in games]
        report["played"] = [play_to_the_end(*each, clock) for each in open_games]

        report["had_unchecked_games"] = feats.has_backlog()
        report["unweighed"] = unweighed_count()
        report["chore_steps"] = sum(1 for chore in chores.waiting() for _ in chore.steps())
        browser = Browser()
        browser.post("/accounts/login/", login="ZOË", password=PASSWORD)
        report["trophies"] = browser.get("/stats/overview.json").json()["trophies"]
        report["games"] = json.loads(browser.get("/history/export.json").getvalue())["games"]
        report["new_game"] = browser.record(browser.start("classic", roll=1))
        return report | {"faults_after_play": faults()}


if __name__ == "__main__":
    print(json.dumps(upgrade(Path(sys.argv[1]))))
