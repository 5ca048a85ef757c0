"""The one settings file. docs/hosting.md lists the environment variables; none is required."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import django_stubs_ext
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from config import data_folder, environment
from games.lib.files import DATABASE_FILE

django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = data_folder.prepare(
    Path(environment.text("YACHT_DATA_DIR") or platformdirs.user_data_dir("yacht-dice"))
    .expanduser()
    .resolve()
)
SECRET_KEY = environment.text("YACHT_SECRET_KEY") or data_folder.lasting_secret_key(DATA_DIR)
DEBUG = environment.flag("YACHT_DEBUG")

# The public address

_url = environment.public_url("YACHT_URL")
PUBLIC_URL = _url.geturl() if _url else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _url and _url.hostname:
    ALLOWED_HOSTS.append(f"[{_url.hostname}]" if ":" in _url.hostname else _url.hostname)
# Never None, which would let a request choose the prefix of links, and of those that are cached.
FORCE_SCRIPT_NAME = _url.path if _url else ""
CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"] if _url else []
CSRF_FAILURE_VIEW = "games.web.errors.csrf_failure"

_https = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = _url.netloc if _url else None
# Binding a whole domain to HTTPS is its owner's decision, not a dice game's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# HSTS binds every path and port of a host, so a site that may have neighbours there sends none.
_shares_its_host = bool(_url and (_url.path or _url.port))
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if _https and not _shares_its_host else 0
if _shares_its_host:
    SILENCED_SYSTEM_CHECKS.append("security.W004")

ALLAUTH_TRUSTED_PROXY_COUNT = environment.number("YACHT_PROXIES", 0)
if ALLAUTH_TRUSTED_PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

# Capacity and limits

WORKERS = environment.number("YACHT_WORKERS", 2, least=1)
DATA_UPLOAD_MAX_MEMORY_SIZE = environment.number("YACHT_MAX_REQUEST_BYTES", 65_536, least=1)
GAMES_PER_HOUR = environment.number("YACHT_GAMES_PER_HOUR", 5_000)
SIGNUPS_PER_HOUR = environment.number("YACHT_SIGNUPS_PER_HOUR", 300)

# Storage

_database = environment.database("DATABASE_URL") or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / DATABASE_FILE,
}
_options: dict[str, Any]
if _database["ENGINE"].endswith("sqlite3"):
    _database["ENGINE"] = "config.sqlite"
    # WAL, IMMEDIATE and a timeout together rule out "database is locked".
    # FULL puts a move on disk before it is answered, which on macOS takes fullfsync too.
    _options = {
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
            "PRAGMA temp_store=MEMORY"  # a large sort would otherwise need /tmp
        ),
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:
    _database["ENGINE"] = "config.postgresql"
    # A pooler may give each transaction another connection, which would not have the cursor.
    # Django leaves prepared statements off for the same reason.
    _database["DISABLE_SERVER_SIDE_CURSORS"] = True
    _options = {"connect_timeout": 5}
DATABASES = {
    "default": {
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        **_database,
        "OPTIONS": _options | _database.get("OPTIONS", {}),
    }
}
BACKUP_DIR = (
    Path(environment.text("YACHT_BACKUP_DIR") or DATA_DIR / "backups").expanduser().resolve()
)
BACKUP_DAYS = environment.number("YACHT_BACKUP_DAYS", 7)
FILE_UPLOAD_PERMISSIONS = 0o600  # collected static files get these too
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# In the database, so that every worker and instance counts against the same limits.
CACHES = {
    "default": {
        "BACKEND": "games.lib.cache.Cache",
        "LOCATION": "yacht_cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

STATIC_URL = f"{FORCE_SCRIPT_NAME}/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "games.lib.bundles.BundleFinder",
]
WHITENOISE_ALLOW_ALL_ORIGINS = False
STORAGES = {"staticfiles": {"BACKEND": "config.static_files.Storage"}}

# The application

INSTALLED_APPS = [
    "games",  # first, so that its templates win over allauth's and the admin's
    "allauth",
    "allauth.account",
    "django_htmx",
    "config.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",  # for the filter that writes large numbers
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "config.middleware.log_requests",
    "config.middleware.health_check",
    "config.mounting.under_its_path",
    "config.middleware.explain_misconfiguration",
    "config.middleware.notice_a_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",  # static files, above, are compressed beforehand
    "games.web.preferences.use_the_visitors_language",
    "config.middleware.protective_headers",
    "games.lib.write_queue.queue_every_write",
    "django_htmx.middleware.HtmxMiddleware",
    "config.middleware.refuse_absurd_requests",
    "games.web.old_cookies.take_over_old_cookies",
    "games.accounts.middleware.answer_duplicate_posts",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "games.web.middleware.avoid_dead_ends",
    "games.web.handover.HandOver",
    "games.accounts.guest_games.ask_after_signing_in",
    "games.web.visitors.remember_guests",
    "games.web.visitors.renew_sign_ins",
    "games.web.preferences.use_the_visitors_zone",
    "games.accounts.middleware.CloseWhenOff",
    "games.web.privacy.KeepPrivate",
    "games.web.middleware.AnswerLostRaces",
]
ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries these as games/templates instead.
        "DIRS": [BASE_DIR / "templates"] if (BASE_DIR / "pyproject.toml").exists() else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "games.web.visitors.link_tokens",
                "games.challenges.friends.menu_mark",
                "games.web.preferences.chosen_theme",
                "games.accounts.middleware.ways_in",
                "games.accounts.guest_games.offer",
            ]
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = True
FORMAT_MODULE_PATH = "config.formats"
LANGUAGE_CODE = "en"  # of the source, and so of any message that a catalogue lacks
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("pt-br", "Português"),
    ("ko", "한국어"),
]
DEFAULT_LANGUAGE = environment.choice("YACHT_LANGUAGE", *dict(LANGUAGES))
LANGUAGE_COOKIE_NAME = "yacht_language"

# Accounts

CONTACT = environment.contact("YACHT_CONTACT")
SIGNUPS = environment.choice("YACHT_SIGNUPS", "open", "invite", "closed")
AUTH_USER_MODEL = "games.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
AUTHENTICATION_BACKENDS = ["games.web.sessions.Backend"]
SESSION_ENGINE = "games.web.sessions"
# Every port of a host shares its cookies, so each site marks the names of its own. The secret key
# is what a site's instances share, and what a restore brings along.
COOKIE_MARK = sha256(f"cookies:{SECRET_KEY}".encode(errors="replace")).hexdigest()[:8]
SESSION_COOKIE_NAME = f"yacht_session_{COOKIE_MARK}"
SESSION_COOKIE_AGE = 365 * 24 * 3600
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "games.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "games.accounts.forms.LoginForm",
    "reset_password": "games.accounts.forms.ResetPasswordForm",
    "signup": "games.accounts.forms.SignupForm",
    "user_token": "games.accounts.forms.ResetLinkForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
# An address serves only for password resets, and a family may share one.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Yacht Dice: "
LOCK_MINUTES = 5
ACCOUNT_RATE_LIMITS = {
    "signup": f"{SIGNUPS_PER_HOUR}/h/ip",
    "login": "300/m/ip",
    "make_link": "30/10m/ip",
    "login_failed": f"100/{LOCK_MINUTES}m/ip,5/{LOCK_MINUTES}m/key",
}

OIDC = environment.single_sign_on()
SINGLE_SIGN_ON = OIDC.get("name", "")  # on its button
PASSWORDS = environment.choice("YACHT_PASSWORDS", "on", "off") == "on"
if not (PASSWORDS or OIDC):
    raise ImproperlyConfigured("YACHT_PASSWORDS=off leaves no way in without YACHT_OIDC_URL.")

_email = environment.email("EMAIL_URL")
globals().update(_email)
CAN_SEND_EMAIL = bool(_email)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.sender("YACHT_FROM_EMAIL") or (
    f"yacht@{_url.hostname if _url else 'localhost'}"
)

# Django's own default keeps errors off the console unless debug is on.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "config.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "filters": {"brief": {"()": "config.logs.WithoutTracebackIfUnavailable"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": ["brief"]},  # a refused move is no news
        "yacht.access": {"level": "INFO" if environment.flag("YACHT_ACCESS_LOG") else "WARNING"},
    },
}
