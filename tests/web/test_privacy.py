"""A private site shows its members' names only to accounts."""

from datetime import timedelta

import pytest
from django.test import Client

from games.challenges import services as challenges
from games.clubs import services as clubs
from games.coach.services import start_set
from games.history.services import share
from games.models import Mistake
from games.rules import CLASSIC, MODES
from tests.benchmarks import routes
from tests.factories import UserFactory, finished, identity, play_on
from tests.pages import text

NAME = "Marzipan"
SENT_AS_LINKS = ("/challenges/{uuid}/", "/shared/")
NEED_AN_ACCOUNT = {
    "/daily/{day}/board.json",
    "/tables/{period}/",
    "/tables/{period}/table.json",
    "/tables/{period}/table.csv",
}


class Ids(dict):
    def __missing__(self, key):
        return 1


@pytest.fixture
def visits(clock, guest):
    """A visit to each route of the URL table, on a site where a member and a guest have played."""
    member = identity(UserFactory(username=NAME))
    club, _ = clubs.make(member, "Kin")
    finished(member, "daily")
    own = finished(guest, "daily")
    challenge = challenges.on_fresh_dice(member, MODES["classic"])
    entry = play_on(challenges.enter(member, challenge))
    ids = Ids(day="2026-12-25", month="2026-12", club=club.uuid, invite=club.invite, member=NAME)
    ids |= {"challenge": challenge.uuid, "entry": entry.uuid, "solo": own.uuid, "party": own.uuid}
    ids |= {"share": share(entry).token, "set": start_set(guest, CLASSIC).uuid, "answer": ""}
    ids["mistake"] = Mistake.objects.filter(game=own).first().pk
    clock.shift(timedelta(hours=1))
    found = routes.visits(routes.url_table(), routes.subjects(ids))
    return {visit.name: visit.path for visit in found if "six seats" not in visit.name} | {
        "/shared/": f"/shared/{ids['share']}/"
    }


def read(client, visits):
    """Each route's status, and the routes that name the member. A query's echo does not count."""
    replies = {name: client.get(path) for name, path in visits.items()}
    bodies = {name: each.getvalue().decode() for name, each in replies.items()}
    naming = {name for name, body in bodies.items() if NAME in body.replace(f"={NAME}", "")}
    return replies, {name for name in naming if not name.startswith(SENT_AS_LINKS)}, naming


@pytest.mark.parametrize(("signups", "is_guest"), [("invite", True), ("closed", False)])
def test_no_route_names_a_member_unless_it_was_sent_as_a_link(
    visits, as_guest, settings, signups, is_guest
):
    client = as_guest if is_guest else Client()
    public, named, _ = read(client, visits)
    assert named >= {*NEED_AN_ACCOUNT, "/daily/", "/daily/{day}/"}

    settings.SIGNUPS = signups
    private, named, with_links = read(client, visits)
    assert named == set()
    assert with_links >= {"/challenges/{uuid}/", "/shared/"}
    assert all("noindex" in reply["X-Robots-Tag"] for reply in private.values())
    # A route that is new here belongs in `games/web/privacy.py`, if guests may open it.
    assert {
        name
        for name, reply in public.items()
        if private[name].status_code != reply.status_code
        and reply.status_code != 404
        and not name.startswith(("/clubs/", "/accounts/", "/history/import/"))
    } == NEED_AN_ACCOUNT


def test_an_account_sees_the_names_but_not_while_it_goes_by_a_token(clock, ann, as_ann, settings):
    settings.SIGNUPS = "closed"
    finished(UserFactory(username=NAME), "daily")
    for page in ("/daily/", "/tables/2026-12/"):
        assert NAME in as_ann.get(page).text
        assert "This site is private. Sign in" in text(as_ann.get(f"{page}?token=x"))
