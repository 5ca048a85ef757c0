from django.db import connection

from config import database


def test_a_connection_is_pinged_again_once_its_trust_has_run_out(monkeypatch):
    def view(request):
        spared.append(connection.health_check_done)
        connection.health_check_done = request == "reads"

    spared, middleware = [], database.trust_a_busy_connection(view)
    requests = [(1, "static"), (1.01, "reads"), (1.05, "reads"), (1.1, "reads"), (1.12, "reads")]
    for now, request in requests:
        monkeypatch.setattr(database, "monotonic", lambda now=now: now)
        connection.health_check_done = False  # as Django leaves it at the start of a request
        middleware(request)
    assert spared == [False, False, True, True, False]
