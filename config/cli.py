"""The `yacht` command: manage.py, from anywhere."""

import gc
import os
import sys
from importlib.metadata import version
from signal import SIGINT

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands

from config import data_folder
from games.lib.files import IN_USE

# These read no database, or are how a host changes it. Every other command is checked.
_ON_ANY_DATABASE = {
    *("check", "collectstatic", "diffsettings", "findstatic", "sendtestemail", "translations"),
    *("restore", "usedatabase"),
}


def main() -> None:
    os.umask(0o077)  # the database holds every session
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Nothing here multiplies matrices, so NumPy's thread pool would only take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:] == ["--version"]:
        print(f"Yacht Dice {version('yacht-dice')}, on Django {django.get_version()}")
        return
    gc.disable()  # what loads now stays for good, so sweeping it would only slow the start
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    gc.freeze()
    gc.enable()
    command = sys.argv[1] if sys.argv[1:] else ""
    is_checked = command in get_commands() and command not in _ON_ANY_DATABASE
    try:
        if is_checked and "--help" not in sys.argv:
            _check_database(command)
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(128 + SIGINT)
    finally:
        data_folder.give_back(settings.DATA_DIR)


def _check_database(command: str) -> None:
    # Here, since these need Django to be set up.
    from config import preparation, right_database

    try:
        with right_database.trouble_in_a_sentence():
            # Only the server makes the lock, which also marks a backup as being a site now.
            takes_lock = command == "serve" or (settings.DATA_DIR / IN_USE).exists()
            if takes_lock and data_folder.claim(settings.DATA_DIR, alone=False) is None:
                raise CommandError("A restore is running. Try again when it has ended.")
            right_database.check(command)
            if command == "migrate" and preparation.is_behind():  # as much care as a start takes
                preparation.back_up_before_upgrade()
                preparation.check_may_create_tables()
    except CommandError as error:
        sys.exit(str(error))
