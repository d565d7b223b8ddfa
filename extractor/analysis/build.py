"""From a workspace to its model: read the ledgers, resolve them, and link the results."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

from extractor.analysis.cache import Cache, open_cache
from extractor.analysis.ledgers import Ledgers, Reading
from extractor.analysis.options import ReadOptions
from extractor.analysis.outcomes import file_outcomes
from extractor.analysis.pinned import with_pinned_members
from extractor.analysis.resolutions import Resolving
from extractor.frameworks.applying import with_frameworks
from extractor.frameworks.catalogue import frameworks_of
from extractor.graph.links import linked
from extractor.graph.public import with_public_names
from extractor.languages import LANGUAGES
from extractor.languages.base import Language, Resolution, Sources
from extractor.languages.stack import with_deep_stack
from extractor.model.tree import Gap, Model
from extractor.project.layout import Workspace

_BY_NAME = attrgetter("unit", "name")
_BY_PLACE = attrgetter("path", "line")


def build_model(workspace: Workspace, options: ReadOptions) -> Model:
    """The model of a workspace, which may be empty. It has no roles yet."""
    return Builder(options).build(workspace)


class Builder:
    """The models that it builds share the work for the files that they have in common."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._cache = options, open_cache(options)
        self._readings: dict[bytes, Reading] = {}
        self._opened: dict[bytes, Any] = {}

    def build(self, workspace: Workspace, state: str = "") -> Model:
        """`state` names another state of a workspace, such as a commit, so that both are cached."""
        frameworks = frameworks_of(workspace.config)
        watched = frozenset(word for each in frameworks for word in each.watched_calls)
        ledgers = Ledgers(workspace, self._options, self._readings)
        names = {file.language for file in workspace.files}
        languages = [language for name, language in LANGUAGES.items() if name in names]
        pending = [self._resolving(workspace, state, ledgers, watched, each) for each in languages]
        unreadable = ledgers.read_all({key for each in pending for key in each.ledger_keys()})
        resolutions = [with_deep_stack(Resolving.resolution, each) for each in pending]
        declarations = [each for r in resolutions for each in r.declarations]
        joined = with_public_names(_joined(workspace, resolutions, unreadable))
        return linked(with_frameworks(joined, declarations, frameworks))

    def _resolving(
        self,
        workspace: Workspace,
        state: str,
        ledgers: Ledgers,
        watched: frozenset[str],
        language: Language[Any],
    ) -> Resolving:
        files = [file for file in workspace.files if file.language == language.name]

        def sources() -> Sources[Any]:
            search = ledgers.searcher(language)
            return Sources(files, ledgers.get, workspace.config, search, workspace.pins, watched)

        # What lies in the search paths may change unseen.
        cache = Cache(None) if workspace.search_paths else self._cache
        # The name only keeps workspaces from taking each other's place.
        name = workspace.root.name if workspace.name == "root" else workspace.name
        settings = cache.key(
            language.name,
            ascii((name, workspace.config)),
            sorted(watched),
            workspace.pins,
        )
        processes = self._options.processes
        return Resolving(
            language, files, ledgers, sources, processes, cache, settings, state, self._opened
        )


def _joined(workspace: Workspace, parts: Sequence[Resolution], unreadable: list[Gap]) -> Model:
    """The records of all languages, in a fixed order."""
    cards = sorted((c for r in parts for c in r.cards), key=_BY_NAME)
    outside = sorted((o for r in parts for o in r.outside), key=lambda o: o.name)
    gaps = sorted({*unreadable, *workspace.gaps, *(gap for r in parts for gap in r.gaps)})
    return Model(
        units=workspace.units,
        cards=tuple(cards),
        outside=tuple(with_pinned_members(outside, workspace.pins)),
        distributions=workspace.pins.distributions,
        modules=tuple(sorted((m for r in parts for m in r.modules), key=lambda m: m.path)),
        files=file_outcomes(workspace.files, cards, gaps),
        gaps=tuple(gaps),
        functions=tuple(sorted((f for r in parts for f in r.functions), key=_BY_NAME)),
        constants=tuple(sorted((c for r in parts for c in r.constants), key=_BY_NAME)),
        calls=_by_place(r.calls for r in parts),
        unresolved_calls=_by_place(r.unresolved_calls for r in parts),
        outside_calls=_by_place(r.outside_calls for r in parts),
        accesses=_by_place(r.accesses for r in parts),
        missing_names=_by_place(r.missing_names for r in parts),
    )


def _by_place(lists: Iterable[Sequence[Any]]) -> tuple[Any, ...]:
    return tuple(sorted(chain(*lists), key=_BY_PLACE))
