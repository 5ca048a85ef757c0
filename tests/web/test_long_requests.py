import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import patch

import pytest
from django.db import connections
from django.http import StreamingHttpResponse

from config.server import THREADS
from games.models import DailyBoard
from games.web import downloads
from games.web.downloads import AT_ONCE, BUSY, long_request
from tests.factories import start

EXPORT = "/history/export.csv"


@pytest.fixture
def threads(transactional_db, monkeypatch):
    """One for each slot. `thread(call, *arguments)` runs the call on it."""
    monkeypatch.setattr(downloads, "_busy_threads", set())
    with ExitStack() as stack:
        pools = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(AT_ONCE)]
        yield [lambda *call, pool=pool: pool.submit(*call).result() for pool in pools]
        for pool in pools:
            pool.submit(connections.close_all)


def begin_downloads(threads, client):
    downloads = [thread(client.get, EXPORT) for thread in threads]
    assert {download.status_code for download in downloads} == {200}
    return downloads


def test_long_requests_leave_half_the_threads_to_everything_else():
    assert AT_ONCE <= THREADS / 2


def test_every_long_request_is_refused_while_the_slots_are_taken(
    threads, ann, as_ann, admin_client
):
    game = start(ann, "daily")
    audit = {"action": "audit", "_selected_action": game.pk}
    day = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/csv/"
    downloads = begin_downloads(threads, as_ann)
    for refusal in (
        as_ann.get(EXPORT),
        as_ann.get("/history/export.json"),
        admin_client.get(day),
        admin_client.post("/admin/games/game/", audit),
    ):
        assert (refusal.status_code, refusal["Retry-After"]) == (429, "30")
        assert BUSY in refusal.text
    assert as_ann.post(f"{game.get_absolute_url()}roll/", {"step": 0}).status_code == 302

    threads[0](downloads[0].getvalue)
    assert admin_client.post("/admin/games/game/", audit).status_code == 302
    begin_downloads(threads[:1], as_ann)


@pytest.mark.parametrize("chunks_read", [0, 1])
def test_a_slot_is_freed_wherever_the_client_hangs_up(threads, ann, as_ann, chunks_read):
    start(ann, roll=True)
    first = begin_downloads(threads, as_ann)[0]
    for _ in range(chunks_read):
        threads[0](next, iter(first))
    assert as_ann.get(EXPORT).status_code == 429
    threads[0](first.close)
    assert b"running_total" in as_ann.get(EXPORT).getvalue()


def test_a_view_that_fails_frees_its_slot(threads, as_ann):
    with patch("games.history.views.download", side_effect=KeyError), pytest.raises(KeyError):
        as_ann.get(EXPORT)
    begin_downloads(threads, as_ann)


def test_head_makes_no_export_and_keeps_no_slot(threads, rf, as_ann):
    view = long_request(lambda request: StreamingHttpResponse(map(pytest.fail, ["It was made."])))
    response = view(rf.head("/"))
    assert (response.status_code, response.getvalue()) == (200, b"")
    begin_downloads(threads, as_ann)


def test_downloads_take_turns_to_make_their_chunks(monkeypatch, rf):
    monkeypatch.setattr(downloads, "_busy_threads", set())
    making = []

    def chunks():
        for _ in range(5):
            making.append(1)
            time.sleep(0.01)
            at_once = len(making)
            making.pop()
            yield str(at_once)

    view = long_request(lambda request: StreamingHttpResponse(chunks()))
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda _: view(rf.get("/")).getvalue(), "ab")) == {b"11111"}
