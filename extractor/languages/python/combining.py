"""Join the records of all files, and fill in what only the whole workspace can tell."""

from collections.abc import Sequence
from sys import intern
from typing import Any

from lz4 import block
from msgspec import Struct, msgpack
from msgspec.structs import force_setattr, replace

from extractor.languages.base import Resolution
from extractor.languages.resolver import Part
from extractor.model.sites import Access, UnresolvedCall
from extractor.model.tree import Gap

Site = tuple[str, int]
"""A path and a line."""


class DescribedFile(Struct):
    resolution: Resolution
    assigned: tuple[str, ...]
    """The attributes that it adds to objects and modules of any file."""
    class_making: tuple[Gap, ...]
    """Its sites that make a class. Each is a gap unless all that it makes has a card."""
    carded: tuple[Site, ...]
    """The sites, in any file, through which it made a class with a card."""
    uncarded: tuple[Site, ...]
    """Those through which it made one without, or bound names that cannot be read."""


_DECODER = msgpack.Decoder(DescribedFile)
_ENCODER = msgpack.Encoder()


def any_name_of(owner: str) -> str:
    """Stands among the assigned names for those that are computed, as with `setattr`."""
    return f"{owner}.*"


def packed(records: object) -> bytes:
    """Records repeat their keys and paths. Compressed, they take a fifth of the memory."""
    data: bytes = block.compress(_ENCODER.encode(records))
    return data


def open_part(part: Part) -> DescribedFile:
    """Its sites share their strings, of which decoding makes a copy for each."""
    file = _DECODER.decode(block.decompress(part.records))
    found = file.resolution
    for call in (*found.calls, *found.outside_calls):
        force_setattr(call, "path", intern(call.path))
        force_setattr(call, "caller", intern(call.caller))
        force_setattr(call, "caller_id", call.caller_id and intern(call.caller_id))
        force_setattr(call, "callee", intern(call.callee))
        force_setattr(call, "callee_id", intern(call.callee_id))
    others: list[UnresolvedCall | Access] = [*found.unresolved_calls, *found.accesses]
    for site in others:
        force_setattr(site, "path", intern(site.path))
    return file


def combine(files: Sequence[DescribedFile]) -> Resolution:
    def gathered(key: str) -> list[Any]:
        return [record for file in files for record in getattr(file.resolution, key)]

    assigned = {name for file in files for name in file.assigned}
    explained = {site for file in files for site in file.carded}
    explained -= {site for file in files for site in file.uncarded}
    without_card = [
        gap for file in files for gap in file.class_making if (gap.path, gap.line) not in explained
    ]
    return Resolution(
        gathered("cards"),
        gathered("modules"),
        list({known.name: known for known in gathered("outside")}.values()),
        gathered("gaps") + without_card,
        gathered("functions"),
        gathered("constants"),
        gathered("calls"),
        gathered("unresolved_calls"),
        gathered("outside_calls"),
        gathered("accesses"),
        [
            replace(each, certain=False)
            if {each.name, any_name_of(each.owner)} & assigned
            else each
            for each in gathered("missing_names")
        ],
        gathered("declarations"),
        gathered("untyped_parameters"),
        gathered("sends"),
        gathered("listeners"),
    )
