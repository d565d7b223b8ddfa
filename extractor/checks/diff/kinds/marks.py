"""A mark that a unit no longer leaves on other people's objects, and that another unit reads.

    function.__shop_price__ = price      in `shop`, before
    handler.__shop_price__               in a plugin

No class declares it, so only the text tells. A mark is private, and has its owner's name in it.
"""

import re
from collections.abc import Iterator

from extractor.checks.diff.drafts import Draft, Site, Subject
from extractor.checks.diff.precautions import is_provided_for
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped

_ASSIGNED = re.compile(rb"[^#]*?(?<!\bself)\.(_\w+) *(?::[^=]*)?=[^=]")
_PRIVATE = re.compile(rb"\._\w+")


def lost_marks(sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    users = grouped((used, user) for user, used in now.graph.unit_dependencies)
    for module in before.model.modules:
        unit, path = sides.unit_today(module.unit), sides.path_today(module.path)
        word = module.name.partition(".")[0].strip("_").lower().encode()
        if unit not in users or not _may_leave_one(word, before.text(module.path)):
            continue
        if path in now.paths and not sides.is_edited(path):
            continue
        for line, text in enumerate(before.lines(module.path), 1):
            if word in text and (found := _ASSIGNED.match(text)) and word in found[1].lower():
                name = found[1].decode()
                is_kept = any(
                    _lines_with(name, each.path, now) for each in now.graph.modules_of(unit)
                )
                paths = [each.path for user in users[unit] for each in now.graph.modules_of(user)]
                if not is_kept and (sites := [s for p in paths for s in _reads(name, p, now)]):
                    yield Draft(
                        "attribute",
                        Subject(module.name, unit, module.path, line),
                        Message("no longer sets {} on objects", (name,)),
                        old=name,
                        new="",
                        is_api=False,
                        members=(name,),
                        sites=sites,
                    )


def _may_leave_one(word: bytes, text: bytes) -> bool:
    return word in b" ".join(_PRIVATE.findall(text)).lower()


def _lines_with(name: str, path: str, side: Side) -> list[int]:
    word = name.encode()
    return [at for at, text in enumerate(side.lines(path)) if word in text.partition(b"#")[0]]


def _reads(name: str, path: str, side: Side) -> Iterator[Site]:
    lines, found = side.lines(path), _lines_with(name, path, side)
    if any((own := _ASSIGNED.match(lines[at])) and own[1] == name.encode() for at in found):
        return
    for at in (at for at in found if re.search(rb"\.%b\b" % name.encode(), lines[at])):
        is_careful = is_provided_for(name, lines, at + 1)
        message = Message("{} reads {}", (side.graph.modules[path].name, name))
        yield Site("may break", message, path, at + 1, "ready" if is_careful else "named")
