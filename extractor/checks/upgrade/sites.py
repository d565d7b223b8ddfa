"""The sites of a difference that lie in users, each with its cause and its place."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

from extractor.checks.diff.report import Change, Consequence, Difference
from extractor.checks.diff.sides import Sides
from extractor.checks.upgrade.causes import Definers, cause_at, offer_of, subject_of
from extractor.checks.upgrade.places import Places
from extractor.checks.upgrade.report import Site, Verdict
from extractor.checks.wiring.problems import Doubt
from extractor.checks.wording import Message
from extractor.graph.public import is_private

IsPresent = Callable[[str], bool]
"""Whether the world has a top-level module of this name."""

_LEVELS: dict[Doubt, Verdict] = {"": "may-break", "seen": "broken", "named": "broken"}
"""Published code is known to work with the old release, so its objects are what they seem to be."""


class Sites:
    def __init__(
        self,
        sides: Sides,
        places: Places,
        users: Collection[str],
        is_present: IsPresent,
        definers: Definers,
    ) -> None:
        self._sides, self._graph, self._places = sides, sides.now.graph, places
        self._users, self._is_present = users, is_present
        self._offer_of = partial(offer_of, sides=sides, definers=cache(definers))

    def of(self, difference: Difference) -> Iterator[Site]:
        for change in difference.changes:
            found: list[tuple[Verdict, Consequence]] = []
            found += (("broken", each) for each in change.broken_sites)
            for each in change.may_break:
                if level := _LEVELS.get(each.doubt):
                    found += [(level, each)] * (not self._is_for_checkers(each))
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
        is_explained = change.kind != "wiring"
        has_forms = is_explained and change.kind != "deprecation"
        cause = cause_at(found.message, change) if is_explained else found.message
        told = cause if level == "deprecated" else message
        return Site(
            path=path,
            line=found.line,
            level=level,
            message=told,
            cause=cause,
            offers=self._offer_of(change) if is_explained else None,
            old=change.old if has_forms else None,
            new=change.new if has_forms else None,
            when="import" if self._places.code_at(path, found.line, told) == path else "call",
            optional=is_optional,
            private=is_explained and is_private(subject_of(change)),
            accepted=found.accepted,
        )

    def _is_for_checkers(self, site: Consequence) -> bool:
        module = self._graph.modules.get(site.path)
        imports = module.imports if module else ()
        return any(each.line == site.line and each.type_only for each in imports)

    def _absent_import(self, path: str) -> str | None:
        """What keeps a module from loading here, whatever the host's version."""
        imports = (
            i for i in self._graph.modules[path].imports if not (i.in_function or i.type_only)
        )
        tops = (each.name.partition(".")[0] for each in imports if not (each.path or each.guarded))
        return next((top for top in tops if top and not self._is_present(top)), None)
