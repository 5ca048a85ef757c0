from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.db import OperationalError, connection
from django.db.backends.utils import CursorWrapper
from django.test import Client

from games.maintenance.chores import clean_up_if_due
from tests.accounts.test_accounts import sign_in
from tests.pages import text


def stored_keys():
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM yacht_cache")
        return {key.removeprefix(":1:") for (key,) in cursor.fetchall()}


def full_at_the_write():
    execute = CursorWrapper._execute

    def refuse(cursor, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(cursor, sql, *rest)

    return patch.object(CursorWrapper, "_execute", refuse)


def full_at_the_commit():
    return patch.object(connection, "commit", side_effect=OperationalError("disk is full"))


@pytest.mark.parametrize("full_disk", [full_at_the_write, full_at_the_commit])
def test_signing_in_on_a_full_disk_is_a_503(transactional_db, ann, full_disk):
    with full_disk():
        reply = sign_in(Client(raise_request_exception=False), "Ann")
    assert reply.status_code == 503
    assert "can’t reach its database" in text(reply)
    assert sign_in(Client(), "Ann").status_code == 302


def test_a_key_that_is_there_is_no_fault(db):
    assert [cache.add("key", value) for value in (1, 2)] == [True, False]
    assert cache.get("key") == 1


def test_the_cleanup_is_due_once_a_day_and_clears_only_expired_counts(db, clock):
    cache.set("lasting", 1, 10**6)
    for _ in range(2):
        clean_up_if_due()
        cache.set("brief", 1, 60)
        clock.shift(3600)
        clean_up_if_due()
        assert "brief" in stored_keys()
        clock.shift(timedelta(hours=23))
    clean_up_if_due()
    assert stored_keys() & {"brief", "lasting"} == {"lasting"}
