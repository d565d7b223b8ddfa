"""What matters of a host's bodies: the calls of its users' methods, and those that emit events.

With them go the functions whose results a user unpacks, since only their bodies tell the length.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from extractor.graph.grouping import grouped
from extractor.languages import LANGUAGES
from extractor.languages.base import Skimming
from extractor.project.distributions.distribution import LANGUAGE

# Each starts with plain text, which lets the search skip ahead.
_METHOD = re.compile(rb"def (?<=[ \t]def )(\w+)")
_REPLACED = re.compile(rb"\.(?<!\bself\.)(\w+) = ")
_UNPACKED = re.compile(rb", \*?[\w.]+\)? = (?:await )?(?:super\([\w, ]*\))?[\w.]*?(\w+)\(")
_DEFINED = re.compile(rb"def (\w+)")
_KEY = re.compile(rb"""\((?<=\w\()\s*+(?:["']([\w.:-]++)["']|(?:\w*+\.)*+([A-Z_]{3,}+)\b)""")
_ANY_SUBCLASS = re.compile(rb"ype\[|ype\(self\)|__class__(?!\.)")
_WORD = re.compile(rb"\w+")
_DECLARED = re.compile(rb"\b(\w+)(?::| =) \S*\Z")
_LONGEST_WORD = 100


def skimming(units: Iterable[str], hosts: Sequence[bytes], users: Iterable[bytes]) -> Skimming:
    """`hosts` are the texts of the files of those units."""
    callees, results, keys = set[bytes](), set[bytes](), set[bytes]()
    for text in users:
        callees.update(_METHOD.findall(text), _REPLACED.findall(text))
        results.update(_UNPACKED.findall(text))
        keys.update(key or constant for key, constant in _KEY.findall(text))
    # `fire("start")` may call `on_start`.
    keys.update(part for name in callees for part in (name, name.partition(b"_")[2]))
    defined, events = set[bytes](), set[tuple[bytes, bytes]]()
    for text in hosts:
        defined.update(_DEFINED.findall(text))
        events.update(_calls_with(keys, text))
    pairs = {(word.decode(), key.decode()) for word, key in events if word in defined}
    methods = {each.decode() for each in callees}
    if not methods.isdisjoint(constructors := LANGUAGES[LANGUAGE].conventions.constructors):
        methods = methods - constructors | _words_for_any_subclass(hosts)
    return Skimming(
        tuple(units),
        grouped(sorted(pairs | {(method, "") for method in methods})),
        dict.fromkeys(sorted(each.decode() for each in results)),
    )


def _calls_with(keys: set[bytes], text: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The last word of each call whose first argument is one of the keys, and that key."""
    for found in _KEY.finditer(text):
        if (key := found[1] or found[2]) in keys:
            yield _WORD.findall(_before(found))[-1], key


def _words_for_any_subclass(hosts: Iterable[bytes]) -> set[str]:
    """A call by one of these may run a user's constructor. "" is for `type(self)(...)`."""
    places = (found for text in hosts for found in _ANY_SUBCLASS.finditer(text))
    names = (name.decode() for found in places for name in _DECLARED.findall(_before(found)))
    return {"cls", "__class__", "", *names}


def _before(found: re.Match[bytes]) -> bytes:
    return found.string[max(found.start() - _LONGEST_WORD, 0) : found.start()]
