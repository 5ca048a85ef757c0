"""The large site that `reading` and `beside` share. On SQLite."""

import json
import os
import re
from contextlib import contextmanager
from typing import NamedTuple

from tests.benchmarks.routes import Visit
from tests.site import Site
from tests.visitor import Visitor

BUILD = "from tests.benchmarks import inside_large; print(inside_large.build())"
TAKES_NO_GET = (403, 405)  # the admin forbids adding and deleting most things


def is_chosen(name):
    """Whether to measure this route. ROUTES is a regular expression to search its name for."""
    return bool(re.search(os.environ.get("ROUTES", ""), name))


class Large(NamedTuple):
    site: Site
    visits: list
    cookies: dict  # by reader
    newcomers: list  # the cookies of players who have yet to open Improve

    def visitor(self, reader):
        return Visitor(self.site.port, dict(self.cookies[reader]))

    def pages(self):
        """Yields each chosen visit that answers a GET, and whether it is a streamed download."""
        for visit in self.visits:
            if not is_chosen(visit.name):
                continue
            visitor = self.visitor(visit.reader)
            # For HEAD, a download makes no body.
            reply = visitor.request("HEAD", visit.path, None, visitor.headers())
            if reply.status not in TAKES_NO_GET:
                assert reply.status < 400, f"{visit.name} answers {reply.status} at {visit.path}"
                yield visit, "attachment" in reply.headers.get("Content-Disposition", "")


@contextmanager
def large_site(folder):
    with Site(folder, YACHT_GAMES_PER_HOUR="1000000") as site:
        built = json.loads(site.run("shell", "--verbosity=0", "-c", BUILD).stdout)
        visits = [Visit(*each) for each in built["visits"]]
        yield Large(site, visits, built["cookies"], built["newcomers"])
