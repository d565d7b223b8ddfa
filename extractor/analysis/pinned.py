"""Give the records of outside classes what the pins know of their members."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from extractor.model.cards import OutsideClass
from extractor.model.pins import Pins


def with_pinned_members(outside: Iterable[OutsideClass], pins: Pins) -> Iterator[OutsideClass]:
    other_names = defaultdict(list)
    for name, defined in sorted(pins.names.items()):
        other_names[defined].append(name)
    for record in outside:
        if pinned := pins.classes.get(record.name):
            names = {*pinned.attributes, *(method.name for method in pinned.methods)}
            members = tuple(sorted(name for name in names if not name.startswith("__")))
            record = replace(
                record,
                members=None if pinned.dynamic else members,
                methods=pinned.methods,
                to_implement=pinned.abstract,
                public_names=tuple(other_names[record.name]),
            )
        yield record
