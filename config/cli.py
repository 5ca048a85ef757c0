"""The `yacht` command: manage.py, from anywhere."""

import gc
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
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
    execute_from_command_line()
