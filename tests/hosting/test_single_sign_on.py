"""Single sign-on over HTTP: who becomes whom, and a provider that misbehaves."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore
from urllib.parse import urlsplit

import pytest
import requests
from werkzeug import Response

from tests.provider import running_provider
from tests.site import Site
from tests.visitor import PASSWORD, Visitor

DISCOVERY, TOKEN, DETAILS = "/.well-known/openid-configuration", "/oauth2/token", "/userinfo"
DOWN = "The sign-in service is not working just now."
CLOSED = "This site uses no passwords. Sign in with Family."


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as monkeypatch,
        running_provider(monkeypatch) as provider,
        Site(tmp_path_factory.mktemp("site"), YACHT_WORKERS="1", **provider.settings) as site,
    ):
        yield site, provider


@pytest.fixture
def site(running):
    return running[0]


@pytest.fixture
def provider(running):
    yield running[1]
    running[1].spoil.clear()


def begin(visitor, **fields):
    visitor.get("/rules/")
    return visitor.post("/accounts/oidc/", fields)


def way_back(visitor, answer, **fields):
    """Answers the provider's page, and returns the address that it sends the browser back to."""
    [address] = re.findall('url=([^"]+)', begin(visitor, **fields).text)
    reply = requests.post(html.unescape(address), answer, allow_redirects=False, timeout=30)
    assert reply.status_code == 302, reply.text
    return urlsplit(reply.headers["Location"])._replace(scheme="", netloc="").geturl()


def sign_on(visitor, subject, **fields):
    return visitor.get(way_back(visitor, {"sub": subject}, **fields))


def newcomer(site, name):
    visitor = site.visitor()
    assert sign_on(visitor, name).headers["Location"] == "/accounts/signup/name/"
    visitor.get("/accounts/signup/name/")
    assert visitor.post("/accounts/signup/name/", {"username": name}).status == 302
    return visitor


def name_of(visitor):
    return "".join(re.findall("<h1><bdi>(.*)</bdi>", visitor.get("/accounts/").text))


def test_an_account_is_connected_by_its_password_and_never_by_its_email(site, provider):
    ann, stranger = site.visitor().sign_up("Ann", email="ann@example.org"), site.visitor()
    claims = {"email": "ann@example.org", "email_verified": True, "preferred_username": "Ann"}
    requests.put(f"{provider.settings['YACHT_OIDC_URL']}users/ann", json=claims, timeout=30)
    assert sign_on(stranger, "ann").headers["Location"] == "/accounts/signup/name/"
    assert 'value="Ann"' in stranger.get("/accounts/signup/name/").text
    assert "already exists" in stranger.post("/accounts/signup/name/", {"username": "Ann"}).text
    assert name_of(stranger) == ""

    assert "That is not your password" in begin(ann, password="a guess").text
    assert sign_on(ann, "ann", password=PASSWORD).status == 302
    assert sign_on(stranger, "ann", next="https://elsewhere.test/").headers["Location"] == "/"
    assert name_of(stranger) == "Ann"
    bob = site.visitor().sign_up("Bob")
    assert "belongs to another account" in sign_on(bob, "ann", password=PASSWORD).text
    assert name_of(bob) == "Bob"


def test_without_a_password_a_change_needs_a_fresh_sign_in_as_the_same_person(site):
    link = re.search("/continue/[^/]+/", newcomer(site, "Cy").post("/accounts/link/", {}).text)[0]
    phone = site.visitor()
    phone.get(link), phone.post(link, {})
    new = {"username": "Cyrus", "password1": PASSWORD, "password2": PASSWORD}
    for _ in range(2):
        for page in ("name", "email", "delete", "password/set"):
            assert "First, sign in again." in phone.post(f"/accounts/{page}/", new).text
        assert sign_on(phone, "somebody-else").status == 403
    assert name_of(phone) == "Cy"
    assert sign_on(phone, "Cy", next="/accounts/name/").headers["Location"] == "/accounts/name/"
    assert phone.post("/accounts/name/", new).status == 302
    assert name_of(phone) == "Cyrus"


def test_an_answer_works_once_and_only_in_the_browser_that_asked(site):
    newcomer(site, "Di")
    visitor, other = site.visitor(), site.visitor()
    back = way_back(visitor, {"sub": "Di"})
    assert [other.get(back).status, visitor.get(back).status, visitor.get(back).status] == [
        403,
        302,
        403,
    ]
    assert (name_of(other), name_of(visitor)) == ("", "Di")
    refused = other.get(way_back(other, {"action": "deny"}))
    assert "That sign-in was cancelled, refused or had expired." in refused.text
    site.run("shell", "-c", "User.objects.filter(username='Di').update(is_active=False)")
    assert sign_on(other, "Di").headers["Location"] == "/accounts/inactive/"


def as_json(value):
    return Response(json.dumps(value), content_type="application/json")


WRONG = [Response("", 500), Response("<p>Hello"), as_json(["x"]), as_json({"sub": "x"})]
WRONG_TOKENS = [{"access_token": "a-token", "id_token": "a.b.c"}, {"refresh_token": "a-token"}]


@pytest.mark.parametrize("path", [DISCOVERY, TOKEN, DETAILS])
def test_a_wrong_answer_gives_a_sentence(site, provider, path):
    for wrong in [*WRONG, *map(as_json, WRONG_TOKENS)]:
        provider.spoil.clear()
        visitor = site.visitor()
        back = way_back(visitor, {"sub": "Eve"})
        provider.spoil[path] = wrong
        for reply in [visitor.get(back), *([begin(visitor)] if path == DISCOVERY else [])]:
            assert (reply.status, DOWN in reply.text) == (502, True), wrong.data
    assert "a-token" not in site.log


def test_a_silent_provider_holds_up_nobody_else_and_then_gives_a_sentence(site, provider):
    asked, released = Semaphore(0), Event()

    def silent(environ, start_response):
        asked.release()
        released.wait(60)
        return Response("", 503)(environ, start_response)

    provider.spoil[DISCOVERY] = silent
    with ThreadPoolExecutor(6) as pool:
        waiting = [pool.submit(begin, site.visitor()) for _ in range(6)]
        assert [asked.acquire(timeout=30) for _ in range(2)] == [True, True]
        site.visitor().sign_up("Fay").play()
        assert not all(each.done() for each in waiting)
        assert DOWN in min(waiting, key=lambda each: not each.done()).result().text
        released.set()


def test_with_passwords_off_no_form_takes_one_and_an_old_account_can_connect(tmp_path, provider):
    with Site(tmp_path) as site:
        admin = site.visitor().sign_up("Ann")
        site.run("shell", "-c", "User.objects.update(is_staff=True, is_superuser=True)")
        assert admin.get("/accounts/oidc/").status == 404
    with Site(tmp_path, YACHT_PASSWORDS="off", **provider.settings) as site:
        admin, stranger = Visitor(site.port, admin.cookies), site.visitor()
        own = ("password/change", "password/set", "password/reset", "reauthenticate")
        admins = ("password_change", "games/user/1/password", "games/user/add")
        for page in [
            *(f"/accounts/{each}/" for each in own),
            *(f"/admin/{each}/" for each in admins),
        ]:
            assert CLOSED in admin.get(page).text, page
        assert "socialaccount" not in admin.get("/admin/").text
        assert 'type="password"' not in stranger.get("/accounts/login/").text
        fields = {"login": "Ann", "username": "Ann", "password": PASSWORD}
        for page in ("/accounts/login/", "/accounts/signup/", "/admin/login/"):
            assert CLOSED in stranger.post(page, fields).text
        assert sign_on(admin, "the-host").status == 302
        sign_on(stranger, "the-host")
        assert stranger.get("/admin/").status == 200
    with Site(tmp_path) as site:  # as a host gets back in, and with the provider gone
        admin = site.visitor()
        admin.get("/accounts/login/"), admin.post("/accounts/login/", fields)
        assert admin.post("/accounts/delete/", fields).status == 302


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (
            {"YACHT_OIDC_URL": "https://id.test"},
            "YACHT_OIDC_CLIENT_ID and YACHT_OIDC_CLIENT_SECRET",
        ),
        ({"YACHT_OIDC_NAME": "Family"}, "also needs YACHT_OIDC_URL"),
        ({"YACHT_PASSWORDS": "off"}, "leaves no way in"),
    ],
)
def test_a_partial_set_of_settings_stops_the_start(tmp_path, settings, said):
    result = Site(tmp_path, **settings).run("serve", check=False)
    assert (result.returncode, said in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )


def test_where_it_is_not_set_none_of_it_is_loaded(tmp_path):
    extra = "{'jwt', 'requests', 'games.accounts.oidc'}"
    code = f"import sys, config.urls; print({extra} & set(sys.modules))"
    assert Site(tmp_path).run("shell", "-v0", "-c", code).stdout == "set()\n"


def test_a_newcomer_is_asked_about_the_leaderboards(site):
    visitor, page = site.visitor(), "/accounts/signup/name/"
    sign_on(visitor, "shy")
    assert "Show your name on the leaderboards?" in visitor.get(page).text
    visitor.post(page, {"username": "Shy", "listed": "no"})
    assert "chosen to stay off the leaderboards" in visitor.get("/accounts/").text
