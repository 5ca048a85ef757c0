"""A public name that the site no longer uses stays for released programs, and is marked so."""

import ast
import re
from collections import Counter

from tests.site import ROOT

MARK = "# Kept for released programs"
# Django finds what these define by itself.
FOUND_BY_DJANGO = re.compile(
    r"games\.(migrations|management\.commands|apps|urls)|config\.(settings|urls|wsgi|cli|postgresql)"
)


def modules():
    for file in [*(ROOT / "config").rglob("*.py"), *(ROOT / "games").rglob("*.py")]:
        parts = file.relative_to(ROOT).with_suffix("").parts
        yield ".".join(parts).removesuffix(".__init__"), file.read_text()


def is_marked(statement, lines):
    first = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])
    return lines[first - 2].startswith(MARK)


def name_defined_by(statement):
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return "_"


def is_registered(statement):
    return any("register" in ast.unparse(each) for each in getattr(statement, "decorator_list", []))


def names_used_by(statement, module, imported):
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                yield imported.get(name, f"{module}.{name}")
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in imported:
                yield f"{imported[owner]}.{name}"
            case ast.Constant(value=str(text)):  # a dotted path in a setting, or `__all__`
                yield imported.get(text, text)


def test_exactly_the_names_that_the_site_does_not_use_are_marked_as_kept():
    public, marked, uses = set(), set(), Counter()
    for module, source in modules():
        tree, lines = ast.parse(source), source.splitlines()
        imported = {
            each.asname or each.name: f"{node.module}.{each.name}"
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for each in node.names
        }
        for statement in tree.body:
            name = name_defined_by(statement)
            if is_marked(statement, lines):
                marked.add(f"{module}.{name}")
                continue
            uses.update(names_used_by(statement, module, imported))
            if not (name[0] == "_" or is_registered(statement) or FOUND_BY_DJANGO.match(module)):
                public.add(f"{module}.{name}")
    assert marked
    assert sorted(name for name in public if not uses[name]) == [], f"Mark each with {MARK!r}."
    assert sorted(name for name in marked if uses[name]) == [], "Do not build on these."
