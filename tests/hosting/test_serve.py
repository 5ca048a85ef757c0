import re
import signal
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from config import preparation, static_files
from games.lib.files import DATABASE_FILE
from games.management.commands import serve
from tests.site import Site
from tests.visitor import Visitor


@pytest.fixture
def new_site(tmp_path):
    site = Site(tmp_path)
    site.launch()
    yield site.wait_until_up()
    site.kill()


@pytest.mark.smoke
def test_a_first_start_prints_its_address_and_serves_a_game_with_its_static_files(new_site):
    site, visitor = new_site, new_site.visitor()
    assert f"Yacht Dice is at http://127.0.0.1:{site.port}/" in site.log
    assert "Made a new, empty site." in site.log
    assert visitor.record(visitor.play())["status"] == "finished"
    files = visitor.static_files("/?mode=rush")
    assert {visitor.get(path).status for path in files} == {200}
    assert "immutable" in visitor.get(files[0]).headers["Cache-Control"]


@pytest.mark.smoke
def test_the_first_load_is_under_50_kb(site):
    visitor, size = site.visitor(), 0
    for path in ["/?mode=rush", *visitor.static_files("/?mode=rush")]:
        visitor.connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
        size += len(visitor.connection.getresponse().read())
    assert 20_000 < size <= 50_000


@pytest.mark.smoke
def test_a_restart_keeps_the_sign_in_and_the_game(site):
    visitor = site.visitor().sign_up("Ann")
    game = visitor.start()
    visitor.move(game, "roll/", {"step": 0})
    visitor.move(game, "hold/", {"step": 1, "hold": [2]})
    before = visitor.record(game)
    site.kill()
    site.start()
    assert visitor.record(game) == before
    assert before["held"] == [2]


def test_static_files_are_collected_again_only_after_a_change(tmp_path, settings, monkeypatch):
    def collects():
        with patch.object(preparation, "call_command") as command:
            preparation.collect_static_files()
        return command.called

    settings.STATIC_ROOT = tmp_path
    assert [collects(), collects()] == [True, False]
    (tmp_path / "minifier.py").write_text("# another release's")
    monkeypatch.setattr(static_files, "__file__", tmp_path / "minifier.py")
    assert [collects(), collects()] == [True, False]
    monkeypatch.setattr(preparation, "version", lambda library: "99")
    assert [collects(), collects()] == [True, False]


def test_sigterm_finishes_a_request_in_flight(site):
    visitor = site.visitor()
    game = visitor.start()
    body, headers = visitor.form({"step": 0}, HX_Request="true")

    def slowly():
        yield body[:5].encode()
        time.sleep(0.5)
        site.process.send_signal(signal.SIGTERM)
        time.sleep(1)
        yield body[5:].encode()

    reply = visitor.request(
        "POST", f"{game}roll/", slowly(), headers | {"Content-Length": len(body)}
    )
    assert reply.status == 200
    assert site.process.wait(timeout=60) == 0
    site.start()
    assert visitor.record(game)["step"] == 1


def test_silent_connections_take_no_thread(site):
    silent = [socket.create_connection(("127.0.0.1", site.port)) for _ in range(40)]
    assert site.visitor().get("/healthz").status == 200
    # Had that waited for a thread, the server would have given up on the first of these by now.
    silent[0].sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
    assert b" 200 OK" in silent[0].recv(100)
    for connection in silent:
        connection.close()


def test_failed_sign_ins_are_counted_across_workers(site):
    def wrong_guess(_):
        visitor = site.visitor()
        visitor.get("/accounts/login/")
        return visitor.post("/accounts/login/", {"login": "nobody", "password": "guess"}).text

    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(wrong_guess, range(12)))
    assert sum("Wrong username" in reply for reply in replies) == 5


def test_a_port_in_use_gets_one_sentence(site):
    result = site.run("serve", "--bind", f"127.0.0.1:{site.port}", check=False)
    assert result.returncode == 1
    assert re.fullmatch(r".*Cannot listen on .*address already in use.*--bind.*\n", result.stderr)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("YACHT_DATA_DIR", "/dev/null/data"),
        ("YACHT_URL", "yacht.example.org"),
        ("YACHT_URL", "https://example.org/yacht?game"),
        ("YACHT_URL", "https://example.org/../yacht"),
        ("YACHT_MAX_REQUEST_BYTES", "0"),
        ("YACHT_WORKERS", "0"),
        ("YACHT_FROM_EMAIL", "Yacht Dice"),
        ("YACHT_FROM_EMAIL", "yacht@"),
        ("DATABASE_URL", "sqlite://yacht.db"),
        ("YACHT_URL", "https://[oops"),
        ("YACHT_URL", "https://my_yacht.example"),
        ("YACHT_PROXIES", "yes"),
        ("YACHT_SIGNUPS", "no"),
        ("DATABASE_URL", "mysql://localhost/yacht"),
        ("DATABASE_URL", "sqlite:////dev/null/yacht.sqlite3"),
        ("DATABASE_URL", "postgres://yacht:pa/ss@localhost/yacht"),
        ("EMAIL_URL", "mail.example.org"),
        ("EMAIL_URL", "smtp://localhost:abc"),
        ("EMAIL_URL", "smtpx://localhost"),
    ],
)
def test_a_bad_setting_is_named_in_one_sentence(tmp_path, name, value):
    site = Site(tmp_path, **{name: value})
    result = site.run("serve", "--bind", f"127.0.0.1:{site.port}", check=False)
    assert result.returncode == 1
    [sentence] = result.stderr.splitlines()
    assert name in sentence


@pytest.fixture(scope="module")
def never_served(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("never-served"))
    site.run("showmigrations")  # leaves an empty database file behind
    return site


@pytest.mark.parametrize("command", ["audit", "backup", "cleanup", "createsuperuser", "demo"])
def test_a_command_that_finds_no_site_says_so(never_served, command):
    [sentence] = never_served.run(command, check=False).stderr.splitlines()
    assert "There is no site in" in sentence


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("secret_key", "", "is empty"), ("yacht.sqlite3", "junk" * 999, "not a database")],
    ids=["key", "database"],
)
def test_a_damaged_data_folder_gets_one_sentence(tmp_path, name, content, cause):
    site = Site(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / name).write_text(content)
    result = site.run("serve", "--bind", f"127.0.0.1:{site.port}", check=False)
    [sentence] = result.stderr.splitlines()
    assert cause in sentence


def test_listening_everywhere_admits_the_machines_own_addresses(monkeypatch):
    ips = [SimpleNamespace(ip=ip, is_IPv4=True) for ip in ("127.0.0.1", "127.0.0.7")]
    monkeypatch.setattr(serve.ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert serve._hosts_reaching("0.0.0.0") == ["127.0.0.1", "127.0.0.7"]
    assert serve._hosts_reaching("127.0.0.7") == ["127.0.0.7"]


def test_forwarded_headers_count_only_when_asked_for(tmp_path):
    with Site(tmp_path, YACHT_URL="https://localhost") as site:
        reply = Visitor(site.port).get("/", X_Forwarded_Proto="https")
    assert (reply.status, reply.headers["Location"]) == (301, "https://localhost/")
    assert "set YACHT_PROXIES=1" in site.log


def test_one_serve_cleans_up_by_itself(tmp_path):
    site = Site(tmp_path)
    site.prepare()
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE_FILE, isolation_level=None)) as file:
        file.execute("INSERT INTO yacht_cache VALUES ('new-games:203.0.113.9', '', '2020-01-01')")
        left = "SELECT * FROM yacht_cache WHERE cache_key LIKE 'new-games%'"
        with site:
            deadline = time.monotonic() + 30
            while file.execute(left).fetchall() and time.monotonic() < deadline:
                time.sleep(0.05)
        assert file.execute(left).fetchall() == []
