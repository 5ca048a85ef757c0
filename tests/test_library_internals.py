"""Each undocumented part of a library that the site leans on is still as the site expects.

docs/architecture.md lists them. The behaviour that they give has tests of its own.
"""

import ast
import inspect
import json
import socket
from importlib import import_module
from pathlib import Path

import pytest
from allauth.account.forms import ResetPasswordForm
from confusable_homoglyphs.utils import path
from django.contrib.auth.management.commands import createsuperuser
from django.core.handlers.wsgi import WSGIHandler
from django.core.mail.backends.smtp import EmailBackend
from django.db import connection
from django.db.backends.postgresql.base import DatabaseWrapper
from gunicorn.http import wsgi
from gunicorn.workers.gthread import TConn, ThreadWorker

from games.models import Game
from tests.site import ROOT

# What a library's own code must still do, for our subclass to take effect.
LEANED_ON = [
    (DatabaseWrapper.get_new_connection, "self.Database.connect("),
    (createsuperuser.Command.handle, "self._validate_username("),
    (WSGIHandler.__call__, "self.request_class(environ)"),
    (EmailBackend.open, "self.connection_class("),
    (ResetPasswordForm.save, "self.users"),
    *(
        (ThreadWorker, f"self.{name}")
        for name in (
            *("enqueue_req(conn)", "handle_request(req, conn)", "finish_request"),
            *("murder_pending()", "worker_connections", "poller", "nr_conns"),
            *("tpool = self.get_thread_pool()", "tpool.submit(self.handle, conn)"),
        )
    ),
    *((TConn, f"self.{name}") for name in ("parser is None", "data_ready", "client", "sock")),
    (ThreadWorker.handle, "next(conn.parser)"),
    (wsgi.default_environ, '"wsgi.input": req.body'),
    (ThreadWorker.handle_request, "wsgi.create(req, conn.sock, conn.client,"),
    (wsgi.create, "in req.headers"),
]


@pytest.mark.parametrize(("owner", "use"), LEANED_ON, ids=[use for _, use in LEANED_ON])
def test_a_library_still_uses_what_the_site_overrides(owner, use):
    assert use in inspect.getsource(owner)


def test_psycopg_steps_through_a_wait_even_while_its_server_is_silent():
    def steps():
        woken.append((yield waiting.Wait.R))
        return "done"

    waiting, woken = import_module("psycopg.waiting"), []
    assert "waiting.wait(" in inspect.getsource(import_module("psycopg").Connection.wait)
    silent, other_end = socket.socketpair()
    with silent, other_end:
        assert waiting.wait(steps(), silent.fileno(), interval=0.01) == "done"
    assert woken == [waiting.Ready.NONE]


def test_django_still_says_how_to_convert_a_column():
    column = Game._meta.get_field("names").get_col(Game._meta.db_table)
    converters = connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    assert [convert('["Ann"]', column, connection) for convert in converters] == [["Ann"]]


def test_the_table_of_lookalikes_keeps_its_shape():
    table = json.loads(Path(path("confusables.json")).read_bytes())
    assert {"c": "a", "n": "LATIN SMALL LETTER A"} in table["\N{CYRILLIC SMALL LETTER A}"]


def test_the_site_uses_no_further_private_name():
    public_despite_the_underscore = {"_meta", "_state", "_replace", "_asdict", "_fields", "_save"}
    found = set()
    for file in [*(ROOT / "config").rglob("*.py"), *(ROOT / "games").rglob("*.py")]:
        nodes = list(ast.walk(ast.parse(file.read_text())))
        defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        assigned = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
        used = {node.attr for node in attributes}
        methods = {
            each.name
            for node in nodes
            if isinstance(node, ast.ClassDef)
            for each in node.body
            if isinstance(each, ast.FunctionDef)
        }
        # A private method that its own file never calls is there to override a library's.
        names = (used - defined - assigned) | (methods - used)
        found |= {name for name in names if name.startswith("_") and not name.endswith("__")}
        imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        found |= {module for module in imported if ".internal" in module or "._" in module}
    assert found - public_despite_the_underscore == {"_validate_username"}
