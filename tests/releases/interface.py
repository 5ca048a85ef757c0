"""Lists what a program can rely on: public names, routes and commands.

`record.py` runs this on a release's code, and `test_interface.py` checks today's against it.
"""

import ast
import inspect
import json
import sys
from enum import Enum
from importlib import import_module
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

PACKAGES = ("config", "games")


def names():
    """Each public name as `module:name`, with its parameters if it can be called."""
    for package in PACKAGES:
        folder = Path(import_module(package).__file__).parent
        for file in sorted({*folder.rglob("*.py")} - {*folder.glob("migrations/*")}):
            parts = file.relative_to(folder.parent).with_suffix("").parts
            module = import_module(".".join(parts).removesuffix(".__init__"))
            defined = {*_defined(ast.parse(file.read_text())), *getattr(module, "__all__", ())}
            for name in _public(defined & vars(module).keys()):
                value = getattr(module, name)
                yield f"{module.__name__}:{name}", _parameters(value)
                if inspect.isclass(value) and value.__module__ == module.__name__:
                    for member in _public({*vars(value), *fields(value)}):
                        found = getattr(value, member, None)
                        yield f"{module.__name__}:{name}.{member}", _parameters(found)


def fields(cls):
    """A dataclass field with no default is not an attribute of its class."""
    return getattr(cls, "__dataclass_fields__", {})


def _public(names):
    return sorted(name for name in names if not name.startswith("_"))


def _defined(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        else:
            yield from _defined(child)


def _is_ours(value):
    return str(getattr(value, "__module__", "")).split(".")[0] in PACKAGES


def _has_own_constructor(cls):
    ours = [each for each in cls.__mro__ if _is_ours(each) and not issubclass(each, Enum)]
    return any({"__init__", "__new__"} & vars(each).keys() for each in ours)


def _parameters(value):
    """Such as `(game, *, repair=...)`. None for a value, or where a library decides them."""
    if inspect.isclass(value):
        if not _has_own_constructor(value):
            return None
    elif not (inspect.isroutine(value) and _is_ours(value)):
        return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if _is_required(each) else ...)
        for each in inspect.signature(value).parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=...")


def _is_required(parameter):
    return parameter.default is parameter.empty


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
    listed = {
        "names": dict(names()),
        "routes": sorted(set(routes())),
        "commands": sorted(commands()),
    }
    Path(sys.argv[1], "interface.json").write_text(json.dumps(listed, indent=1) + "\n")
