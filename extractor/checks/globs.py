"""Globs over names. Languages differ in their separator, so any of them ends a part."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import lru_cache

from extractor.model.cards import Card, OutsideClass
from extractor.model.definitions import Function
from extractor.model.tree import Module

Matcher = Callable[[str], object]
Named = Card | Function | Module | OutsideClass
_SEPARATOR = re.compile(r"[./:]+")


def matcher(globs: Iterable[str]) -> Matcher:
    globs = list(globs)
    if all(map(is_literal, globs)):
        return frozenset(globs).__contains__
    return re.compile("|".join(map(translate, globs))).match


def is_literal(glob: str) -> bool:
    return not any(wildcard in glob for wildcard in "*?[")


def prefix_matcher(globs: Iterable[str]) -> Matcher:
    """`shop.web` matches itself and `shop.web.views`, but not `shop.website`."""
    return matcher(glob + below for glob in globs for below in ("", "[./:]*"))


def path_matcher(globs: Iterable[str]) -> Matcher:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(globs).match_file


def name_matcher(globs: Iterable[str]) -> Callable[[Named], bool]:
    """A glob with a separator is for a qualified or public name; any other is for the last part.

    The model lacks the re-exports of outside libraries, so there `unittest.TestCase` and
    `unittest.case.TestCase` are one class, whichever of the two the glob has.
    """
    globs = list(globs)
    long = [glob for glob in globs if _SEPARATOR.search(glob)]
    short = matcher(glob for glob in globs if glob not in long)
    if not long:
        return lambda named: bool(
            short(last_part(named.name) if isinstance(named, Module) else named.short_name)
        )
    qualified, in_full = matcher(long), set(long)
    reexported = {name for glob in long for name in _reexports(glob)}

    def matches(named: Named) -> bool:
        if isinstance(named, (Card, Function)):
            if short(named.short_name) or not in_full.isdisjoint(named.public_names):
                return True
            return bool(qualified(named.name) or qualified(named.public_name))
        if isinstance(named, Module):
            return bool(short(last_part(named.name)) or qualified(named.name))
        if short(named.short_name) or named.name in reexported:
            return True
        return any(map(qualified, (named.name, *_reexports(named.name))))

    return matches


@lru_cache(maxsize=4000)
def _reexports(name: str) -> list[str]:
    """`a.b.c.D` gives `a.D` and `a.b.D`."""
    *modules, last = name.split(".")
    return [".".join([*modules[:count], last]) for count in range(1, len(modules))]


def prefixes(name: str) -> Iterator[str]:
    """The name, then each name that encloses it, longest first."""
    yield name
    for separator in reversed(list(_SEPARATOR.finditer(name))):
        yield name[: separator.start()]


def last_part(name: str) -> str:
    return name[max(map(name.rfind, "./:")) + 1 :]
