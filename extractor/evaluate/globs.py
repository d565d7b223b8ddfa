"""Globs over names. Languages differ in their separator, so any of them ends a part."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate

from extractor.model.cards import Card, OutsideClass
from extractor.model.tree import Module

Matcher = Callable[[str], object]
_SEPARATOR = re.compile(r"[./:]+")


def matcher(globs: Iterable[str]) -> Matcher:
    return re.compile("|".join(map(translate, globs)) or "(?!)").match


def prefix_matcher(globs: Iterable[str]) -> Matcher:
    """`shop.web` matches itself and `shop.web.views`, but not `shop.website`."""
    return matcher(glob + below for glob in globs for below in ("", "[./:]*"))


def path_matcher(globs: Iterable[str]) -> Matcher:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(globs).match_file


def name_matcher(globs: Iterable[str]) -> Callable[[Card | Module | OutsideClass], bool]:
    """A glob with a separator is for a qualified or public name; any other is for the last part."""
    globs = list(globs)
    short = matcher(glob for glob in globs if not _SEPARATOR.search(glob))
    qualified = matcher(glob for glob in globs if _SEPARATOR.search(glob))

    def matches(named: Card | Module | OutsideClass) -> bool:
        if isinstance(named, Card):
            return bool(
                short(named.short_name) or qualified(named.name) or qualified(named.public_name)
            )
        last = named.short_name if isinstance(named, OutsideClass) else last_part(named.name)
        return bool(short(last) or qualified(named.name))

    return matches


def prefixes(name: str) -> Iterator[str]:
    """The name, then each name that encloses it, longest first."""
    yield name
    for separator in reversed(list(_SEPARATOR.finditer(name))):
        yield name[: separator.start()]


def last_part(name: str) -> str:
    return _SEPARATOR.split(name)[-1]
