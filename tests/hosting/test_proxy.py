import os
import shutil
import ssl
import subprocess
import time
from contextlib import suppress

import pytest

from tests.hosting.docs import example
from tests.isolation import free_port, require
from tests.site import Site
from tests.visitor import PASSWORD, Visitor

CERTIFICATE = """openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost
    -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"""


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """The site behind the hosting guide's nginx block, and a way to visit it over TLS."""
    found = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    nginx = require(found, "nginx is not installed. On Debian: apt-get install nginx-light")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
    settings = {"YACHT_URL": f"https://localhost:{port}/", "YACHT_PROXIES": "1"}
    with Site(folder, YACHT_GAMES_PER_HOUR="2", **settings) as site:
        server = example("nginx", "proxy_pass").replace("443", f"127.0.0.1:{port}")
        server = server.replace("/etc/ssl/yacht", str(folder)).replace(":8000", f":{site.port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/pid; events {{}}"
            f"http {{ access_log off; {paths} {server} }}"
        )
        process = subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"])
        for _ in range(200):
            with suppress(OSError):
                Visitor(port, tls=tls).get("/healthz")
                break
            time.sleep(0.05)
        yield site, lambda: Visitor(port, tls=tls)
        process.terminate()
        process.wait()


def test_the_deployment_check_is_clean(proxied):
    site, _ = proxied
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


def test_sign_in_and_play_work_behind_nginx_with_tls(proxied):
    site, new_visitor = proxied
    game = new_visitor().sign_up("Ann").play()
    phone = new_visitor()
    phone.get("/accounts/login/")
    signed_in = phone.post("/accounts/login/", {"login": "ann", "password": PASSWORD})
    assert all("Secure" in cookie for cookie in signed_in.headers.get_all("Set-Cookie"))
    assert phone.record(game)["status"] == "finished"
    assert {phone.get(path).status for path in phone.static_files("/")} == {200}
    assert "WARNING" not in site.log

    # The limit goes by the address that nginx saw, whatever the client claims.
    phone.start("rush")
    assert phone.post("/games/", {"mode": "daily"}, X_Forwarded_For="127.0.0.9").status == 429
