"""The site's server and database settings, with Django's own sessions and no extras."""

from config.settings import *  # noqa: F403

INSTALLED_APPS = [
    "games",  # for `serve` and the user model
    "tests.benchmarks.baseline",
    "django.contrib.admin.apps.SimpleAdminConfig",  # for a model that `serve` imports
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
SESSION_ENGINE = "django.contrib.sessions.backends.db"
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
ROOT_URLCONF = "tests.benchmarks.baseline.urls"
CSRF_FAILURE_VIEW = "django.views.csrf.csrf_failure"
SILENCED_SYSTEM_CHECKS = [f"admin.{code}" for code in ("E402", "E404", "E406", "E409", "W411")]
