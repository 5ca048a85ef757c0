"""Two writes meet, with the second arriving just before some statement of the first.

Set RACES=2000 to draw more pairs than usual.
"""

import os
import re
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, resolve

from games.maintenance.audit import run_audit
from games.models import User
from tests.accounts.test_sign_in_race import interrupt
from tests.factories import everything_stored
from tests.pages import patterns
from tests.races.writes import build

pytestmark = pytest.mark.slow

RACES = int(os.environ.get("RACES", 80))
KNOWN_FAULTS = [
    ("take a guest's link", "become the same guest"),
    ("take a guest's link", "sign in by a link"),
    *(("delete the club", rival) for rival in ("challenge the club", "enter", "rematch")),
    *(
        ("delete the account", rival)
        for rival in ("change email", "leave the boards", "sign in", "close", "change password")
    ),
]
# These take a POST, and store nothing or only what a route in `writes` does.
NOT_RACED = re.compile(
    r"games/seats/|theme/|language/"
    r"|.*/review/$|shared/<str:token>/$|daily/.*/compare/"  # these take a theme or a language
    r"|accounts/(.*(confirm|reauthenticate|inactive|done)|password/(set|reset)/$)"
    r"|admin/(?!.*(<int:pk>/(?!csv|export|password_link)|(user|group)/add/|group/.*change/))"
    r"(?!.*(user|group|club|challenge)/.*delete/)"
)


class SmallSite:
    """The site of `build`, which can be put back as it was."""

    def __init__(self):
        self.cookies, self.writes = build()
        everything = apps.get_models(include_auto_created=True)
        fixed = ("contenttype", "permission")
        models = [model for model in everything if model._meta.model_name not in fixed]
        self.rows = {model: list(model.objects.all()) for model in models}

    def restore(self):
        with transaction.atomic(), connection.cursor() as cursor:
            for model, rows in self.rows.items():
                cursor.execute(f"DELETE FROM {model._meta.db_table}")
                model.objects.bulk_create(rows)
        cache.clear()

    def send(self, name):
        by, path, fields = self.writes[name]
        client = Client(raise_request_exception=False)
        client.cookies = deepcopy(self.cookies[by])
        return client.post(path, fields)

    def race(self, first, second, at):
        """Checks the outcome, and returns whether `first` had that many statements."""
        self.restore()
        replies = {}
        raced = interrupt(
            lambda: replies.update(first=self.send(first)),
            lambda: replies.update(second=self.send(second)),
            at=at,
        )
        story = f"{second!r} before statement {at} of {first!r}"
        assert [reply.status_code < 500 for reply in replies.values()] == [True, True], story
        assert run_audit().faults == [], story
        for name, reply in zip((first, second), (replies["first"], replies["second"]), strict=True):
            if (name, reply.get("Location")) == ("delete the account", "/"):  # and it stays so
                assert not User.objects.filter(email="ann@example.org").exists(), story
        return raced

    def statements_of(self, name):
        """How many places there are in the write for another to come between."""
        gaps = []

        def count(execute, *statement):
            gaps.append(connection.vendor != "sqlite" or not connection.in_atomic_block)
            return execute(*statement)

        self.restore()
        with connection.execute_wrapper(count):
            self.send(name)
        return sum(gaps)


@pytest.fixture
def small_site(transactional_db, clock):
    return SmallSite()


def test_the_writes_cover_every_route_that_takes_a_post_and_each_works_alone(small_site, rf):
    def takes_a_post(pattern):
        with suppress(Exception):  # any view but one that is `require_safe` wants its arguments
            return pattern.callback(rf.post("/")).status_code != 405
        return True

    routes = {route for route, pattern in patterns(get_resolver()) if takes_a_post(pattern)}
    raced = {resolve(write.path).route for write in small_site.writes.values()}
    assert {route for route in routes - raced if not NOT_RACED.match(route)} == set()

    def stored():
        return everything_stored(), list(Group.objects.values())

    for name in small_site.writes:
        small_site.restore()
        before = stored()
        assert small_site.send(name).status_code in (
            (200,) if name == "make a link" else (204, 302)
        ), name
        assert stored() != before, name


@pytest.mark.parametrize("pair", KNOWN_FAULTS, ids=" / ".join)
def test_a_deletion_and_its_rival_can_meet_early_or_late(small_site, pair):
    for first, second in (pair, pair[::-1]):
        count = small_site.statements_of(first)
        raced = [small_site.race(first, second, at) for at in range(0, count, 1 + count // 8)]
        assert any(raced)


@pytest.mark.parametrize("seed", range(4))
def test_any_two_writes_end_without_a_fault(small_site, seed):
    random, names = Random(seed), list(small_site.writes)
    # Most faults involve a row that goes, so one of each pair is often a write that deletes.
    takes_away = [name for name in names if re.search("delete|leave|sign (in|up)", name)]
    for _ in range(RACES // 4):
        pair = [random.choice(names), random.choice(random.choice([names, takes_away, takes_away]))]
        random.shuffle(pair)
        small_site.race(*pair, at=random.randrange(small_site.statements_of(pair[0])))
