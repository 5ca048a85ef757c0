import os
import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from html import unescape
from http.client import IncompleteRead, RemoteDisconnected
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest

from tests.hosting.docs import example
from tests.hosting.tls import certify_localhost
from tests.isolation import free_port, require, wait_for_port
from tests.site import Site
from tests.visitor import PASSWORD, Visitor


@contextmanager
def nginx_before(upstream, folder, port, location="/"):
    """The hosting guide's block. Gives a way to visit it over TLS."""
    found = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    nginx = require(found, "nginx is not installed. On Debian: apt-get install nginx-light")
    tls = ssl.create_default_context(cafile=certify_localhost(folder)[0])
    server = example("nginx", "proxy_pass").replace("443", f"127.0.0.1:{port}")
    server = server.replace("/etc/ssl/yacht", str(folder)).replace(":8000", f":{upstream}")
    server = server.replace("location /", f"location {location}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {paths} {server} }}"
    )
    process = subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"])
    try:
        wait_for_port(port)
        yield lambda: Visitor(port, tls=tls, root=location.rstrip("/"))
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    settings = {"YACHT_URL": f"https://localhost:{port}/", "YACHT_PROXIES": "1"}
    site = Site(folder, YACHT_GAMES_PER_HOUR="2", **settings)
    with nginx_before(site.port, folder, port) as new_visitor, site:
        yield site, new_visitor


@pytest.fixture(scope="module")
def under_a_path(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("path"), free_port()
    settings = {"YACHT_URL": f"https://localhost:{port}/yacht", "YACHT_PROXIES": "1"}
    site = Site(folder, EMAIL_URL=f"filemail:///{folder}/mail", **settings)
    with nginx_before(site.port, folder, port, "/yacht") as new_visitor, site:
        yield site, new_visitor


def test_the_deployment_check_is_clean(proxied):
    site, _ = proxied
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


def test_sign_in_and_play_work_behind_nginx_with_tls(proxied):
    site, new_visitor = proxied
    game = new_visitor().sign_up("Ann").play()
    phone = new_visitor()
    phone.get("/accounts/login/")
    signed_in = phone.post("/accounts/login/", {"login": "ann", "password": PASSWORD})
    cookies = [each for each in signed_in.headers.get_all("Set-Cookie") if "Max-Age=0" not in each]
    assert {"Secure" in cookie for cookie in cookies} == {True}
    assert phone.record(game)["status"] == "finished"
    assert {phone.get(path).status for path in phone.static_files("/")} == {200}
    assert "WARNING" not in site.log

    # The limit goes by the address that nginx saw, whatever the client claims.
    phone.start("rush")
    assert phone.post("/games/", {"mode": "daily"}, X_Forwarded_For="127.0.0.9").status == 429


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_an_export_arrives_compressed(proxied, kind):
    reply = proxied[1]().get(f"/history/export.{kind}", Accept_Encoding="gzip")
    assert (reply.status, reply.headers["Content-Encoding"]) == (200, "gzip")


@pytest.mark.parametrize("site", ["proxied", "under_a_path"])
def test_a_large_import_gets_through(request, site):
    visitor = request.getfixturevalue(site)[1]().sign_up("Di")
    assert visitor.import_games(b'{"format": 1, "games": []}' + b" " * 3_000_000).status == 302


def test_an_export_that_breaks_off_looks_broken(tmp_path):
    class Breaking(BaseHTTPRequestHandler):
        """Frames a reply of unknown length as gunicorn does, and dies after one row."""

        protocol_version = "HTTP/1.1"

        def do_GET(self):
            is_chunked, self.close_connection = self.request_version == "HTTP/1.1", True
            rest = (
                b"Transfer-Encoding: chunked\r\n\r\n4\r\nrow\n\r\n" if is_chunked else b"\r\nrow\n"
            )
            self.wfile.write(b"HTTP/1.1 200 OK\r\n" + rest)

    with (
        HTTPServer(("127.0.0.1", 0), Breaking) as upstream,
        nginx_before(upstream.server_port, tmp_path, free_port()) as new_visitor,
    ):
        Thread(target=upstream.handle_request, daemon=True).start()
        with pytest.raises((IncompleteRead, RemoteDisconnected)):
            new_visitor().get("/history/export.csv")


def test_under_a_path_every_link_and_cookie_stays_under_it(under_a_path):
    site, new_visitor = under_a_path
    visitor = new_visitor().sign_up("Ann")
    game, public = visitor.play("daily"), site.environment["YACHT_URL"]
    club = visitor.post("/yacht/clubs/", {"name": "Family"}).headers["Location"]
    challenge = visitor.post("/yacht/challenges/", {"mode": "classic"}).headers["Location"]
    visitor.post(f"{game}share/", {})
    for page, shared in ((club, "clubs/join"), (challenge, "challenges"), (game, "shared")):
        assert f"{public}/{shared}/" in visitor.get(page).text

    waiting, kinds = ["/yacht", "/yacht/healthz", game, club, challenge], set()
    while waiting:
        path = waiting.pop()
        kind = re.sub(r"[0-9]+", "", path.partition("?")[0])  # one day, week or decision will do
        if kind in kinds:
            continue
        kinds.add(kind)
        reply = visitor.get(path)
        assert reply.status in (200, 301, 302, 405), path
        assert all("Path=/yacht/" in each for each in reply.headers.get_all("Set-Cookie", []))
        links = re.findall(r'(?:href=|src=|action=|"src": |_url": |scope": )"(/[^"#]*)', reply.text)
        links += reply.headers.get_all("Location", [])
        assert [link for link in links if not link.startswith("/yacht/")] == [], path
        waiting += map(unescape, links)
    assert {"/yacht/manifest.webmanifest", "/yacht/improve/", "/yacht/accounts/name/"} <= kinds
    assert any(kind.startswith("/yacht/static/games/icons/") for kind in kinds)
    assert "ERROR" not in site.log


def test_under_a_path_a_reset_link_works(under_a_path):
    site, new_visitor = under_a_path
    new_visitor().sign_up("Bob", email="bob@example.org")
    visitor = new_visitor()
    visitor.get("/yacht/accounts/password/reset/")
    visitor.post("/yacht/accounts/password/reset/", {"email": "bob@example.org"})
    [mail] = (site.folder / "mail").iterdir()
    link = re.search(r"https://\S+", mail.read_text())[0]
    assert link.startswith(site.environment["YACHT_URL"] + "/accounts/")
    form = visitor.get(urlsplit(link).path).headers["Location"]
    assert "Choose a new password</h1>" in visitor.get(form).text


def test_under_a_path_a_neighbours_cookies_do_not_count(under_a_path):
    visitor = under_a_path[1]().sign_up("Cy")
    both = visitor.headers()["Cookie"] + "; sessionid=of-the-site-at-the-root"
    assert visitor.get("/yacht/accounts/", Cookie=both).status == 200


def test_a_proxy_that_takes_the_path_off_is_named(under_a_path):
    site, _ = under_a_path
    reply = site.visitor().get("/rules/")
    assert (reply.status, reply.text) == (404, "This site is under /yacht/: see YACHT_URL.\n")
