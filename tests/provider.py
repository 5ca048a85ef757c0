"""A real OpenID Connect provider on loopback, whose answers a test can spoil."""

import logging
from contextlib import contextmanager
from threading import Thread

import oidc_provider_mock
from werkzeug.serving import make_server


class Provider:
    """`spoil` may give a WSGI application to answer a path in the provider's place."""

    def __init__(self):
        self.real, self.spoil = oidc_provider_mock.app(), {}
        self.server = make_server("127.0.0.1", 0, self, threaded=True)
        self.settings = {
            "YACHT_OIDC_URL": f"http://127.0.0.1:{self.server.port}/",
            "YACHT_OIDC_CLIENT_ID": "yacht",
            "YACHT_OIDC_CLIENT_SECRET": "a-secret",
            "YACHT_OIDC_NAME": "Family",
        }

    def __call__(self, environ, start_response):
        return self.spoil.get(environ["PATH_INFO"], self.real)(environ, start_response)


@contextmanager
def running_provider(monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # it has no certificate
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    provider = Provider()
    Thread(target=provider.server.serve_forever, daemon=True).start()
    try:
        yield provider
    finally:
        provider.server.shutdown()
