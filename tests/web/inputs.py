"""Every field that the site reads, and the status that each bad value must get in it.

To sweep a new route, add a row. To sweep a new field, add it to its route's row. Names in braces
are filled in by the `places` fixture of test_bad_input.py.
"""

from typing import NamedTuple

from tests.isolation import ON_POSTGRES
from tests.visitor import PASSWORD

BAD = {
    "nul": "\0",
    "inner_nul": "a\0b",
    "big": "9" * 30,
    "huge": "9" * 5000,
    "negative": "-1",
    "infinite": "1e999",
    "long": "x" * 5000,
    "superscript": "²",
    "percent": "%",
    "markup": "'\"<",
    "emoji": "😀",
    "blank": " ",
}


class Route(NamedTuple):
    method: str
    path: str
    status: int  # of a good request
    good: dict  # what a good request sends; one field at a time is then spoiled
    fields: dict  # for each field, the status by the name of a bad value
    signed_in: bool = True


def gives(status, **exceptions):
    """The status for every bad value but those named."""
    return dict.fromkeys(BAD, status) | exceptions


def get(path, status=200, /, good=None, *, signed_in=True, **fields):
    """A NUL in an address is refused before any view sees it."""
    fields = {name: each | {"nul": 400, "inner_nul": 400} for name, each in fields.items()}
    return Route("GET", path, status, good or {}, fields, signed_in)


def post(path, status=302, /, good=None, *, signed_in=True, **fields):
    return Route("POST", path, status, good or {}, fields, signed_in)


ILLEGAL = gives(422)
BAD_FILTER = gives(400, blank=200)
SHOWN = gives(200)  # the page again, with any error beside its field
ACCEPTED = gives(302)
NO_PAGE = gives(404, blank=200)
BAD_LOOKUP = gives(302)  # the admin goes back to the whole list
BAD_ID = BAD_LOOKUP | {"big": 200, "negative": 200}  # numbers, which match nothing
BAD_PLAYER = BAD_ID | {"big": 200 if ON_POSTGRES else 302}  # too big for SQLite to look for

STEP = {"step": 1}
POSITION = {"card": "classic", "dice": "33515", "rolls_left": 1}
SEATS = {"card": "classic", "name": ["Ann", "Bob", "Cy"]}
NEW_PASSWORD = "six dice in a cup"
PASSWORD_RULES = gives(200, big=302, huge=302, long=302)
CLUB_NAME = gives(302, nul=422, inner_nul=422, huge=422, long=422, blank=422)
A_RESULT = {"member": "Ann", "date": "{day}"}
LIST = {"q": SHOWN, "o": SHOWN, "p": SHOWN}

ROUTES = [
    # Playing
    get("/", mode=NO_PAGE, daily=SHOWN, replay=SHOWN, token=SHOWN),
    get("/", good={"mode": "daily"}, date=NO_PAGE),
    post(
        "/games/",
        good={"mode": "two_player"},
        mode=ILLEGAL,
        name=gives(302, nul=422, inner_nul=422, big=422, huge=422, long=422),
        own_seat=gives(422, blank=302),
        replace=gives(422, blank=302),
        date=gives(422, blank=302),
        roll=ACCEPTED,
    ),
    get("/", good={"mode": "party"}, rematch=SHOWN),
    post("/games/", good={"mode": "party", **SEATS}, card=ILLEGAL, name=ILLEGAL),
    post(
        "/games/seats/",
        200,
        SEATS,
        card=ILLEGAL,
        name=ILLEGAL,
        add=SHOWN,
        pick=SHOWN,
        mark=gives(422, blank=200),
        own_seat=gives(422, blank=200),
        remove=gives(422, blank=200),
        replace=gives(422, blank=200),
    ),
    post("/games/", good={"mode": "daily"}, date=gives(422, blank=302)),
    post("/games/", good={"mode": "daily"}, today=gives(422, blank=302)),
    post("{game}roll/", good=STEP, step=ILLEGAL, hold=ILLEGAL),
    post("{game}hold/", 204, STEP, step=ILLEGAL, hold=ILLEGAL),
    post(
        "{game}score/",
        good=STEP | {"category": "chance", "confirm": 1},
        step=ILLEGAL,
        category=ILLEGAL,
        confirm=SHOWN,
    ),
    post("{game}hint/", good=STEP, step=ILLEGAL),
    post("{rush}bank/", good=STEP, step=ILLEGAL),
    post("{puzzle}", 200, {"step": "{puzzle_step}"}, step=ILLEGAL, hold=ILLEGAL, category=ILLEGAL),
    post("{puzzle}", 302, {"step": "{puzzle_step}", "tries": 0}, tries=gives(422, blank=200)),
    get("{puzzle}answer/", good={"step": "{puzzle_step}"}, step=gives(400), category=gives(400)),
    post("{finished}own-seat/", 422, own_seat=ILLEGAL),
    get("{finished}review/", seat=NO_PAGE),
    get("/improve/"),
    get("/practice/sets/", card=BAD_FILTER, habit=BAD_FILTER),
    post("/practice/sets/", card=gives(422, blank=302), habit=gives(422, blank=302)),
    get("/analyse/", good=POSITION, card=BAD_FILTER, dice=BAD_FILTER, open=BAD_FILTER),
    get("/analyse/", rolls_left=BAD_FILTER, held=BAD_FILTER, die1=gives(400)),
    get("/analyse.json", good=POSITION, card=BAD_FILTER, dice=gives(400), rolls_left=BAD_FILTER),
    # Looking back
    get(
        "/history/",
        q=gives(200, huge=400, long=400),
        month=BAD_FILTER,
        only=BAD_FILTER,
        mode=BAD_FILTER,
        status=BAD_FILTER,
        sort=BAD_FILTER,
        since=BAD_FILTER,
        until=BAD_FILTER,
        page=BAD_FILTER,
    ),
    post("/history/import/", 422, file=ILLEGAL),
    post("/history/import/", good={"drop": "0"}, add=ACCEPTED, drop=ACCEPTED),
    get("/stats/", mode=BAD_FILTER, since=BAD_FILTER, until=BAD_FILTER),
    get("/stats/", year=BAD_FILTER),
    get("{finished}", sort=SHOWN, mode=SHOWN, since=SHOWN),
    get("/friends/", page=SHOWN),
    get("/daily/", board=BAD_FILTER, page=BAD_FILTER),
    get("/daily/{day}/board.json", page=BAD_FILTER),
    get("/daily/reminder.ics", good={"hour": 7}, hour=gives(400)),
    get("/tables/2026-12/", page=BAD_FILTER),
    get("/tables/2026-W52/table.json", page=BAD_FILTER),
    # Friends
    get("/challenges/", game=gives(422, blank=200), club=SHOWN, mode=SHOWN),
    post(
        "/challenges/",
        good={"mode": "classic"},
        mode=ILLEGAL,
        **dict.fromkeys(("game", "club", "rematch", "id"), gives(422, blank=302)),
    ),
    post(
        "/challenges/",
        good={"mode": "classic", "name": "Cy"},
        signed_in=False,
        name=gives(302, nul=422, inner_nul=422, big=422, huge=422, long=422, blank=422),
    ),
    # Clubs
    post("/clubs/", good={"name": "Office"}, name=CLUB_NAME),
    *(
        get(path, club=NO_PAGE)
        for path in ("/daily/", "/daily/{day}/board.json", "/tables/2026-12/")
    ),
    get("/tables/2026-W52/table.json", club=NO_PAGE),
    get("{club}compare/{day}/", 404, member=gives(404)),
    post("{club}leave/", asked=ACCEPTED),
    post("{club}rename/", good={"name": "Office"}, name=CLUB_NAME),
    post("{club}renew/", invite=gives(302, nul=422, inner_nul=422)),
    post("{club}remove/", good={"member": "Rae"}, member=CLUB_NAME),
    post("{club}hand-over/", good={"member": "Rae"}, member=ILLEGAL),
    get("{club}set-aside/", date=SHOWN),
    post(
        "{club}set-aside/",
        good=A_RESULT | {"reason": "Known dice"},
        member=ILLEGAL,
        date=ILLEGAL,
        reason=CLUB_NAME,
    ),
    post("{club}put-back/", good=A_RESULT, member=ILLEGAL, date=ILLEGAL),
    post("{club}delete/", asked=ACCEPTED),
    # Accounts
    get("/accounts/login/", signed_in=False, next=SHOWN),
    post(
        "/accounts/login/",
        good={"login": "Ann", "password": PASSWORD},
        signed_in=False,
        login=SHOWN,
        password=SHOWN,
        next=ACCEPTED,
    ),
    get("/accounts/signup/", signed_in=False, next=SHOWN, email=SHOWN),
    post(
        "/accounts/signup/",
        good={"username": "Cy", "password1": PASSWORD},
        signed_in=False,
        username=gives(200, big=302, negative=302, infinite=302, superscript=302),
        email=gives(200, blank=302),
        password1=PASSWORD_RULES,
        listed=gives(200, blank=302),
        leave_games=ACCEPTED,
        next=ACCEPTED,
    ),
    get("/accounts/password/reset/", signed_in=False, next=SHOWN),
    post(
        "/accounts/password/reset/",
        good={"email": "ann@example.org"},
        signed_in=False,
        email=SHOWN,
        next=ACCEPTED,
    ),
    get("/accounts/password/change/", next=SHOWN),
    post(
        "/accounts/password/change/",
        good={"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD},
        oldpassword=SHOWN,
        password1=SHOWN,
        password2=SHOWN,
        next=ACCEPTED,
    ),
    post(
        "/accounts/name/",
        good={"username": "Cy", "password": PASSWORD},
        username=gives(200, big=302, negative=302, infinite=302, superscript=302),
        password=SHOWN,
    ),
    post("/accounts/guest-games/", good={"mine": 0}, mine=ACCEPTED, shown=ACCEPTED, next=ACCEPTED),
    post("/accounts/switch/", player=ACCEPTED),
    post("/accounts/listing/", listed=ACCEPTED),
    post("/language/", good={"language": "de"}, language=ACCEPTED, next=ACCEPTED),
    post("/theme/", good={"theme": "dark"}, theme=gives(400)),
    post(
        "/accounts/email/", good={"password": PASSWORD}, email=gives(200, blank=302), password=SHOWN
    ),
    post("/accounts/delete/", good={"password": PASSWORD}, password=SHOWN),
    # The admin
    get("/admin/", page=SHOWN),
    post("/admin/names/seen/", good={"name": 1}, name=gives(400), all=ACCEPTED),
    get("/admin/games/clearance/", q=SHOWN, page=SHOWN),
    get(
        "/admin/games/game/",
        **LIST,
        status=SHOWN,
        player=BAD_PLAYER,
        date__year=BAD_LOOKUP,
        started_at__gte=BAD_LOOKUP,
    ),
    post(
        "/admin/games/game/",
        good={"action": "audit", "_selected_action": "{done}"},
        _selected_action=gives(400),
        index=ACCEPTED,
    ),
    post(
        "/admin/games/game/{done}/remove/",
        good={"reason": "Known dice"},
        reason=gives(302, nul=200, inner_nul=200, huge=200, long=200, blank=200),
    ),
    get("/admin/games/club/", **LIST),
    get("/admin/games/player/", **LIST),
    get("/admin/games/removal/", q=SHOWN, page=SHOWN),
    get("/admin/games/dailyboard/", **LIST, date__year=BAD_LOOKUP),
    get("/admin/games/dailyboard/{board}/change/", page=SHOWN, sort=SHOWN),
]

# Addresses with a bad value in place of the braces.
PATHS = {
    "/daily/{}/": gives(404),
    "/tables/{}/": gives(404),
    "/clubs/join/{}/": gives(404),
    "/claim/{}/": gives(404),
    "/continue/{}/": gives(404),
    "/practice/{}/": gives(404),
    "/admin/games/game/{}/change/": gives(302),
    "/admin/games/clearance/game/{}/": gives(302, big=405),
    "/admin/games/game/{}/remove/": gives(302, big=404),
    "/accounts/password/reset/key/{}-a/": gives(404, big=200, huge=200, infinite=200, long=200),
}
