"""The calls by which a host may reach its users: of their methods, or to emit their events.

With them go the functions whose results a user unpacks, since only their bodies tell the length.
"""

import re
from collections.abc import Iterable

from extractor.languages import LANGUAGES
from extractor.project.distributions.distribution import LANGUAGE

_METHOD = re.compile(rb"[ \t]def (\w+)")
_REPLACED = re.compile(rb"(?<!\bself)\.(\w+) = ")
_UNPACKED = re.compile(rb", \*?[\w.]+\)? = (?:await )?[\w.]*?(\w+)\(")
_DEFINED = re.compile(rb"def (\w+)")
_KEYED_CALL = re.compile(rb"""\b(\w+)\(\s*(?:["']([\w.:-]+)["']|[\w.]*?\b([A-Z_]{3,})\b)""")


def callbacks(users: Iterable[bytes], hosts: Iterable[bytes]) -> tuple[str, ...]:
    """The last words of those calls. Both arguments are the texts of files."""
    callees, keys = set[bytes](), set[bytes]()
    for text in users:
        callees.update(_METHOD.findall(text), _REPLACED.findall(text), _UNPACKED.findall(text))
        keys.update(key or constant for _, key, constant in _KEYED_CALL.findall(text))
    # `fire("start")` may call `on_start`.
    keys.update(part for name in callees for part in (name, name.partition(b"_")[2]))
    defined, emitters = set[bytes](), set[bytes]()
    for text in hosts:
        defined.update(_DEFINED.findall(text))
        emitters.update(f for f, key, const in _KEYED_CALL.findall(text) if (key or const) in keys)
    conventions = LANGUAGES[LANGUAGE].conventions
    found = {each.decode() for each in callees | (emitters & defined)}
    return tuple(sorted(found - conventions.constructors))
