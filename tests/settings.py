"""The real settings, cut off from any real site."""

import atexit
import os
import shutil
import tempfile

from tests import postgres
from tests.isolation import ON_POSTGRES, without_site_settings

_scratch = tempfile.mkdtemp(prefix="yacht-test-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

_environment = without_site_settings(os.environ)
os.environ.clear()
os.environ.update(_environment, YACHT_DATA_DIR=_scratch, DJANGO_SETTINGS_MODULE=__name__)
if ON_POSTGRES:
    postgres.shared().stop_waiting_for_the_disk()
    os.environ["DATABASE_URL"] = postgres.shared().new_database()
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, STATIC_ROOT  # noqa: E402

if not ON_POSTGRES:
    # A file, since threads and the browser tests' server each need their own connection.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

STATIC_ROOT.mkdir(exist_ok=True)
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
