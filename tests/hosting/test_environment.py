import pytest
from django.core.exceptions import ImproperlyConfigured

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


def test_a_secret_can_come_from_a_file_and_a_bad_file_is_named(monkeypatch, tmp_path):
    file = tmp_path / "secret"
    monkeypatch.setenv("SETTING_FILE", str(file))
    with pytest.raises(ImproperlyConfigured, match="SETTING_FILE cannot be read"):
        environment.text("SETTING")
    file.write_text("\n")
    with pytest.raises(ImproperlyConfigured, match="SETTING_FILE names an empty file"):
        environment.text("SETTING")
    file.write_text("s3cret\n")
    assert environment.text("SETTING") == "s3cret"
    with pytest.raises(ImproperlyConfigured, match="not both"):
        read(monkeypatch, environment.text, "another")


def test_a_contact_is_an_email_or_a_web_address(monkeypatch):
    for typed in (" host@example.org", "mailto:host@example.org"):
        assert read(monkeypatch, environment.contact, typed) == "mailto:host@example.org"
    assert (
        read(monkeypatch, environment.contact, "https://example.org/me") == "https://example.org/me"
    )
    for typed in ("Ann", "javascript:alert(1)", "https://"):
        with pytest.raises(ImproperlyConfigured, match="SETTING must look like"):
            read(monkeypatch, environment.contact, typed)
