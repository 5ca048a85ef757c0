from fnmatch import fnmatch
from typing import Any

from django.core.files.base import ContentFile
from rcssmin import cssmin
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

_IMPORT = (r'(?P<matched>from ?"(?P<url>\./[^"]+)")', 'from"%(url)s"')
_MINIFIERS = {"games/*.js": jsmin, "games/*.css": cssmin}


class Storage(CompressedManifestStaticFilesStorage):
    """Also minifies this site's own files, and puts hashed names into its scripts' imports.

    Django's own switch for imports covers every script, and fails on one that django-htmx ships.
    """

    patterns = (*CompressedManifestStaticFilesStorage.patterns, ("games/*.js", (_IMPORT,)))

    def _save(self, name: str, content: Any) -> str:
        for pattern, minify in _MINIFIERS.items():
            if fnmatch(name, pattern):
                content = ContentFile(minify(b"".join(content.chunks())))
        return str(super()._save(name, content))
