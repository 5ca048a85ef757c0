"""Streams a file to a visitor, without letting downloads take every thread of a worker."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import wraps
from io import StringIO
from threading import Lock, get_ident
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.core.signals import request_finished
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.defaultfilters import floatformat
from django.utils.http import content_disposition_header

from games.rules.translation import translatable
from games.web.errors import problem

AT_ONCE = 2  # in each worker, of the three threads that config.lanes gives its pages
RETRY_SECONDS = 30
BUSY = translatable(
    f"The site is busy with other downloads and big jobs. Try again in {RETRY_SECONDS} seconds."
)

_busy_threads: set[int] = set()
_counting = Lock()
_making_a_chunk = Lock()

P = ParamSpec("P")
R = TypeVar("R")


def long_request(
    view: Callable[Concatenate[HttpRequest, P], R],
) -> Callable[Concatenate[HttpRequest, P], R | HttpResponse]:
    """Makes a view answer 429 if this worker already has its share of long requests."""

    @wraps(view)
    def limited(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> R | HttpResponse:
        if not _take_slot():
            refusal = problem(request, 429, BUSY)
            refusal["Retry-After"] = RETRY_SECONDS
            return refusal
        response = view(request, *args, **kwargs)
        if isinstance(response, StreamingHttpResponse):
            chunks = cast(Iterator[bytes], response.streaming_content)
            # For HEAD, the server would make the whole body and send none of it.
            response.streaming_content = _in_turns(iter(()) if request.method == "HEAD" else chunks)
        return response

    return limited


def _in_turns(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yields a download's chunks, while no other download in this worker is making one.

    A move then competes with one download for the GIL, however many there are.
    """
    while True:
        with _making_a_chunk:
            chunk = next(chunks, None)
        if chunk is None:
            _free_slot()  # before the client sees the end, and asks for its next download
            return
        yield chunk  # outside the lock, since the client may be slow to take it


def _take_slot() -> bool:
    with _counting:
        if len(_busy_threads) < AT_ONCE:
            _busy_threads.add(get_ident())
        return get_ident() in _busy_threads


@receiver(request_finished)
def _free_slot(**kwargs: Any) -> None:
    """Frees this thread's slot, once the last byte has gone or the client has."""
    _busy_threads.discard(get_ident())


def download(
    text: Iterable[str], name: str, content_type: str = "text/csv; charset=utf-8"
) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(text, content_type, headers=headers)


def csv_heading(columns: Sequence[str]) -> str:
    """The first row, after the byte order mark that tells Excel the file is UTF-8."""
    return "\N{ZERO WIDTH NO-BREAK SPACE}" + csv_rows([columns])


def csv_rows(rows: Iterable[Sequence[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
    if isinstance(value, float):  # a spreadsheet in German would read 43.875 as 43875
        return floatformat(value, "0u")
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"  # text, not a formula
    return value
