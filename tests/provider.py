"""A real OpenID Connect provider on loopback, whose answers a test can spoil."""

import json
import logging
import time
from contextlib import contextmanager
from threading import Thread
from urllib.parse import unquote_plus

import jwt
import oidc_provider_mock
from cryptography.hazmat.primitives.asymmetric import ec
from werkzeug import Request, Response
from werkzeug.serving import make_server
from werkzeug.test import Client

DISCOVERY, TOKEN, DETAILS = "/.well-known/openid-configuration", "/oauth2/token", "/userinfo"
SECRET = "a+secret/with:awkward%2Bcharacters=and-enough-of-them"
KEY = ec.generate_private_key(ec.SECP256R1())


class Provider:
    """Adds to the mock what real providers do: it keeps a session, and checks the secret."""

    def __init__(self, tls=None):
        self.real, self.signed_in_at = oidc_provider_mock.app(), {}
        self.server = make_server("127.0.0.1", 0, self, threaded=True, ssl_context=tls)
        origin = "https://localhost" if tls else "http://127.0.0.1"
        self.settings = {
            "YACHT_OIDC_URL": f"{origin}:{self.server.port}/",
            "YACHT_OIDC_CLIENT_ID": "yacht",
            "YACHT_OIDC_CLIENT_SECRET": SECRET,
            "YACHT_OIDC_NAME": "Family",
        }
        self.reset()

    def reset(self):
        self.spoil = {}  # a WSGI application for a path, to answer in the provider's place
        self.about, self.claims = {}, {}  # changes to its document and tokens. None leaves one out
        self.signs_with, self.takes = (KEY, "ES256"), "basic"

    def __call__(self, environ, start_response):
        request = Request(environ)
        return (self.spoil.get(request.path) or self.answer(request))(environ, start_response)

    def answer(self, request):
        if request.path == "/oauth2/authorize":
            return self.authorize(request)
        if request.path == "/jwks":
            return as_json({"keys": [jwt.algorithms.ECAlgorithm.to_jwk(KEY.public_key(), True)]})
        if request.path == TOKEN:
            return self.tokens(request)
        if request.path == DISCOVERY:
            ways = ["client_secret_post", "client_secret_basic"]
            about = self.ask(request).json | {"token_endpoint_auth_methods_supported": ways}
            return as_json(changed(about, self.about))
        return self.real

    def ask(self, request, form=None):
        """What the mock answers, to a post if there is a form."""
        headers = {key: value for key, value in request.headers if key == "Authorization"}
        method = "POST" if form else "GET"
        return Client(self.real).open(
            request.full_path, request.host_url, method=method, data=form, headers=headers
        )

    def authorize(self, request):
        asks_again = request.args.get("prompt") == "login"
        if (known := request.cookies.get("at_provider")) and not (asks_again or request.form):
            return self.ask(request, {"sub": known})
        reply = self.ask(request, request.form.to_dict())
        if subject := request.form.get("sub"):
            self.signed_in_at[subject] = int(time.time())
            reply.set_cookie("at_provider", subject)
        return reply

    def tokens(self, request):
        basic = request.authorization and unquote_plus(request.authorization.password)
        if (basic if self.takes == "basic" else request.form.get("client_secret")) != SECRET:
            return as_json({"error": "invalid_client", "error_description": "wrong secret"}, 401)
        tokens = self.ask(request, request.form.to_dict()).json
        claims = jwt.decode(tokens["id_token"], options={"verify_signature": False})
        claims["auth_time"] = self.signed_in_at[claims["sub"]]
        signed = jwt.encode(changed(claims, self.claims), *self.signs_with)
        return as_json(tokens | {"id_token": signed})


def changed(fields, changes):
    return {name: value for name, value in (fields | changes).items() if value is not None}


def as_json(value, status=200):
    return Response(json.dumps(value), status, content_type="application/json")


@contextmanager
def running_provider(monkeypatch, tls=None):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # it may have no certificate
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    provider = Provider(tls)
    Thread(target=provider.server.serve_forever, daemon=True).start()
    try:
        yield provider
    finally:
        provider.server.shutdown()
