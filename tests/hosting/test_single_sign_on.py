"""Single sign-on over HTTP: who becomes whom, and a provider that misbehaves."""

import html
import re
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from cryptography.hazmat.primitives.asymmetric import ec
from werkzeug import Response

from tests.hosting.tls import certify_localhost
from tests.provider import DETAILS, DISCOVERY, SECRET, TOKEN, as_json, running_provider
from tests.site import Site
from tests.visitor import PASSWORD, Visitor

DOWN = "The sign-in service isn’t working right now."
METHODS = "token_endpoint_auth_methods_supported"
NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}
CLOSED = "This site doesn’t use passwords. Sign in with Family."


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    own = {"YACHT_WORKERS": "1", "YACHT_URL": "http://yacht.test"}
    with (
        pytest.MonkeyPatch.context() as monkeypatch,
        running_provider(monkeypatch) as provider,
        Site(tmp_path_factory.mktemp("site"), **own, **provider.settings) as site,
    ):
        yield site, provider


@pytest.fixture
def site(running):
    return running[0]


@pytest.fixture
def provider(running):
    yield running[1]
    running[1].reset()


def begin(visitor, **fields):
    visitor.get("/rules/")
    return visitor.post("/accounts/oidc/", fields)


def address_asked(visitor, **fields):
    return html.unescape(re.search('url=([^"]+)', begin(visitor, **fields).text)[1])


def way_back(visitor, answer, **fields):
    """Answers the provider's page, and returns the address that it sends the browser back to."""
    address = address_asked(visitor, **fields)
    reply = requests.post(address, answer, allow_redirects=False, timeout=30)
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
    assert "username is taken" in stranger.post("/accounts/signup/name/", {"username": "Ann"}).text
    assert name_of(stranger) == ""

    assert "That isn’t your password" in begin(ann, password="a guess").text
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
    new = {"username": "Cyrus", **NEW_PASSWORD}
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
    assert "That sign-in was cancelled, turned down or took too long." in refused.text
    site.run("shell", "-c", "User.objects.filter(username='Di').update(is_active=False)")
    assert sign_on(other, "Di").headers["Location"] == "/accounts/inactive/"


def set_password(visitor):
    assert visitor.post("/accounts/password/set/", NEW_PASSWORD).status == 302


def switch(visitor, player):
    assert visitor.post("/accounts/switch/", {"player": player}).status == 302


@pytest.mark.parametrize("way", ["logout", "logout/everywhere", "delete", "switch", "lapse"])
def test_however_someone_leaves_a_browser_the_provider_asks_the_next(site, way):
    assert "prompt" not in address_asked(site.visitor())
    tablet = newcomer(site, f"Gus {way.replace('/', ' ')}")
    del tablet.cookies["yacht_used"]  # as in a browser that signed in under an earlier release
    if way == "lapse":
        Visitor(site.port, dict(tablet.cookies)).post("/accounts/logout/everywhere/", {})
    else:
        assert tablet.post(f"/accounts/{way}/", {"player": "new"}).status == 302
    assert "prompt=login&max_age=0" in address_asked(tablet)
    assert name_of(tablet) == ""


def test_the_provider_asks_again_after_a_newcomer_has_walked_away(site):
    tablet = site.visitor()
    sign_on(tablet, "undecided")
    assert "prompt=login" in address_asked(tablet)


def test_only_a_recent_sign_in_at_the_provider_confirms_a_change(site, provider):
    def may_change(visitor):
        return "First, sign in again." not in visitor.get("/accounts/name/").text

    assert may_change(newcomer(site, "Hal"))
    for auth_time, status in ((int(time.time()) - 601, 403), (None, 502)):
        provider.claims, visitor = {"auth_time": auth_time}, site.visitor()
        sign_on(visitor, "Hal")
        assert sign_on(visitor, "Hal").status == status
        assert (name_of(visitor), may_change(visitor)) == ("Hal", False)
    provider.claims = {"auth_time": int(time.time()) - 30}
    visitor.post("/accounts/logout/", {})
    assert "didn’t ask who you are" in sign_on(visitor, "Hal").text
    assert name_of(visitor) == ""


@pytest.mark.parametrize(
    ("change", "logged"),
    [
        ({"signs_with": (ec.generate_private_key(ec.SECP256R1()), "ES256")}, "InvalidSignature"),
        ({"signs_with": (SECRET[::-1], "HS256")}, "InvalidSignature"),
        ({"signs_with": (None, "none")}, "InvalidKey"),
        ({"claims": {"aud": "another site"}}, "InvalidAudience"),
        ({"claims": {"iss": "https://id.test"}}, "InvalidIssuer"),
        ({"claims": {"exp": 1}}, "ExpiredSignature"),
        ({"claims": {"nonce": None}}, "belongs to another sign-in"),
        ({"about": {"issuer": "https://id.test/{tenant}"}}, "itself https://id.test/{tenant}, not"),
        ({"takes": "post", "about": {METHODS: ["client_secret_basic"]}}, "client: wrong secret"),
    ],
)
def test_a_token_that_cannot_be_trusted_is_refused_and_the_log_says_why(
    site, provider, change, logged
):
    visitor, before = site.visitor(), len(site.log)
    back = way_back(visitor, {"sub": "Ivy"})
    vars(provider).update(change)
    assert visitor.get(back).status == 502
    assert logged in site.log[before:]


def test_providers_that_differ_all_work(site, provider):
    with_query = f"{provider.settings['YACHT_OIDC_URL']}oauth2/authorize?policy=family"
    for change in [
        {"takes": "post"},
        {"signs_with": (SECRET, "HS256")},
        {"about": {"userinfo_endpoint": None, METHODS: None}},
        {"about": {"authorization_endpoint": with_query}},
    ]:
        provider.reset()
        vars(provider).update(change)
        assert sign_on(site.visitor(), "Jo").status == 302, change
    assert address_asked(site.visitor()).startswith(f"{with_query}&")


def test_the_way_back_is_on_the_public_address_whatever_the_host_header(site):
    asked = parse_qs(urlsplit(address_asked(site.visitor())).query)
    assert asked["redirect_uri"] == ["http://yacht.test/accounts/oidc/sso/login/callback/"]


def test_a_sign_in_ends_after_30_days_even_when_kept_or_carried_by_a_link(site):
    tablet, phone, by_password = newcomer(site, "Kit"), site.visitor(), site.visitor()
    set_password(tablet)
    link = re.search("/continue/[^/]+/", tablet.post("/accounts/link/", {}).text)[0]
    phone.get(link), phone.post(link, {})
    by_password.get("/accounts/login/")
    by_password.post("/accounts/login/", {"login": "Kit", "password": PASSWORD})
    switch(tablet, "guest")
    code = f"""
import datetime, time_machine
from django.test import Client
browsers = [Client(headers={{"host": "localhost"}}) for _ in range(3)]
for browser, cookies in zip(browsers, {[each.cookies for each in (tablet, phone, by_password)]}):
    browser.cookies.load(cookies)
for days in (15, 29, 31):
    with time_machine.travel(datetime.timedelta(days=days)):
        print(*("<bdi>Kit</bdi>" in each.get("/accounts/switch/").text for each in browsers))
        for player in (User.objects.get(username="Kit").pk, "guest"):
            browsers[0].post("/accounts/switch/", {{"player": player}})
"""
    known = site.run("shell", "-v0", "-c", code).stdout.splitlines()
    assert known == ["True True True", "True True True", "False False True"]


def test_disconnecting_takes_a_password_and_ends_the_other_sign_ins(site):
    lee, phone = newcomer(site, "Lee"), site.visitor()
    assert "choose a password first" in lee.get("/accounts/").text
    lee.post("/accounts/disconnect/", {})
    assert "Choose a password before" in lee.get("/accounts/").text
    set_password(lee)
    sign_on(phone, "Lee")
    assert "isn’t your password" in lee.post("/accounts/disconnect/", {"password": "a guess"}).text
    assert (name_of(phone), "Your ID at" in lee.get("/accounts/").text) == ("Lee", True)
    for _ in range(2):
        assert lee.post("/accounts/disconnect/", {"password": PASSWORD}).status == 302
    assert (name_of(lee), name_of(phone)) == ("Lee", "")
    assert sign_on(phone, "Lee").headers["Location"] == "/accounts/signup/name/"


def test_a_provider_moves_to_an_address_with_its_own_authority(tmp_path, provider, monkeypatch):
    with Site(tmp_path, YACHT_WORKERS="1", **provider.settings) as site:
        newcomer(site, "Mo"), newcomer(site, "Nia")
    old = provider.settings["YACHT_OIDC_URL"]
    assert "First set YACHT_OIDC_URL" in site.refusal("moveprovider", old)
    authority, key = certify_localhost(tmp_path)
    with running_provider(monkeypatch, (authority, key)) as moved:
        site.environment |= moved.settings
        assert "CERTIFICATE_VERIFY_FAILED" in site.run("moveprovider", old, check=False).stderr
        site.environment["SSL_CERT_FILE"] = str(authority)  # OpenSSL's, which requests ignores
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(authority))  # for the browser's part
        with site:
            early = site.visitor()
            sign_on(early, "Nia")
            early.post("/accounts/signup/name/", {"username": "Nia Two"})
            assert f"In use: {old[:-1]}, https" in site.refusal("moveprovider", "https://id.test")
            assert "Nia (now Nia Two)" in site.refusal("moveprovider", old)
            early.post("/accounts/delete/", {})
            assert site.run("moveprovider", old).stdout.endswith(": 1.\n")
            for name in ("Mo", "Nia"):
                sign_on(visitor := site.visitor(), name)
                assert name_of(visitor) == name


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
    extra = "{'authlib', 'jwt', 'requests', 'games.accounts.oidc'}"
    code = f"import sys, config.urls; print({extra} & set(sys.modules))"
    assert Site(tmp_path).run("shell", "-v0", "-c", code).stdout == "set()\n"


def test_a_newcomer_is_asked_about_the_leaderboards(site):
    visitor, page = site.visitor(), "/accounts/signup/name/"
    sign_on(visitor, "shy")
    assert "Show your name on the leaderboards?" in visitor.get(page).text
    visitor.post(page, {"username": "Shy", "listed": "no"})
    assert "chosen to stay off the leaderboards" in visitor.get("/accounts/").text
