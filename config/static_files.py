"""How static files are prepared for serving: minified, named by their content, and compressed."""

import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from rjsmin import jsmin
from whitenoise.compress import Compressor
from whitenoise.storage import CompressedManifestStaticFilesStorage

_IMPORT = (r'(?P<matched>from ?"(?P<url>\./[^"]+)")', 'from"%(url)s"')

_COMMENT = rb"(?>/\*.*?\*/)"
_CSS_TOKEN = re.compile(
    rb"""
      %(gap)s? (?P<brace> [{}] ) %(gap)s?
    | (?P<separator> [;,] ) %(gap)s
    | %(gap)s
    | (?P<kept>
          "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
        | url\( (?:\\.|[^"')\\])* \)
        | \\ (?:[0-9a-f]{1,6}\s?|.)  # an escape
        | %(comment)s                # with no space before it, it may be all that parts two names
      )
    """
    % {b"comment": _COMMENT, b"gap": rb"(?:\s(?:\s|%s)*)" % _COMMENT},
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def _minify_css(source: bytes) -> bytes:
    """Drops comments, and shortens each gap between tokens to one space or none.

    It knows CSS's tokens and nothing of its grammar, so a new kind of rule cannot mislead it.
    A space goes altogether only beside a brace or after a separator, where it never has a meaning.
    """

    def shorten(token: re.Match[bytes]) -> bytes:
        return token["kept"] or token["brace"] or token["separator"] or b" "

    return _CSS_TOKEN.sub(shorten, b" " + source).strip()


_MINIFIERS = {"games/*.js": jsmin, "games/*.css": _minify_css}


class _Compressor(Compressor):
    def compress(self, path: str) -> list[str]:
        """Spares the admin's many files from Brotli, which would add seconds to a first start."""
        use_brotli = not Path(path).is_relative_to(settings.STATIC_ROOT / "admin")
        return list(Compressor(use_brotli=use_brotli, quiet=True).compress(path))


class Storage(CompressedManifestStaticFilesStorage):
    """Minifies this site's own files, and puts hashed names into its scripts' imports.

    Django's own switch for imports covers every script, and fails on one that django-htmx ships.
    """

    patterns = (*CompressedManifestStaticFilesStorage.patterns, ("games/*.js", (_IMPORT,)))

    def create_compressor(self, **options: Any) -> Compressor:
        return _Compressor(**options)

    def file_hash(self, name: str | None, content: Any = None) -> Any:
        """Hashes a file as it is served, since browsers keep what a hashed name gave for good."""
        return super().file_hash(name, content and _minified(name or "", content))

    def _save(self, name: str, content: Any) -> str:
        return str(super()._save(name, _minified(name, content)))


def _minified(name: str, content: Any) -> Any:
    for pattern, minify in _MINIFIERS.items():
        if fnmatch(name, pattern):
            return ContentFile(minify(b"".join(content.chunks())))
    return content
