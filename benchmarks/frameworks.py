"""Score tables, routes and guards against the framework itself, for docs/frameworks.md.

    python benchmarks/frameworks.py SOURCE --python VENV/bin/python --django shop.settings
    python benchmarks/frameworks.py SOURCE --python VENV/bin/python --app app.main:app
    python benchmarks/frameworks.py SITE_PACKAGES/django --python VENV/bin/python --django contrib

`--app` is a FastAPI or Flask application, or a factory of one. SQLAlchemy's mappers are asked
whenever it is loaded. This imports the application in SOURCE, and so runs its code: read its
settings first.
"""

import argparse
import importlib
import inspect
import json
import os
import pkgutil
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Fact = tuple[Any, ...]
"""Its first word is its sort, such as `tables` or `guards`. Its second names the code."""
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_DIRECTIONS = {"MANYTOONE": "many-to-one", "ONETOMANY": "one-to-many", "MANYTOMANY": "many-to-many"}


def name_of(code: Any) -> str:
    code = inspect.unwrap(getattr(code, "view_class", None) or getattr(code, "cls", None) or code)
    return f"{code.__module__}.{getattr(code, '__qualname__', type(code).__name__)}"


def django_facts(settings_module: str) -> Iterator[Fact]:
    import django
    from django.apps import apps
    from django.conf import settings
    from django.urls import get_resolver

    confs: list[str | None] = [None]
    if settings_module == "contrib":
        import django.contrib

        names = [f"django.contrib.{m.name}" for m in pkgutil.iter_modules(django.contrib.__path__)]
        # These two need a database's libraries.
        installed = [name for name in names if not name.endswith(("gis", "postgres"))]
        settings.configure(INSTALLED_APPS=installed, SECRET_KEY="-", STATIC_URL="/static/")
        folder = Path(django.contrib.__path__[0])
        confs = [f"django.contrib.{each.parent.name}.urls" for each in folder.glob("*/urls.py")]
    else:
        os.environ["DJANGO_SETTINGS_MODULE"] = settings_module
    django.setup()
    for model in apps.get_models():
        meta, owner = model._meta, name_of(model)
        if meta.proxy:
            continue
        yield "tables", owner, meta.db_table
        yield from (
            ("columns", owner, f.column, f.primary_key, f.null) for f in meta.local_concrete_fields
        )
        for field in (*meta.local_fields, *meta.local_many_to_many, *meta.private_fields):
            if field.is_relation and field.related_model:
                kinds = ("many_to_one", "one_to_one", "many_to_many", "one_to_many")
                kind = next(each for each in kinds if getattr(field, each)).replace("_", "-")
                yield "relations", owner, field.name, kind, name_of(field.related_model)
    for conf in confs:
        yield from django_routes(get_resolver(conf).url_patterns, "/")


def django_routes(patterns: list[Any], prefix: str) -> Iterator[Fact]:
    for each in patterns:
        key = prefix + str(each.pattern).removeprefix("^").removesuffix("$")
        if not hasattr(each, "url_patterns"):
            # A router of Django REST framework repeats each route with a suffix such as `.json`.
            yield from () if "format>" in key else django_view(each.callback, key)
        else:
            is_admin = each.app_name == "admin"  # Its routes are made at run time, and are a gap.
            yield from (
                [("left out", "admin", key)] if is_admin else django_routes(each.url_patterns, key)
            )


def django_view(view: Any, key: str) -> Iterator[Fact]:
    """Only a class says which methods it accepts."""
    cls = getattr(view, "view_class", None) or getattr(view, "cls", None)
    actions = getattr(view, "actions", None)
    key = re.sub(r"\(\?P(<\w+>)\[\^/\.\]\+\)", r"\1", key)
    for method in _METHODS if cls or not inspect.isroutine(view) else [""]:
        name = (actions or {}).get(method.lower(), "" if actions else method.lower())
        if cls and not (method.lower() in cls.http_method_names and hasattr(cls, name)):
            continue
        route, guards = (name_of(view), f"{method} {key}".lstrip()), list(wrappers_of(view))
        if hasattr(cls, "get_permissions"):
            given = {"action": name, "request": SimpleNamespace(method=method)}
            guards += [type(e).__name__ for e in cls(**view.initkwargs, **given).get_permissions()]
        for base in cls.__mro__ if cls else ():
            if base.__name__ == "View":
                break
            guards += [base.__name__] * base.__module__.endswith("auth.mixins")
        yield "routes", *route
        yield from (("guards", *route, each) for each in guards if each != "AccessMixin")


def wrappers_of(view: Any) -> Iterator[str]:
    """The decorators of the project and of `django.contrib.auth` that wrap it."""
    while hasattr(view, "__wrapped__") and hasattr(view, "__code__"):
        maker = inspect.getclosurevars(view).nonlocals.get("test_func", view).__code__
        if maker.co_filename.startswith(os.getcwd() + os.sep) or "/auth/" in maker.co_filename:
            yield maker.co_qualname.partition(".")[0]
        view = view.__wrapped__


def dependencies_of(dependant: Any) -> Iterator[str]:
    for each in dependant.dependencies if dependant else ():
        yield from [each.call.__name__] if inspect.isfunction(each.call) else []
        yield from dependencies_of(each)


def application_facts(target: str) -> Iterator[Fact]:
    module, _, name = target.partition(":")
    app = getattr(importlib.import_module(module), name)
    app = app() if inspect.isfunction(app) else app
    if hasattr(app, "url_map"):
        for rule in app.url_map.iter_rules():
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield "routes", name_of(app.view_functions[rule.endpoint]), f"{method} {rule.rule}"
        return
    from fastapi import routing

    flattened = getattr(routing, "iter_route_contexts", iter)  # Newer releases keep routers nested.
    for route in flattened(app.routes):
        for method in getattr(route, "methods", None) or ():
            place = name_of(route.endpoint), f"{method} {route.path}"
            yield "routes", *place
            yield from (
                ("guards", *place, e) for e in dependencies_of(getattr(route, "dependant", None))
            )


def mapper_facts() -> Iterator[Fact]:
    from sqlalchemy.orm import mapperlib

    for mapper in (each for registry in mapperlib._all_registries() for each in registry.mappers):
        owner = name_of(mapper.class_)
        yield "tables", owner, mapper.local_table.name
        yield from (
            ("columns", owner, c.name, c.primary_key, c.nullable)
            for c in mapper.local_table.columns
        )
        for relation in mapper.relationships:
            # One that `backref` adds is the `reverse` of another.
            is_added = any(other.backref for other in relation._reverse_property)
            if relation.parent is mapper and not is_added:
                kind = _DIRECTIONS[relation.direction.name]
                is_unique = kind == "many-to-one" and all(c.unique for c in relation.local_columns)
                if is_unique or (kind == "one-to-many" and not relation.uselist):
                    kind = "one-to-one"
                yield "relations", owner, relation.key, kind, name_of(relation.mapper.class_)


def probe(options: argparse.Namespace) -> None:
    """Runs in the application's interpreter."""
    sys.path[0] = os.getcwd()
    facts = [*django_facts(options.django)] if options.django else [*application_facts(options.app)]
    facts += mapper_facts() if "sqlalchemy.orm" in sys.modules else ()
    print("\n" + json.dumps([facts, sorted(sys.modules)]))


def our_facts(model: Any, with_methods: bool) -> Iterator[tuple[str, Fact]]:
    """Each with the path that declares it."""
    for card in model.cards:
        if table := card.table:
            yield card.path, ("tables", card.name, table.name)
            yield from (
                (card.path, ("columns", card.name, c.name, c.primary_key, c.nullable))
                for c in table.columns
            )
            for each in table.relations:
                if "${" not in each.target:
                    yield card.path, ("relations", card.name, each.name, each.kind, each.target)
    classes = {card.name for card in model.cards}
    for each in model.handlers:
        if each.kind == "route" and "${" not in each.key:
            owner = each.target.rpartition(".")[0]
            target = owner if owner in classes and not with_methods else each.target
            is_class = target.rpartition(".")[2][:1].isupper()
            is_open = "${" in "".join(each.unknown_guards)
            for method in (each.methods or _METHODS) if with_methods or is_class else [""]:
                route = target, f"{method} {each.key}".lstrip()
                yield each.path, ("routes", *route)
                yield from (
                    (each.path, ("guards", *route, g.rpartition(".")[2])) for g in each.guards
                )
                yield from [(each.path, ("unknown", *route))] * is_open
                yield from [(each.path, ("unrefused", *route))] * bool(method and not each.methods)


def score(options: argparse.Namespace) -> None:
    import extractor

    source = Path(options.source).resolve()
    judge = ["--django", options.django] if options.django else ["--app", options.app]
    command = [options.python, os.path.abspath(__file__), str(source), "--probe", *judge]
    folder = source.parent if options.django == "contrib" else source
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, text=True)
    listed, loaded = json.loads(printed.stdout.splitlines()[-1])
    model = extractor.extract(source)
    # What the judge never imported, it cannot speak of.
    judged = {module.path for module in model.modules if module.name in set(loaded)}
    ours = {fact for path, fact in our_facts(model, not options.django) if path in judged}
    tops = {module.name.partition(".")[0] for module in model.modules}
    theirs = {tuple(fact) for fact in listed}
    own = {fact for fact in theirs if fact[1].partition(".")[0] in tops or fact in ours}
    # The judge does not see each decorator, so only guards of the sorts that it names count.
    named = {fact[3] for fact in theirs if fact[0] == "guards"}
    unsure = {
        fact for fact in own - ours if fact[0] == "guards" and ("unknown", *fact[1:3]) in ours
    }
    unrefused = {f[1:] for f in ours if f[0] == "unrefused" and ("routes", *f[1:]) not in theirs}
    ours = {f for f in ours if f[1:3] not in unrefused and f[0] != "unrefused"}
    ours = {f for f in ours if f[0] != "unknown" and (f[0] != "guards" or f[3] in named)}
    print("| | True | Found | Invented |\n| --- | --: | --: | --: |")
    for kind in ("tables", "columns", "relations", "routes", "guards"):
        true, found = ({fact for fact in facts if fact[0] == kind} for facts in (own, ours))
        is_ours = {fact for fact in found - true if fact[1].partition(".")[0] in tops}
        print(f"| {kind} | {len(true)} | {len(true & found)} | {len(is_ours)} |")
    print(f"\nGuards of routes that are said to have unknown ones: {len(unsure)}")
    print(f"Refused methods of routes that are not known to refuse any: {len(unrefused)}")
    print(f"Of libraries, and not counted: {len(theirs - own)}")
    for label, facts in ("missed", own - ours - unsure), ("invented", ours - theirs):
        for fact in sorted(facts, key=str)[:40]:
            print(label, *fact)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--probe", action="store_true", help=argparse.SUPPRESS)
    judges = parser.add_mutually_exclusive_group(required=True)
    judges.add_argument("--django", metavar="SETTINGS")
    judges.add_argument("--app", metavar="MODULE:NAME")
    arguments = parser.parse_args()
    (probe if arguments.probe else score)(arguments)
