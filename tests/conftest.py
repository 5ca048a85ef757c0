from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.test import Client
from hypothesis import HealthCheck, settings

from games.web import visitors
from tests.factories import UserFactory
from tests.strategies import NOON

pytest_plugins = ["tests.live_server", "tests.selection"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def clock():
    """Stopped at noon UTC on 2026-12-25, until a test moves it."""
    with time_machine.travel(NOON, tick=False) as traveller:
        yield traveller


@pytest.fixture
def transactional_db(transactional_db):
    """Emptying the models' tables misses the cache's, whose counts would limit a later test."""
    yield
    cache.clear()


@pytest.fixture
def frequent_subtotals(monkeypatch):
    """Stores a subtotal for every game, and keeps every third."""
    for name, games in {"LEFT_OUT": 0, "DUE_AFTER": 1, "KEPT_EVERY": 3}.items():
        monkeypatch.setattr(f"games.stats.services.{name}", games)


@pytest.fixture
def ann(db):
    return UserFactory(username="Ann")


@pytest.fixture
def bob(db):
    return UserFactory(username="Bob")


@pytest.fixture
def guest(db):
    return visitors.guest_with_cookie("a-guest")


@pytest.fixture
def reviewer(db):
    # Tests with real transactions empty every table, so the migration's group is made again.
    import_module("games.migrations.0002_cache_table_and_reviewers").create_reviewers_group(
        apps, None
    )
    import_module("games.migrations.0007_weigh_later").let_reviewers_clear(apps, None)
    user = UserFactory(username="Rae", is_staff=True)
    user.groups.add(Group.objects.get(name="Daily reviewers"))
    return user


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def as_ann(ann, client_of):
    return client_of(ann)


@pytest.fixture
def as_guest(guest):
    client = Client()
    client.cookies[visitors.GUEST_COOKIE] = "a-guest"
    return client
