"""Uses of a changed name on objects of unknown type. They may break, but are never sure to."""

import re
from collections.abc import Iterator

from extractor.checks.diff.drafts import Site
from extractor.checks.diff.precautions import is_provided_for
from extractor.checks.diff.sides import Sides
from extractor.checks.wiring.problems import Doubt
from extractor.checks.wording import Message
from extractor.model.cards import Card
from extractor.model.sites import UnresolvedCall

_PLAIN_STRING = re.compile(rb"([\"'])[^\"'{]*\1")


def calls(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """Calls of that name on objects of unknown type, in the units that can know the class."""
    earlier = {call.caller for call in sides.before.unresolved_calls.get(name, ())}
    suggested = {call.caller for call in sides.before.graph.calls_of(f"{card.id}.{name}")}
    judged = sides.now.graph.calls_of(f"{sides.id_today(card.id)}.{name}")
    if _is_common(card, name, sides):  # Then the use of the object must suggest the class.
        earlier &= suggested
    for call in sides.now.unresolved_calls.get(name, ()):
        if (
            call.caller in earlier
            and _is_near(call.path, card, sides)
            and not _is_bare(call, sides)
        ):
            message = Message("{} calls {} on an object of unknown type", (call.caller, name))
            doubt = (
                "" if call.caller in suggested else _doubt(card, name, call.path, call.line, sides)
            )
            if any(each.caller == call.caller for each in judged):
                doubt = "guess"  # As a call of the class that it suggests, it is judged by itself.
            yield Site("may break", message, call.path, call.line, doubt)


def _is_bare(call: UnresolvedCall, sides: Sides) -> bool:
    """Whether it calls a variable, such as a callback, and so no member of that name."""
    graph = sides.now.graph
    if not graph.conventions(graph.modules[call.path].language).receiver_is_parameter:
        return False  # There, it may be a call on the caller's own object.
    text = sides.now.text_at(call.path, call.line)
    before = re.findall(rb"(\.?)\b%b\(" % re.escape(call.name.encode()), text)
    return bool(before) and not any(before)


def reads(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """Likewise for reads. The model knows only their files, so the text gives the lines."""
    if _is_common(card, name, sides):
        return
    graph = sides.now.graph
    earlier = {sides.path_today(module.path) for module in sides.before.mentions.get(name, ())}
    paths = earlier.intersection(module.path for module in sides.now.mentions.get(name, ()))
    read = re.compile(rb"[^#]*[\w)\]]\.%b\b(?!\s*\()" % re.escape(word := name.encode()))
    # A class's reads of its own attributes are not recorded, but are never of an unknown object.
    own = re.compile(rb"\b(self|cls)\.%b\b" % re.escape(word))
    for path in sorted(path for path in paths if _is_near(path, card, sides)):
        module = graph.modules[path]
        known = sides.now.lines_with_known_member.get((path, name), ())
        for line, text in enumerate(sides.now.lines(path), 1):
            if line in known or word not in text:
                continue
            if read.match(own.sub(b"", _PLAIN_STRING.sub(b"", text))):
                message = Message("{} reads {} on an object of unknown type", (module.name, name))
                yield Site("may break", message, path, line, _doubt(card, name, path, line, sides))


def reads_on_named_parameters(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """Reads of a lost member on a parameter such as `call_spec`, where the class is `CallSpec`."""
    had = sides.before.graph.member_names(card).known
    for each in sides.now.parameters_reading.get(name, ()):
        written = each.name.rpartition("(")[2].removesuffix(")")
        is_named = _bare(written) == _bare(card.short_name) and _is_near(each.path, card, sides)
        if is_named and all(read.name in had for read in each.reads):
            namesakes = (c for c in sides.now.model.cards if _bare(c.short_name) == _bare(written))
            if not any(sides.now.linker.has(other, name) for other in namesakes):
                message = Message(
                    "{} (by its name, of class {}) has no {}", (written, card.short_name, name)
                )
                reads = (read for read in each.reads if read.name == name)
                yield from (Site("may break", message, each.path, r.line, "named") for r in reads)


def _bare(name: str) -> str:
    return name.replace("_", "").rstrip("0123456789").lower()


def _doubt(card: Card, name: str, path: str, line: int, sides: Sides) -> Doubt:
    if line <= len(lines := sides.now.lines(path)) and is_provided_for(name, lines, line):
        return "ready"
    owners = sides.now.declarers_of.get(name, ())
    kin = {sides.id_today(card.id), *card.mro_ids}
    is_shared = any(each.id not in kin and card.id not in each.mro_ids for each in owners)
    is_standard = sides.now.graph.conventions(card.language).is_standard_member
    is_plain = is_shared or "_" not in name.strip("_") or (is_standard and is_standard(name))
    return "guess" if is_plain else ""


def _is_common(card: Card, name: str, sides: Sides) -> bool:
    """Then an unknown object more likely is something else, as one with `get` is a dictionary."""
    return name in sides.now.graph.conventions(card.language).common_members


def _is_near(path: str, card: Card, sides: Sides) -> bool:
    """A unit gets objects from those that it uses, and a host gets them from its plugins."""
    unit, home = sides.now.graph.unit_of[path], sides.unit_today(card.unit)
    if sides.audience and unit not in sides.audience.units:
        return False
    uses = sides.now.graph.unit_dependencies
    return unit == home or (unit, home) in uses or (home, unit) in uses
