import json
import re
import time
from uuid import uuid4

from tests.site import Site

GAMES = 200


def progress(visitor):
    page = visitor.get("/history/import/").text
    return int(re.search(r'id="added">(\d+)', page)[1]), 'data-state="done"' in page


def test_an_import_carries_on_after_a_kill(tmp_path):
    with Site(tmp_path) as site:
        visitor = site.visitor().sign_up("Ann")
        record = visitor.record(visitor.play())
        games = [record | {"original": str(uuid4())} for _ in range(GAMES)]
        data = json.dumps({"format": 1, "games": games}).encode()
        assert visitor.import_games(data).status == 302
        assert not progress(visitor)[1]
        with site.killed(workers_only=True):
            pass
        deadline = time.monotonic() + 90
        while progress(visitor) != (GAMES, True):
            assert time.monotonic() < deadline, site.log
            time.sleep(0.2)
        assert f"Games audited: {GAMES + 1}. Faults: 0." in site.run("audit").stdout


def test_a_second_large_file_at_once_is_told_to_wait(tmp_path):
    with Site(tmp_path, YACHT_WORKERS="1") as site:
        first, second = site.visitor().sign_up("Ann"), site.visitor()
        headers = first.headers(Content_Length="1000000")
        first.connection.close()
        first.connection.request("POST", "/history/import/", None, headers)  # and no body yet
        second.get("/rules/")
        reply = second.request("POST", "/history/import/", None, headers)
        first.connection.close()
    assert (reply.status, "still uploading" in reply.text) == (429, True)
