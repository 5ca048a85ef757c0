from whitenoise.storage import CompressedManifestStaticFilesStorage

_IMPORT = (r'(?P<matched>from "(?P<url>\./[^"]+)")', 'from "%(url)s"')


class Storage(CompressedManifestStaticFilesStorage):
    """Also puts hashed names into the `import` lines of this site's scripts.

    Django's own switch for that covers every script, and fails on one that django-htmx ships.
    """

    patterns = (*CompressedManifestStaticFilesStorage.patterns, ("games/*.js", (_IMPORT,)))
