"""Checks that a request's body is within its limit, whole and in UTF-8."""

from typing import Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, UnreadablePostError
from django.utils.http import parse_header_parameters

from games.history.imports import MOST_BYTES
from games.rules.translation import translatable

CUT_SHORT = translatable("That didn’t get through, so nothing happened. Please try again.")
NOT_UTF8 = translatable("That request isn’t in UTF-8, the only encoding that this site takes.")
CROWDED_OUT = "YACHT-CROWDED-OUT"  # a header by which the server says that it left the body unread

_FILE_BYTES = {"/history/import/": MOST_BYTES}


def limit_for(path: str) -> int:
    """How many bytes a body may have, at this path within the site."""
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE) + _FILE_BYTES.get(path, 0)


def fault_in(request: HttpRequest) -> str | None:
    """Why the body cannot be taken. Django would use what arrived, in any encoding it knows."""
    if not _allows_utf8(request.META.get("CONTENT_TYPE", "")):
        return NOT_UTF8
    length = request.META.get("CONTENT_LENGTH", "")
    if not length.isdecimal() or not int(length):
        return None
    if request.path_info in _FILE_BYTES:  # Django keeps a file on disk, and its view decodes it
        return None
    try:
        body = request.body
    except UnreadablePostError:
        return CUT_SHORT
    if len(body) < int(length):
        return CUT_SHORT
    if request.content_type == "multipart/form-data":
        return _fault_in_parts(body, (request.content_params or {}).get("boundary", ""))
    if request.content_type == "application/x-www-form-urlencoded":
        return None if _is_utf8(unquote_to_bytes(body)) else NOT_UTF8
    return None


def _fault_in_parts(body: bytes, boundary: str) -> str | None:
    parts = body.split(f"--{boundary}".encode(errors="replace"))
    if not parts[-1].startswith(b"--"):
        return CUT_SHORT
    if not _is_utf8(body):
        return NOT_UTF8
    headers = (line for part in parts for line in part.partition(b"\r\n\r\n")[0].split(b"\r\n"))
    return None if all(_allows_utf8(line.decode()) for line in headers) else NOT_UTF8


def _allows_utf8(header: str) -> bool:
    try:
        _, parameters = parse_header_parameters(header)
    except (TypeError, ValueError):  # a parameter in an encoding of its own, and unreadable
        return False
    return parameters.get("charset", "utf-8").lower() in ("utf-8", "utf8")


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


class Request(WSGIRequest):
    """A request that can be built from whatever was sent.

    Django's own would raise before the middleware could refuse it in a sentence.
    """

    def __init__(self, environ: dict[str, Any]) -> None:
        declared = environ.get("CONTENT_TYPE", "")
        if _allows_utf8(declared):
            super().__init__(environ)
        else:
            # Django decodes the query string with the charset at once, and "hex" makes it raise.
            super().__init__(environ | {"CONTENT_TYPE": ""})
            self.META["CONTENT_TYPE"] = declared


class Application(WSGIHandler):
    request_class = Request
