"""A program written against a release keeps working."""

import ast
import inspect
import json
from pkgutil import resolve_name

import pytest

from tests.releases import interface
from tests.releases.record import releases


@pytest.fixture(params=releases(), ids=lambda folder: folder.name)
def released(request):
    return json.loads((request.param / "interface.json").read_text())


def accepts(function, parameters):
    """Whether each call that fitted these parameters still fits, with the same meaning."""
    old, new = ast.parse(f"def f{parameters}: ...").body[0].args, inspect.signature(function)
    unnamed, named = [each.arg for each in old.posonlyargs], [each.arg for each in old.args]
    keywords = {each.arg: each.arg for each in old.kwonlyargs}
    required = (unnamed + named)[: len(unnamed + named) - len(old.defaults)]
    required += [name for name, given in zip(keywords, old.kw_defaults, strict=True) if not given]
    everything = {name: name for name in named} | keywords
    try:
        by_place = new.bind(*unnamed, *named, **keywords).arguments
        new.bind(*unnamed, **everything)
        new.bind(*unnamed, **{name: name for name in everything if name in required})
    except TypeError:
        return False
    kinds = {each.kind for each in new.parameters.values()}
    return (
        all(by_place.get(name) == name for name in named if name in new.parameters)
        and (not old.vararg or inspect.Parameter.VAR_POSITIONAL in kinds)
        and (not old.kwarg or inspect.Parameter.VAR_KEYWORD in kinds)
    )


def break_in(name, parameters):
    try:
        value = resolve_name(name)
    except (ImportError, AttributeError):
        module, path = name.split(":")
        owner, _, member = path.rpartition(".")
        if owner and not break_in(f"{module}:{owner}", None):
            is_field = member in interface.fields(resolve_name(f"{module}:{owner}"))
            return None if is_field else f"{name} is gone"
        return f"{name} is gone"
    if parameters and not (callable(value) and accepts(value, parameters)):
        return f"{name} no longer takes {parameters}"
    return None


def test_every_released_name_exists_and_takes_the_same_arguments(released):
    assert list(filter(None, (break_in(*each) for each in released["names"].items()))) == []


def test_every_released_route_exists_under_its_name(released):
    assert set(released["routes"]) - set(interface.routes()) == set()


def test_every_released_command_takes_its_flags(released):
    assert set(released["commands"]) - set(interface.commands()) == set()


@pytest.mark.parametrize(
    ("today", "fits"),
    [
        (lambda game, seat=0, *, repair=False: None, True),
        (lambda game, seat=0, now=None, repair=False, *, quiet=False: None, True),
        (lambda game, now=None, seat=0, *, repair=False: None, False),
        (lambda game, seat, *, repair=False: None, False),
        (lambda game, *, seat=0, repair=False: None, False),
        (lambda game, seat=0, *, repair=False, quiet: None, False),
        (lambda match, seat=0, *, repair=False: None, False),
        (lambda game, seat=0: None, False),
    ],
)
def test_parameters_may_only_be_added_at_the_end_with_a_default(today, fits):
    assert accepts(today, "(game, seat=..., *, repair=...)") is fits


@pytest.mark.parametrize("name", ["games.lost:act", "games.rules:lost", "games.rules:Mode.lost"])
def test_a_missing_name_is_noticed(name):
    assert break_in(name, None) == f"{name} is gone"
