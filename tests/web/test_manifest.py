import re
import struct
from pathlib import Path

from django.contrib.staticfiles import finders


def size_of(address):
    png = Path(finders.find(address.removeprefix("/static/"))).read_bytes()
    assert png.startswith(b"\x89PNG")
    assert len(png) < 10_000
    return "{}x{}".format(*struct.unpack(">II", png[16:24]))


def test_a_page_names_a_manifest_whose_icons_are_what_it_says(db, client):
    page = client.get("/")
    assert "manifest-src 'self'" in page["Content-Security-Policy"]
    assert size_of(re.search('"apple-touch-icon" href="(.*?)"', page.text)[1]) == "180x180"
    response = client.get(re.search('"manifest" href="(.*?)"', page.text)[1])
    app = response.json()
    assert response["Content-Type"] == "application/manifest+json"
    assert (app["start_url"], app["display"]) == ("/", "standalone")
    assert f'"theme-color" content="{app["theme_color"]}"' in page.text
    icons = {(icon["purpose"], icon["sizes"]) for icon in app["icons"]}
    assert icons == {("any", "192x192"), ("any", "512x512"), ("maskable", "512x512")}
    assert all(size_of(icon["src"]) == icon["sizes"] for icon in app["icons"])
