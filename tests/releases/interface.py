"""Lists what a program can rely on: routes, commands and their flags.

`record.py` runs this on a release's code, and `test_interface.py` checks today's against it.
"""

import json
import sys
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

PACKAGES = ("config", "games")


def routes(resolver=None, prefix="/", namespace=""):
    """Each as its pattern, and then its name if it has one."""
    for each in (resolver or get_resolver()).url_patterns:
        pattern = f"{prefix}{each.pattern}"
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes(each, pattern, inner)
        else:
            yield pattern
            if each.name:
                yield f"{pattern} {namespace}{each.name}"


def commands():
    """Each of the site's own commands, alone and with each of its flags."""
    for name, app in get_commands().items():
        if app in PACKAGES:
            yield name
            for action in load_command_class(app, name).create_parser("yacht", name)._actions:
                yield from (f"{name} {flag}" for flag in action.option_strings)


if __name__ == "__main__":
    django.setup()
    listed = {"routes": sorted(set(routes())), "commands": sorted(commands())}
    Path(sys.argv[1], "interface.json").write_text(json.dumps(listed, indent=1) + "\n")
