"""The shape of the server's log, whoever writes to it."""

import logging
import re

# A path's long random parts, a link's code however short, and every query.
# A backup's name is as long, and no secret.
_SECRETS = re.compile(
    r"(?<=/)(?!\w+-\d{8}-\d{6}\b)[\w-]{20,}(?![\w.-])|(?<=/continue/)[^/\s]+|(?<=\?)\S+=\S*"
)


class Formatter(logging.Formatter):
    """Writes a record without secrets, so that nothing in it can pass for another record."""

    def format(self, record: logging.LogRecord) -> str:
        lines = _SECRETS.sub("...", super().format(record)).split("\n")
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
