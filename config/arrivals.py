"""Gathers a request from its bytes as they come, without ever waiting for them."""

import re
import time
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from urllib.parse import unquote

import h11
from django.conf import settings

from config.bodies import limit_for
from games.web.limits import holder_of
from games.web.old_cookies import OLD_SESSION_COOKIE

IDLE_SECONDS = 5  # how long a connection may stay open with no request on it
STALL_SECONDS = 30  # how long a client has to send a request, or to take a piece of its reply
_SLOWEST_BYTES_A_SECOND = 10_000  # a body that keeps this pace is given more time
_HEAD_BYTES = 65_536
_IN_MEMORY_BYTES = 262_144  # a larger body waits in a nameless file
_EXPECTATION = re.compile(rb"(?im)^expect:[ \t]*100-continue[ \t]*\r\n")

# Whose large bodies this worker holds. Those that come without a ticket all count as one sender's.
_senders: set[str] = set()


class Arrival:
    """One request on its way in.

    It `has_ended` once there is nothing more to wait for: it is whole, over its limit, or cut
    short. The last two still go to the site, which refuses them in a sentence.
    """

    def __init__(self) -> None:
        self.deadline = time.monotonic() + IDLE_SECONDS
        self.method = self.path = ""  # until the head is here
        self.head = b""
        self.body = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self.has_ended = self.is_whole = False
        self.is_crowded_out = False  # by another large body of its sender's
        self._declared = self._received = self._limit = 0
        self._sender: str | None = None  # of a large body
        self._parser = h11.Connection(h11.SERVER, _HEAD_BYTES)

    @property
    def length(self) -> int:
        """The length that the body was to have, which is more than came unless it is whole."""
        return self._received if self.is_whole else max(self._declared, self._received + 1)

    @property
    def surplus(self) -> bytes:
        """What came after a whole request, and so begins the next."""
        return self._parser.trailing_data[0]

    def take(self, data: bytes) -> bytes:
        """Adds the next bytes, and returns any that the client must be sent before it goes on.

        Raises h11's RemoteProtocolError for a head that cannot be read.
        """
        if not self.head:
            data = data.lstrip(b"\r\n")  # some clients end a body with a spare line
            if not data:
                return b""
            self.deadline = time.monotonic() + STALL_SECONDS
        self._parser.receive_data(data)
        is_in_head = not self.method
        if is_in_head:
            self.head += data
            if not isinstance(request := self._parser.next_event(), h11.Request):
                return b""
            self._begin(request)
        try:
            self._read_body()
        except (h11.RemoteProtocolError, OSError):  # a broken chunk, or no room for the body
            self.has_ended = True
        if is_in_head and not self.has_ended and self._parser.they_are_waiting_for_100_continue:
            return b"HTTP/1.1 100 Continue\r\n\r\n"
        return b""

    def close(self) -> None:
        if self._sender is not None:
            _senders.remove(self._sender)
            self._sender = None
        with suppress(OSError):  # a full disk
            self.body.close()

    def _begin(self, request: h11.Request) -> None:
        # gunicorn would answer the expectation again.
        self.head = _EXPECTATION.sub(b"", self.head.removesuffix(self.surplus))
        self.method, self.path = request.method.decode(), _path_within_site(request.target)
        self._declared = int(dict(request.headers).get(b"content-length", 0))
        self._limit = limit_for(self.path)
        usual = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if self._limit > usual and not self._claim_room(request):
            self._limit = usual
        self.has_ended = self._declared > self._limit

    def _claim_room(self, request: h11.Request) -> bool:
        """Whether to gather a large body: only with a session, and one at a time for each sender.

        The poller cannot ask the database who is signed in, so it goes by the form's ticket.
        """
        cookies = b";".join(value for name, value in request.headers if name == b"cookie")
        sender = holder_of(unquote(request.target.partition(b"?")[2]))
        self.is_crowded_out = sender in _senders
        names = (settings.SESSION_COOKIE_NAME, OLD_SESSION_COOKIE)
        if not any(name.encode() in cookies for name in names) or self.is_crowded_out:
            return False
        self._sender = sender
        _senders.add(sender)
        return True

    def _read_body(self) -> None:
        while not self.has_ended and (event := self._parser.next_event()) is not h11.NEED_DATA:
            if isinstance(event, h11.Data):
                self._received += self.body.write(event.data)
                self.has_ended = self._received > self._limit
                earned = len(event.data) / _SLOWEST_BYTES_A_SECOND
                self.deadline = min(self.deadline + earned, time.monotonic() + STALL_SECONDS)
            else:
                self.body.flush()
                self.has_ended = self.is_whole = True


def _path_within_site(target: bytes) -> str:
    path, root = unquote(target.partition(b"?")[0]), settings.FORCE_SCRIPT_NAME or ""
    return path.removeprefix(root) if path.startswith(f"{root}/") else path
