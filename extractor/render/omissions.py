"""What a list may lack, and the next step, in words. For `show`, pages and the explorer."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractor.graph.doubts import Completeness
from extractor.graph.listing import Cause, Omission
from extractor.graph.trails import How
from extractor.render.gap_advice import ADVICE
from extractor.render.terminal import plural

MAX_PLACES = 10
NEVER_SEEN = "Not seen: tests, templates, computed names and other repositories."
PIN = "Install the project's requirements and run `system-model pin`."
_OF_A_HOST = "Attributes that are only read, and calls on objects of unknown type, are not listed."
HOST_MARKS = {
    "pinned": (_OF_A_HOST, "Run `system-model upgrade` to judge another release."),
    "unpinned": (f"{_OF_A_HOST} Nor are overrides, since the host is not pinned.", PIN),
}
STEPS: dict[How, str] = {
    "call": "",
    "override": "override",
    "property": "property",
    "reference": "passed on",
    "string": "named in a string",
    "task": "task",
    "constructor": "constructor",
    "send": "send",
    "specification": "specification",
    "listener": "listener",
    "fixture": "fixture",
    "handler": "handler",
    "lookup": "lookup",
    "entry-point": "entry point",
    "registration": "registered",
}
_ANNOTATE = "Annotate the object that is called, or `pin` its library."
_READ_IT = "Read its source or its manual."
_WORDS: dict[Cause, tuple[str, str]] = {
    "ancestor": ("Not all ancestors and members of `{name}` are known.", PIN),
    "unpinned": ("The ancestry of {classes} ends at a library's class that is not known.", PIN),
    "metaclass": ("The metaclass `{name}` may add members.", _READ_IT),
    "decorator": ("The decorator `{name}` may add members.", _READ_IT),
    "mixin": ("The mixin `{name}` may add members.", _READ_IT),
    "catch-all": ("`{name}` may supply any other name.", "Read that method."),
    "star-import": ("`{name}` may bring any name.", "Import by name."),
    "computed-names": ("`{name}` computes some of its names.", _READ_IT),
    "gap": ("Not known in a file that declares it: {name}.", ADVICE["members"].next_step),
    "unknown-call": ("Some calls could not be followed.", _ANNOTATE),
    "namesake": ("There may be more: {calls} of `{name}` on unknown receivers.", _ANNOTATE),
    "mention": (
        "`{name}` stands in a string, or on an unknown object, in {files}.",
        "Search there.",
    ),
    "handed-on": ("The class is named without a call in {places}.", "See who gets it there."),
    "wrapper": ("A decorator may hand it to other callers: `{name}`.", _READ_IT),
    "special": ("The language calls `{name}` by itself.", "See the users of its class."),
    "outside-hook": ("It overrides a member of `{name}`, whose library may use it.", _READ_IT),
    "outside-base": ("It may override a member of `{name}`, which is not known.", PIN),
    "outside-sender": ("A library or a host may use it too.", "Search those for its name."),
    "outside-listener": ("Other distributions may add to it.", "Search those for its name."),
    "language": ("Not all calls are recorded in {name}.", "Search the source for the name."),
}


class Mark(NamedTuple):
    text: str
    next_step: str


ONLY_REACHED = Mark(
    "An upgrade reads only the files that its users reach, and not every body of a host.",
    "Run `system-model html` on a checkout.",
)


def mark_of(omission: Omission, completeness: Completeness) -> Mark:
    cause, name, count = omission.cause, omission.name, len(completeness.places(omission))
    for advice in (advice for kind, advice in ADVICE.items() if kind == cause):
        text = f"There may be more. {advice.unknown}: {plural(count, 'place')}"
        return Mark(f"{text} in `{name}`." if name else f"{text}.", advice.next_step)
    if cause == "ancestor" and not name:
        return Mark("Not all of its ancestors are known.", ADVICE["ancestry"].next_step)
    text, next_step = _WORDS[cause]
    if next_step == PIN and not _can_pin(name, completeness):
        next_step = _READ_IT
    nouns = {"calls": "call", "files": "file", "places": "place", "classes": "class"}
    counts = {key: plural(count, noun) for key, noun in nouns.items()}
    return Mark(text.format(name=name, **counts), next_step)


def _can_pin(name: str, completeness: Completeness) -> bool:
    graph, unpinned = completeness.graph, completeness.unpinned
    names = (each for each in ([name] if name else unpinned) if each in unpinned)
    return any(graph.conventions(graph.outside[each].language).can_pin for each in names)


def omission_lines(omissions: Iterable[Omission], completeness: Completeness) -> Iterator[str]:
    for omission in dict.fromkeys(omissions):
        mark, places = mark_of(omission, completeness), completeness.places(omission)
        yield mark.text
        for path, line, stop, _ in places[:MAX_PLACES]:
            yield f"  {f'{stop.name}  ' if stop else ''}{path}{f':{line}' * bool(line)}"
        yield from [f"  and {len(places) - MAX_PLACES} more"] * (len(places) > MAX_PLACES)
        yield f"  Next: {mark.next_step}"
