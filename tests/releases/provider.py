"""A provider of single sign-on that answers in this process, so that its issuer never changes."""

import html
import re
from io import BytesIO
from unittest.mock import patch
from urllib.parse import urlsplit

import oidc_provider_mock
import requests

ISSUER = "https://id.example.test"
SETTINGS = {
    "YACHT_OIDC_URL": ISSUER,
    "YACHT_OIDC_CLIENT_ID": "yacht",
    "YACHT_OIDC_CLIENT_SECRET": "a-secret",
}


def sign_on(browser, subject):
    """Makes the round trip as this subject, and returns where the site then sends the browser."""
    provider = oidc_provider_mock.app().test_client(use_cookies=False)

    def answer(adapter, request, **options):
        assert request.url.startswith(ISSUER), request.url
        reply = provider.open(
            request.url, method=request.method, headers=dict(request.headers), data=request.body
        )
        response = requests.Response()
        response.status_code, response.raw = reply.status_code, BytesIO(reply.data)
        response.headers.update(reply.headers)
        return response

    with patch("requests.adapters.HTTPAdapter.send", answer):
        [address] = re.findall('url=([^"]+)', browser.submit("/accounts/oidc/", 200).text)
        way_back = provider.post(html.unescape(address), data={"sub": subject}).location
        response = browser.get(urlsplit(way_back)._replace(scheme="", netloc="").geturl())
    assert response.status_code == 302, f"signing on gave {response.status_code}"
    return response["Location"]
