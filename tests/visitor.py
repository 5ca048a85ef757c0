"""A player over real HTTP, sending what the page's own forms would."""

import json
import re
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlencode

from games.rules import MODES

PASSWORD = "five dice in a cup"


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str


def whole_game(mode="classic"):
    """The route and fields of each move: three rolls a turn, then the next category down."""
    moves = []
    for category in MODES[mode].categories:
        moves += [("roll/", {}), ("roll/", {"hold": [0, 1]}), ("roll/", {"hold": [0, 1, 2]})]
        moves.append(("score/", {"category": category.key, "confirm": 1}))
    return [(route, {"step": step, **fields}) for step, (route, fields) in enumerate(moves)]


class Visitor:
    def __init__(self, port, cookies=None, tls=None, root=""):
        self.root = root
        self.cookies = {} if cookies is None else cookies
        if tls:
            self.connection = HTTPSConnection("localhost", port, timeout=60, context=tls)
        else:
            self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.origin = f"{'https' if tls else 'http'}://{self.connection.host}:{port}"

    def __del__(self):
        self.connection.close()

    def headers(self, **more):
        return {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            **{name.replace("_", "-"): value for name, value in more.items()},
        }

    def request(self, method, path, body, headers):
        was_open = self.connection.sock is not None
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
        except ConnectionError:
            self.connection.close()
            if was_open:  # the server had dropped an idle connection: a browser tries again too
                return self.request(method, path, body, headers)
            raise
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, value = cookie.split(";")[0].split("=", 1)
            self.cookies[name] = value
        return Reply(response.status, response.headers, response.read().decode(errors="replace"))

    def get(self, path, **headers):
        return self.request("GET", path, None, self.headers(**headers))

    def form(self, fields, **headers):
        body = urlencode({**fields, "csrfmiddlewaretoken": self.cookies["csrftoken"]}, doseq=True)
        kind = "application/x-www-form-urlencoded"
        return body, self.headers(**{"Origin": self.origin, "Content_Type": kind, **headers})

    def post(self, path, fields, **headers):
        return self.request("POST", path, *self.form(fields, **headers))

    def import_games(self, data):
        """Sends a file as the Import page's form does."""
        page = self.get(f"{self.root}/history/import/").text
        action = re.search(r'action="([^"]*/import/[^"]*)"', page)
        part = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.json"\r\n\r\n'
        headers = self.headers(
            Origin=self.origin,
            X_CSRFToken=self.cookies["csrftoken"],
            Content_Type="multipart/form-data; boundary=cut",
        )
        path = action[1] if action else f"{self.root}/history/import/"
        return self.request("POST", path, part + data + b"\r\n--cut--\r\n", headers)

    def move(self, game, route, fields):
        return self.post(game + route, fields, HX_Request="true")

    def sign_up(self, name, **fields):
        page = f"{self.root}/accounts/signup/"
        self.get(page)
        reply = self.post(page, {"username": name, "password1": PASSWORD, **fields})
        assert reply.status == 302, reply.text
        return self

    def start(self, mode="classic"):
        if "csrftoken" not in self.cookies:
            self.get(f"{self.root}/")
        reply = self.post(f"{self.root}/games/", {"mode": mode})
        assert reply.status == 302, reply.text
        return reply.headers["Location"]

    def play(self, mode="classic"):
        game = self.start(mode)
        for route, fields in whole_game(mode):
            reply = self.move(game, route, fields)
            assert reply.status == 200, reply.text
        assert 'id="review"' in reply.text
        return game

    def record(self, game):
        return json.loads(self.get(f"{game}record.json").text)

    def static_files(self, page):
        return re.findall(r'"(/static/[^"]+)"', self.get(page).text)
