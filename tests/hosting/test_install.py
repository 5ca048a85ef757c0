import os
import shlex
import ssl
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.hosting.docs import example
from tests.hosting.tls import certify_localhost
from tests.isolation import IN_CI, ON_POSTGRES
from tests.site import ROOT, Site

pytestmark = pytest.mark.skipif(
    ON_POSTGRES or not IN_CI, reason="downloads packages, so runs once, with CI=true"
)


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def install(folder, arguments, **environment):
    """Installs into a new venv, with the pip that this Python ships. Returns its programs."""
    programs = folder / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    command = [programs / "pip", "install", "--quiet", "--no-compile"]
    command += ["--constraint", ROOT / "constraints.txt", *arguments]
    subprocess.run(command, env=os.environ | environment, cwd=folder, check=True)
    return programs


def documented_arguments(url):
    line = example("sh", "yacht-dice[postgres]").replace("<URL of this repository>", url)
    return shlex.split(line.removeprefix("/opt/yacht/bin/pip install"))


def from_a_wheel(folder):
    return install(folder, [built_wheel(folder)])


def from_a_file_url(folder):
    return install(folder, documented_arguments(ROOT.as_uri()))


def from_an_https_url(folder):
    subprocess.run(["git", "clone", "--quiet", "--bare", ROOT, folder / "yacht.git"], check=True)
    subprocess.run(["git", "update-server-info"], cwd=folder / "yacht.git", check=True)
    certificate, key = certify_localhost(folder)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    files = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, daemon=True).start()
        arguments = documented_arguments(f"https://localhost:{server.server_port}/yacht.git")
        try:
            return install(folder, arguments, GIT_SSL_CAINFO=str(certificate))
        finally:
            server.shutdown()


@pytest.mark.parametrize("installed", [from_a_wheel, from_a_file_url, from_an_https_url])
def test_installed_outside_the_checkout_it_runs_the_whole_site(tmp_path, installed):
    programs = installed(tmp_path)
    has_psycopg = any(programs.parent.glob("lib/*/site-packages/psycopg_binary"))
    assert has_psycopg == (installed is not from_a_wheel)

    with Site(tmp_path / "site", [programs / "yacht"]) as site:
        visitor = site.visitor().sign_up("Ann")
        game = visitor.play("daily")
        site.run("shell", "-c", "User.objects.update(is_staff=True, is_superuser=True)")
        pages = ["/", f"{game}review/", "/stats/", "/daily/", "/accounts/password/change/"]
        for page in [*pages, "/admin/games/dailyboard/1/change/"]:
            assert {visitor.get(path).status for path in [page, *visitor.static_files(page)]} == {
                200
            }
        assert "Einser" in visitor.get("/rules/", Accept_Language="de").text
        assert "/static/games/yacht." in visitor.get("/accounts/password/change/").text
