"""A method that other units override is still there, but nothing calls it any more."""

from collections.abc import Iterator

from extractor.checks.diff.drafts import Draft, Site, subject_of
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message


def dropped_hooks(sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    for old, new in sides.cards:
        if all(subclass.unit == new.unit for subclass in now.graph.subclasses(new.id)):
            continue
        for name in dict.fromkeys(method.name for method in new.methods):
            was_called = any(call.virtual for call in before.graph.calls_of(f"{old.id}.{name}"))
            if (
                not was_called
                or now.graph.conventions(new.language).is_special(name)  # The language calls it.
                or name in now.unresolved_calls
                or sides.may_depend_on_unread(new.path, name)
            ):
                continue
            if any(call.virtual for call in now.graph.calls_of(f"{new.id}.{name}")):
                continue
            sites = [
                Site("may break", _no_longer_runs(subclass.name, name), subclass.path, method.line)
                for subclass, method in now.linker.overrides(new, name)
                if subclass.unit != new.unit and not now.graph.calls_of(f"{subclass.id}.{name}")
            ]
            if sites:
                message = Message("method no longer called: {}", (name,))
                yield Draft(
                    "method",
                    subject_of(new),
                    message,
                    "called",
                    "not called",
                    members=(name,),
                    sites=sites,
                )


def _no_longer_runs(class_name: str, name: str) -> Message:
    return Message("{} no longer runs, unless code elsewhere calls it", (f"{class_name}.{name}",))
