import csv
import html
import json
import re
from io import StringIO

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

HTMX = {"HX-Request": "true"}
_TRANSACTION_CONTROL = re.compile("BEGIN|COMMIT|SAVEPOINT|RELEASE")


def text(response):
    return " ".join(html.unescape(strip_tags(response.text)).split())


def url(game, route=""):
    return game.get_absolute_url() + route


def streamed(response):
    assert response.streaming
    return b"".join(response.streaming_content).decode()


def csv_rows(response):
    return list(csv.DictReader(StringIO(streamed(response).removeprefix("\ufeff"))))


def exported(client):
    return json.loads(streamed(client.get("/history/export.json")))


def count_queries(request):
    with CaptureQueriesContext(connection) as queries:
        assert request().status_code < 300
    return sum(not _TRANSACTION_CONTROL.match(query["sql"]) for query in queries)
