"""Against a mail server on loopback, with TLS and a sign-in."""

import ssl
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from config import environment
from games.models import User
from tests.hosting.tls import certify_localhost
from tests.isolation import free_port
from tests.pages import text

pytestmark = pytest.mark.filterwarnings("ignore:(Requiring AUTH|Session.login_data)")


@pytest.fixture
def ask_through(tmp_path, monkeypatch, settings, ann, client):
    """Asks for a reset. Gives the page that follows, and the mail that the server took."""
    certificate, key = certify_localhost(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    User.objects.update(email="ann@example.org")

    def ask(scheme, password, given):
        taken, port = [], free_port()

        async def take(server, session, envelope):
            taken.append(envelope.rcpt_tos)
            return "250 OK"

        def check(server, session, envelope, mechanism, credentials):
            return AuthResult(success=credentials == (b"yacht", password.encode()), handled=False)

        security = {"tls_context": tls, "require_starttls": True}
        if scheme == "smtps":  # aiosmtpd knows of TLS only when it came by STARTTLS
            security = {"ssl_context": tls, "auth_require_tls": False}
        handler = SimpleNamespace(handle_DATA=take)
        server = Controller(
            handler, "127.0.0.1", port, authenticator=check, auth_required=True, **security
        )
        monkeypatch.setenv("EMAIL_URL", f"{scheme}://yacht:{quote(given)}@localhost:{port}")
        for name, value in (environment.email("EMAIL_URL") | {"CAN_SEND_EMAIL": True}).items():
            setattr(settings, name, value)
        server.start()
        try:
            fields = {"email": "ann@example.org"}
            return text(client.post("/accounts/password/reset/", fields, follow=True)), taken
        finally:
            server.stop()

    return ask


@pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])
@pytest.mark.parametrize("password", ["plain", "£5 a+week"])
def test_a_reset_link_is_delivered(ask_through, scheme, password):
    page, taken = ask_through(scheme, password, password)
    assert "on its way" in page
    assert taken == [["ann@example.org"]]


def test_a_wrong_password_sends_nothing_and_says_so(ask_through, caplog):
    page, taken = ask_through("smtps", "£5", "£6")
    assert "No email was sent" in page
    assert taken == []
    assert "535" in caplog.text
