"""The sites of a difference that lie in users, each with its cause and its place."""

from collections.abc import Callable, Collection, Iterator

from extractor.checks.diff.report import Change, Consequence, Difference
from extractor.checks.diff.sides import Sides
from extractor.checks.upgrade.places import Places, is_made_on_loading
from extractor.checks.upgrade.report import Site, Verdict
from extractor.checks.wording import Message
from extractor.graph.public import is_private

IsPresent = Callable[[str], bool]
"""Whether the world has a top-level module of this name."""


class Sites:
    def __init__(
        self, sides: Sides, places: Places, users: Collection[str], is_present: IsPresent
    ) -> None:
        self._sides, self._graph, self._places = sides, sides.now.graph, places
        self._users, self._is_present = users, is_present

    def of(self, difference: Difference) -> Iterator[Site]:
        for change in difference.changes:
            found: list[tuple[Verdict, Consequence]] = []
            found += (("broken", each) for each in change.broken_sites)
            found += (("may-break", e) for e in change.may_break if not self._is_ready(e))
            if change.kind == "deprecation":
                found += (("deprecated", each) for each in change.consequences)
            for level, each in found:
                if each.unit in self._users:
                    yield self._site(level, each, change)

    def _site(self, level: Verdict, found: Consequence, change: Change) -> Site:
        path, is_optional = found.path, self._places.is_optional(found.path)
        message = found.message
        if level == "broken" and is_optional and (absent := self._absent_import(path)):
            level = "may-break"
            phrase = f"{message.template}; its module needs {{}}, which is not installed"
            message = Message(phrase, (*message.quoted, absent))
        name = ".".join(filter(None, (change.public_name, change.member)))
        return Site(
            path=path,
            line=found.line,
            level=level,
            message=message,
            cause=_cause(change, found),
            when="import" if self._places.code_at(path, found.line) == path else "call",
            optional=is_optional,
            private=change.kind != "wiring" and is_private(name),
            accepted=found.accepted,
        )

    def _is_ready(self, site: Consequence) -> bool:
        """An import that may fail, where the code has a way to go on."""
        module = self._graph.modules.get(site.path)
        imports = module.imports if module else ()
        return any(each.line == site.line and (each.guarded or each.type_only) for each in imports)

    def _absent_import(self, path: str) -> str | None:
        """What keeps a module from loading here, whatever the host's version."""
        imports = (each for each in self._graph.modules[path].imports if is_made_on_loading(each))
        tops = (each.name.partition(".")[0] for each in imports if not (each.path or each.guarded))
        return next((top for top in tops if top and not self._is_present(top)), None)


def _cause(change: Change, site: Consequence) -> Message:
    if change.kind == "wiring":
        return site.message
    return Message(f"{{}}: {change.brief.template}", (change.public_name, *change.brief.quoted))
