"""What the text of users tells of the bodies of a host that matter to them.

Those call a constructor, a method that a user replaces, or a function that emits an event. With
them go the functions whose results a user unpacks, indexes or awaits. Overrides are found later.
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
_INDEXED = re.compile(rb"\)\[-?\d")
_CALLED = re.compile(rb"(\w+)\([^()]*\Z")
_AWAITED = re.compile(rb"await (?:super\([\w, ]*\))?[\w.]*?(\w+)\(")
_DEFINED = re.compile(rb"def (\w+)")
_KEY = re.compile(rb"""\((?<=\w\()\s*+(?:["']([\w.:-]++)["']|(?>(?:\w*+\.)*)([A-Z_]{3,}+)\b)""")
_ANY_SUBCLASS = re.compile(rb"ype(?:\[|\(self\))"), re.compile(rb"__class__(?!\.)")
_CONNECTS = re.compile(rb"\.connect(?:_via)?\b")
_RECEIVES = re.compile(rb"receiver\(([^)=]*)")
_SENDS = re.compile(rb"\.send(?:_robust)?\(")
_WORD = re.compile(rb"\w+")
_DECLARED = re.compile(rb"\b(\w+)(?::| =) \S*\Z")
_LONGEST_WORD = 100


def skimming(units: Iterable[str], hosts: Sequence[bytes], users: Iterable[bytes]) -> Skimming:
    """`hosts` are the texts of the files of those units."""
    methods, replaced, results, awaited, keys = (set[bytes]() for _ in range(5))
    for text in users:
        methods.update(_METHOD.findall(text))
        replaced.update(_REPLACED.findall(text))
        results.update(_UNPACKED.findall(text))
        results.update(w for at in _INDEXED.finditer(text) for w in _CALLED.findall(_before(at)))
        awaited.update(_AWAITED.findall(text))
        keys.update(key or constant for key, constant in _KEY.findall(text))
    # `fire("start")` may call `on_start`.
    keys.update(part for name in methods | replaced for part in (name, name.partition(b"_")[2]))
    defined, events = set[bytes](), set[tuple[bytes, bytes]]()
    for text in hosts:
        defined.update(_DEFINED.findall(text))
        events.update(_calls_with(keys, text))
    pairs = {(word.decode(), key.decode()) for word, key in events if word in defined}
    constructors = LANGUAGES[LANGUAGE].conventions.constructors
    words = _decoded(replaced & defined).keys() - constructors
    if not constructors.isdisjoint(_decoded(methods | replaced)):
        words |= _words_for_any_subclass(hosts)
    return Skimming(
        tuple(units),
        dict.fromkeys(sorted(words)),
        grouped(sorted(pairs)),
        _decoded(results),
        _decoded(awaited),
    )


def signals_heard(users: bytes) -> set[bytes]:
    """The last words of what they connect to, or are receivers of."""
    words = {word for found in _RECEIVES.findall(users) for word in _WORD.findall(found)}
    return (words | _words_before(_CONNECTS, users)) - {b"self", b"sender"}


def signals_sent(host: bytes) -> set[bytes]:
    return _words_before(_SENDS, host) if b".send" in host else set()


def _words_before(pattern: re.Pattern[bytes], text: bytes) -> set[bytes]:
    return {word for at in pattern.finditer(text) for word in _WORD.findall(_before(at))[-1:]}


def _decoded(words: Iterable[bytes]) -> dict[str, None]:
    return dict.fromkeys(sorted(each.decode() for each in words))


def _calls_with(keys: set[bytes], text: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The last word of each call whose first argument is one of the keys, and that key."""
    for found in _KEY.finditer(text):
        if (key := found[1] or found[2]) in keys:
            yield _WORD.findall(_before(found))[-1], key


def _words_for_any_subclass(hosts: Iterable[bytes]) -> set[str]:
    """A call by one of these may run a user's constructor. "" is for `type(self)(...)`."""
    places = (found for text in hosts for each in _ANY_SUBCLASS for found in each.finditer(text))
    names = (name.decode() for found in places for name in _DECLARED.findall(_before(found)))
    return {"cls", "__class__", "", *names}


def _before(found: re.Match[bytes]) -> bytes:
    return found.string[max(found.start() - _LONGEST_WORD, 0) : found.start()]
