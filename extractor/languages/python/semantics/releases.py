"""The versions of libraries, as code asks for them to choose its way.

    NEW = parse_version(pytest.__version__) >= parse_version("8")
    if metadata.version("flask").startswith("3") or django.VERSION >= (4, 2): ...

The metadata of a distribution is known where it is pinned, as each side of an upgrade is.
"""

import re

from msgspec import Struct

from extractor.languages.python.semantics.values import UNKNOWN, AbstractValue, Value, tuple_of
from extractor.model.pins import Pins

_PARSERS = re.compile(r"(.*\.)?(version\.(parse|\w*Version)|pkg_resources\.parse_version)")
_LOOK_UPS = re.compile(
    r"importlib[._]metadata\.(version|distribution)|pkg_resources\.get_distribution"
)
_NUMBERS = re.compile(r"v?(\d{1,9}(?:\.\d{1,9})*)(\.?(?:a|b|rc|dev))?")
_PARTS = ("major", "minor", "micro")


class Release(Struct, AbstractValue, frozen=True):
    """A parsed version, or the distribution that has it."""

    text: str
    numbers: tuple[int, ...]
    is_final: bool

    @property
    def order(self) -> tuple[tuple[int, ...], bool]:
        return (*self.numbers, *[0] * (6 - len(self.numbers))), self.is_final

    def attribute(self, name: str) -> Value:
        if name in _PARTS:
            return self.order[0][_PARTS.index(name)]
        if name == "release":
            return tuple_of(self.numbers)
        return self if name == "parsed_version" else self.text if name == "version" else UNKNOWN


def release(text: Value) -> Value:
    if type(text) is str and (found := _NUMBERS.match(text)):
        return Release(text, tuple(map(int, found[1].split("."))), not found[2])
    return text if type(text) is Release else UNKNOWN


def is_about_releases(function: str) -> bool:
    return ("version" in function or "distribution" in function) and bool(
        _PARSERS.fullmatch(function) or _LOOK_UPS.fullmatch(function)
    )


def result_about_releases(function: str, argument: Value, pins: Pins) -> Value:
    if _PARSERS.fullmatch(function):
        return release(argument)
    wanted = re.sub(r"[-_.]+", "-", argument).lower() if type(argument) is str else None
    text = next((each.version for each in pins.distributions if each.name == wanted), "")
    return UNKNOWN if not text else text if function.endswith(".version") else release(text)
