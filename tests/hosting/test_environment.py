import pytest

from config import environment, server


def read(monkeypatch, reader, value):
    monkeypatch.setenv("SETTING", value)
    return reader("SETTING")


def test_a_leading_dollar_names_no_other_variable(monkeypatch):
    assert read(monkeypatch, environment.text, "$PATH") == "$PATH"
    assert read(monkeypatch, environment.text, "$9x-key") == "$9x-key"


def test_a_public_address_keeps_the_case_of_its_path_alone(monkeypatch):
    url = read(monkeypatch, environment.public_url, " HTTPS://Example.org:443/Games/Yacht/ ")
    assert url.geturl() == "https://example.org/Games/Yacht"


@pytest.mark.parametrize(
    "value", ["yacht@localhost", "Yacht Dice <yacht@example.org>", "Würfel <w@example.org>"]
)
def test_a_sender_may_have_a_name(monkeypatch, value):
    assert read(monkeypatch, environment.sender, value) == value


@pytest.mark.parametrize(
    ("url", "is_implicit"),
    [("smtps://host", True), ("smtps://host:465", True), ("smtps://host:587", False)],
)
def test_smtps_is_implicit_tls_unless_the_port_cannot_be(monkeypatch, url, is_implicit):
    config = read(monkeypatch, environment.email, url)
    assert config.get("EMAIL_USE_SSL", False) == is_implicit != config["EMAIL_USE_TLS"]


@pytest.mark.parametrize(("platform", "shares"), [("linux", True), ("darwin", False)])
def test_workers_get_a_socket_each_only_on_linux(monkeypatch, platform, shares):
    monkeypatch.setattr(server.sys, "platform", platform)
    assert server.Server(None, "127.0.0.1:0", print).cfg.reuse_port == shares
