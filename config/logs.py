"""The shape of the server's log, whoever writes to it."""

import logging
import re

# A path's long random parts, a link's code however short, and every query.
_SECRETS = re.compile(r"(?<=/)[\w-]{20,}(?![\w.-])|(?<=/continue/)[^/\s]+|(?<=\?)\S+=\S*")
# These see no request, and name folders that the host needs whole.
_WITHOUT_SECRETS = ("config.preparation", "config.right_database")


class Formatter(logging.Formatter):
    """Writes a record without secrets, so that nothing in it can pass for another record."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        lines = (text if record.name in _WITHOUT_SECRETS else _SECRETS.sub("...", text)).split("\n")
        return "\n  | ".join(map(_printable, lines))


class WithoutTracebackIfUnavailable(logging.Filter):
    """Makes one line of the error behind a 503, whose traceback would say nothing more."""

    def filter(self, record: logging.LogRecord) -> bool:
        if getattr(record, "status_code", None) == 503 and record.exc_info:
            cause = " ".join(str(record.exc_info[1]).split())
            record.msg, record.args = "%s (database: %s)", (record.getMessage(), cause)
            record.exc_info = None
        return True


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
