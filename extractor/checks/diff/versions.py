"""The versions that a requirement stops admitting, and the step that a release has to take."""

import re
from collections.abc import Iterable, Sequence

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from extractor.checks.diff.report import Bump

_PLACES: dict[Bump, int] = {"major": 0, "minor": 1, "patch": 2}


def lost_series(old: Sequence[str], new: Sequence[str], depth: int) -> str | None:
    """A series that is no longer admitted at all: `2` at depth 1, `3.9` at 2, `3.9.1` at 3.

    Versions beside each bound are tried. A side has several ranges if they depend on the machine.
    """
    bounds = re.findall(r"\d+(?:\.\d+)*", " ".join((*old, *new)))
    probes = [probe for bound in bounds for probe in _around(Version(bound))]
    try:
        before, now = (
            {_series(p, depth) for each in side for p in SpecifierSet(each).filter(probes)}
            for side in (old, new)
        )
    except InvalidSpecifier:
        return None
    return ".".join(map(str, max(before - now))) if before - now else None


def _series(version: Version, depth: int) -> tuple[int, ...]:
    return _numbers(version)[:depth]


def _numbers(version: Version) -> tuple[int, ...]:
    return version.major, version.minor, version.micro


def _around(bound: Version) -> Iterable[Version]:
    major, minor, micro = _numbers(bound)
    nearby = [(major + step, 0, 0) for step in (-1, 0, 1)]
    nearby += [(major, minor + step, 0) for step in (-1, 0, 1)]
    nearby += [(major, minor, micro + step) for step in (-1, 0, 1)]
    return [bound, *(Version(".".join(map(str, each))) for each in nearby if min(each) >= 0)]


def is_far_enough(old: str | None, new: str | None, needed: Bump) -> bool | None:
    """None if a version is not known. Below 1.0, a minor step may break.

    A pre-release has taken the step of the release that it leads to: `2.0.0rc1` a major one.
    """
    if needed == "none":
        return True
    try:
        before, now = Version(old or ""), Version(new or "")
    except InvalidVersion:
        return None
    place = max(_PLACES[needed], before.major == 0)
    if before.is_prerelease and not any(_numbers(before)[place + 1 :]):
        return now >= before
    if needed == "patch":
        return now > before
    return (now.epoch, _series(now, place + 1)) > (before.epoch, _series(before, place + 1))
