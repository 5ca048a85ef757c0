import gzip
import zlib
from random import Random
from unittest.mock import patch

import pytest

from games.web.downloads import _busy_threads
from tests.factories import start
from tests.pages import HTMX, url

GZIP = {"Accept-Encoding": "gzip"}
EXPORT = "/history/export.csv"


def export_of(pieces):
    return patch("games.history.exports.history_csv", return_value=pieces)


def noise():
    """Text that is too long for the compressor to hold back."""
    return Random(0).randbytes(100_000).hex()


def test_a_move_is_compressed_for_whoever_accepts_it(ann, as_ann):
    roll = url(start(ann), "roll/")
    packed = as_ann.post(roll, {"step": 0}, headers=HTMX | GZIP)
    plain = as_ann.post(roll, {"step": 1}, headers=HTMX)
    assert b'data-step="1"' in gzip.decompress(packed.content)
    assert 'data-step="2"' in plain.text
    assert len(packed.content) <= 2_500 < len(plain.content)
    assert "Accept-Encoding" in plain["Vary"]


def test_a_compressed_export_holds_what_a_plain_one_does(ann, as_ann):
    start(ann, roll=True)
    packed = as_ann.get(EXPORT, headers=GZIP).getvalue()
    assert gzip.decompress(packed) == as_ann.get(EXPORT).getvalue()


def test_a_compressed_export_streams_and_frees_its_slot_on_a_hang_up(transactional_db, as_ann):
    pieces = iter([noise(), "the end"])
    with export_of(pieces):
        response = as_ann.get(EXPORT, headers=GZIP)
    chunks = iter(response)
    assert zlib.decompressobj(31).decompress(next(chunks) + next(chunks))
    assert list(pieces) == ["the end"]
    assert _busy_threads
    response.close()
    assert not _busy_threads


def test_a_compressed_export_that_fails_does_not_pass_for_whole(as_ann):
    def failing():
        yield noise()
        raise KeyError

    received = []
    with export_of(failing()), pytest.raises(KeyError):
        received.extend(as_ann.get(EXPORT, headers=GZIP))
    with pytest.raises(EOFError):
        gzip.decompress(b"".join(received))
    assert not _busy_threads
