"""Django's SMTP backend, with a sign-in that takes any password."""

import smtplib
from base64 import b64encode
from typing import Any

from django.core.mail.backends import smtp

_ACCEPTED = 235


class _Connection(smtplib.SMTP):
    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        """Signs in to the mail server, with a name and password in any script.

        smtplib sends only ASCII, though PLAIN (RFC 4616) is defined in UTF-8.
        """
        if (user + password).isascii():
            return super().login(user, password, **options)
        self.ehlo_or_helo_if_needed()
        credentials = b64encode(f"\0{user}\0{password}".encode()).decode()
        code, reply = self.docmd("AUTH", f"PLAIN {credentials}")
        if code != _ACCEPTED:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply


class _TlsConnection(_Connection, smtplib.SMTP_SSL):
    pass


class Backend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _TlsConnection if self.use_ssl else _Connection
