import csv
import html
import json
import re
from io import StringIO

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver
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


def patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        yield from patterns(each, route) if isinstance(each, URLResolver) else [(route, each)]


def routes_of_a_game():
    """What may follow a game's address, whichever feature serves it."""
    game, routes = "games/<uuid:uuid>/", [route for route, _ in patterns(get_resolver())]
    return [route.removeprefix(game) for route in routes if route.startswith(game)]
