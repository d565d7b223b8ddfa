"""Score system-model, griffe and astroid against CPython, and print the table of docs/python.md.

    pip install griffe astroid
    pip install --target corpus -r benchmarks/corpus.txt
    python benchmarks/accuracy.py corpus django sqlalchemy rich _pytest sphinx werkzeug pygments

This imports the packages, and so runs their code.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import logging
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

NOT_LIBRARY = {
    "__main__",
    "benchmarks",
    "conftest",
    "examples",
    "setup",
    "test",
    "testing",
    "tests",
}


class Claim(NamedTuple):
    """What a tool says of one class. Only system-model is asked for fields."""

    name: str
    mro: list[str]
    methods: set[str]
    fields: list[str] | None = None


def module_files(root: Path, package: str) -> Iterator[tuple[str, Path]]:
    for file in sorted((root / package).rglob("*.py")):
        steps = file.relative_to(root).with_suffix("").parts
        if NOT_LIBRARY.isdisjoint(steps):
            yield ".".join(step for step in steps if step != "__init__"), file


def by_system_model(root: Path, package: str) -> Iterator[Claim]:
    import extractor

    for card in extractor.extract(root / package).cards:
        methods, fields = {m.name for m in card.methods}, [f.name for f in card.fields]
        yield Claim(card.name, list(card.mro), methods, fields)


def by_griffe(root: Path, package: str) -> Iterator[Claim]:
    import griffe

    pending = [griffe.load(package, search_paths=[root], allow_inspection=False)]
    while pending:
        owner = pending.pop()
        pending += [m for m in owner.members.values() if not m.is_alias and m.members is not None]
        if owner.is_class:
            with contextlib.suppress(Exception):
                mro = [owner.path, *(ancestor.path for ancestor in owner.mro())]
                yield Claim(owner.path, mro, set(owner.members))


def by_astroid(root: Path, package: str) -> Iterator[Claim]:
    import astroid

    for name, file in module_files(root, package):
        module = astroid.MANAGER.ast_from_file(str(file), name, source=True)
        for node in module.nodes_of_class(astroid.nodes.ClassDef):
            with contextlib.suppress(Exception):
                mro = [ancestor.qname() for ancestor in node.mro()]
                yield Claim(node.qname(), mro, set(node.locals))


TOOLS = {"system-model": by_system_model, "griffe": by_griffe, "astroid": by_astroid}


def real_classes(root: Path, package: str) -> dict[int, type]:
    """The package's classes that its modules hold, and those nested in them."""
    if package == "django":
        from django import conf, setup

        apps = ("admin", "auth", "contenttypes", "flatpages", "messages", "redirects", "sessions")
        conf.settings.configure(INSTALLED_APPS=[f"django.contrib.{a}" for a in (*apps, "sites")])
        setup()
    loaded = {}
    for name, _ in module_files(root, package):
        with contextlib.suppress(BaseException):
            loaded[name] = importlib.import_module(name)
    found: dict[int, type] = {}
    pending = [(module, "") for module in loaded.values()]
    while pending:
        holder, prefix = pending.pop()
        for value in list(vars(holder).values()):
            is_new = issubclass(type(value), type) and id(value) not in found
            if is_new and str(value.__module__) in loaded and value.__qualname__.startswith(prefix):
                found[id(value)] = value
                pending.append((value, f"{value.__qualname__}."))
    return found


def meaning(name: str) -> Any:
    """What a dotted name evaluates to: tools may know a class by different names."""
    module, dot, last = name.rpartition(".")
    owner = sys.modules.get(module) or (meaning(module) if dot else None)
    names = getattr(owner, "__dict__", {})
    return names.get(last, names.get(f"_{str(getattr(owner, '__name__', '')).lstrip('_')}{last}"))


def is_exact(claim: Claim, cls: type, real: dict[int, type]) -> bool:
    own_ancestors = [id(each) for each in cls.__mro__ if id(each) in real]
    claimed = [id(each) for each in map(meaning, claim.mro) if id(each) in real]
    if claimed != own_ancestors and not hasattr(cls, "__required_keys__"):
        return False  # At run time a TypedDict has lost its parents.
    for name, member in vars(cls).items():
        wrapped = isinstance(member, (classmethod, staticmethod))
        function = (
            member.__func__ if wrapped else member.fget if type(member) is property else member
        )
        code = function.__code__ if inspect.isfunction(function) else None
        is_written = code and code.co_qualname == f"{cls.__qualname__}.{name}"
        if is_written and name not in claim.methods and not code.co_filename.startswith("<"):
            return False
    if claim.fields is not None and "__dataclass_fields__" in vars(cls):
        return claim.fields == [field.name for field in dataclasses.fields(cls)]
    return True


def score(root: Path, package: str) -> list[int]:
    """The number of classes, then how many each tool has exactly."""
    sys.path.insert(0, str(root))
    logging.disable()
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        claims = [list(tool(root, package)) for tool in TOOLS.values()]
        real = real_classes(root, package)
    counts = [len(real)]
    for of_one_tool in claims:
        meant = [(claim, meaning(claim.name)) for claim in of_one_tool]
        counts.append(
            len({id(c) for claim, c in meant if id(c) in real and is_exact(claim, c, real)})
        )
    return counts


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    root, packages = Path(sys.argv[1]).resolve(), sys.argv[2:]
    print(f"| Package | Classes | {' | '.join(TOOLS)} |\n| --- |{' ---: |' * (len(TOOLS) + 1)}")
    rows = []
    for package in packages:
        with ProcessPoolExecutor(1) as fresh:
            rows.append(fresh.submit(score, root, package).result())
        print(f"| {package} | {' | '.join(f'{count:,}' for count in rows[-1])} |", flush=True)
    classes, *exact = map(sum, zip(*rows, strict=True))
    print(f"| All | {classes:,} | {' | '.join(f'{n:,} ({n / classes:.1%})' for n in exact)} |")


if __name__ == "__main__":
    main()
