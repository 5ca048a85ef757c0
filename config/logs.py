"""The shape of the server's log, whoever writes to it."""

import logging
import re

# A path's long random parts, a link's code however short, and every query.
_SECRETS = re.compile(r"(?<=/)[\w-]{20,}(?![\w.-])|(?<=/continue/)[^/\s]+|(?<=\?)\S+=\S*")


class Formatter(logging.Formatter):
    """Writes a record without secrets, so that nothing in it can pass for another record."""

    def format(self, record: logging.LogRecord) -> str:
        lines = _SECRETS.sub("...", super().format(record)).split("\n")
        return "\n  | ".join(map(_printable, lines))


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
