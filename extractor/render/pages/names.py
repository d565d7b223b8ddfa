"""File names and anchors that hold on every disk, on GitHub and in MkDocs."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from extractor.graph.public import is_private

_SEPARATORS = ".:/"
_LONGEST = 100
_UNSAFE = re.compile(r"[^a-z0-9_.]+")
# What MkDocs takes for a folder's own page, and what Windows takes for a device.
_RESERVED = re.compile(r"(index|readme)$|(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def within(name: str, scope: str) -> str:
    """A name without the scope that encloses it; the whole name if that does not."""
    rest = name.removeprefix(scope)
    return rest.lstrip(_SEPARATORS) if rest and rest[0] in _SEPARATORS else name


def enclosing(name: str) -> list[str]:
    """The scopes around a package, outermost first."""
    return [name[: found.start()] for found in re.finditer(r"\.|::|/", name)]


def public_package(package: str) -> str:
    """The package on whose page this one is: `shop` for `shop._internal.db`."""
    scopes = [*enclosing(package), package]
    return next((scope for scope in reversed(scopes) if not is_private(scope)), scopes[0])


def slugs(names: Iterable[str]) -> dict[str, str]:
    """A distinct lower-case ASCII word for each name. A name that is one already keeps it."""
    plain = {name: _UNSAFE.sub("-", name.replace("::", ".").lower()) for name in names}
    uses = Counter(plain.values())

    def slug(name: str, word: str) -> str:
        distinct = uses[word] == 1 or word == name
        if distinct and len(word) <= _LONGEST and "-" not in word:
            return word
        return f"{word[:_LONGEST]}-{sha256(ascii(name).encode()).hexdigest()[:8]}"

    return {name: slug(name, word) for name, word in plain.items()}


def page_stems(packages: Iterable[str]) -> dict[str, str]:
    """The file name of each package's page, without `.md`."""

    def stem(slug: str) -> str:
        if not slug:
            return "top-level"
        return f"package-{slug}" if _RESERVED.match(slug) or slug[0] in ".-" else slug

    return {package: stem(slug) for package, slug in slugs(packages).items()}
