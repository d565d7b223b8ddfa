"""From a workspace to its model: read the ledgers, resolve them, and link the results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from extractor.analysis.cache import open_cache
from extractor.analysis.kept import KeptFiles
from extractor.analysis.ledgers import Reader, Searcher, load_parser, unreadable_gaps
from extractor.analysis.options import ReadOptions
from extractor.analysis.outcomes import file_outcomes
from extractor.analysis.payloads import refusal_in
from extractor.analysis.pinned import with_pinned_members
from extractor.analysis.resolutions import Update, resolved_as_a_whole
from extractor.analysis.rounds import Inputs, Settings, load_resolver
from extractor.analysis.workers import Workers
from extractor.frameworks.applying import with_frameworks
from extractor.frameworks.catalogue import frameworks_of, watched_calls
from extractor.frameworks.facts import Framework
from extractor.graph.grouping import grouped
from extractor.graph.links import linked
from extractor.graph.public import with_public_names
from extractor.graph.suggestions import with_suggestions
from extractor.languages import LANGUAGES
from extractor.languages.base import Resolution
from extractor.languages.resolver import Part
from extractor.languages.stack import with_deep_stack, with_deep_stacks
from extractor.model.tree import Gap, Model
from extractor.project.layout import Workspace
from extractor.project.loose import with_loose_marked

T = TypeVar("T")

_FILES_WORTH_OVERLAPPING = 400
_BY_NAME = attrgetter("unit", "name")
_BY_PLACE = attrgetter("path", "line")
_Resolved = dict[str, Resolution | list[Part]]


class _Read(NamedTuple):
    """A workspace whose files are parsed."""

    workspace: Workspace
    frameworks: Sequence[Framework]
    inputs: list[tuple[Inputs, KeptFiles]]
    """For each language."""
    unreadable: list[Gap]


def build_model(workspace: Workspace, options: ReadOptions) -> Model:
    """The model of a workspace, which may be empty. It has no roles yet."""
    return Builder(options).build(workspace)


class Builder:
    """The models that it builds share the work for the files that they have in common."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._cache = options, open_cache(options)
        self._reader = Reader(self._cache, options)
        self._opened: dict[bytes, Any] = {}

    def build(self, workspace: Workspace, state: str = "") -> Model:
        """`state` names another state of a workspace, such as a commit, so that both are cached."""
        with Workers() as workers:
            return self.build_each({state: workspace}, workers, lambda _, model: model)[0]

    def build_each(
        self, states: Mapping[str, Workspace], workers: Workers, use: Callable[[str, Model], T]
    ) -> list[T]:
        """They are resolved side by side, and each model is used as soon as it is ready.

        Two start at opposite ends, so that a library which both need is parsed only by the first.
        """
        jobs = self._options.processes // len(states)
        read = {
            state: self._read(workspace, state, workers, backwards=at == 0 and len(states) > 1)
            for at, (state, workspace) in enumerate(states.items())
        }

        def finish(state: str) -> T:
            resolved = self._resolve(workers, jobs or 1, read[state])
            workers.end_idle()  # The records can take their memory.
            return use(state, self._model(read[state], resolved))

        if not jobs:
            return [with_deep_stack(finish, state) for state in states]
        return with_deep_stacks(finish, [*states])

    def _read(
        self, workspace: Workspace, state: str, workers: Workers, *, backwards: bool
    ) -> _Read:
        frameworks = frameworks_of(workspace.config)
        # The routes and commands of a host do not concern its users.
        in_hosts = watched_calls(frameworks, handlers=False) if workspace.skimming.units else []
        settings = Settings(
            workspace.config,
            workspace.pins,
            watched_calls(frameworks),
            [hint for each in frameworks for hint in each.hints],
            replace(workspace.skimming, watched_calls=tuple(in_hosts)),
        )
        # The name only keeps workspaces from taking each other's place.
        name = workspace.root.name if workspace.name == "root" else workspace.name
        by_language = grouped((file.language, file) for file in workspace.files)
        for language in by_language:
            if len(by_language[language]) >= _FILES_WORTH_OVERLAPPING:
                load_parser(workers, language, self._options)
        kept = {
            language: KeptFiles(self._cache, ascii((language, name, settings)), state)
            for language in by_language
        }
        is_large = sum(len(each.by_path) for each in kept.values()) >= _FILES_WORTH_OVERLAPPING
        meanwhile = partial(with_deep_stack, self._open_kept, kept) if is_large else None
        readings = self._reader.read(workspace, workers, meanwhile)
        inputs = []
        for language in LANGUAGES:
            files = {file.path: file for file in by_language.get(language, ())}
            if not all(refusal_in(readings[path].payload) for path in files):
                places = workspace.search_paths, self._cache, workspace.searched
                searcher = Searcher[Any](language, *places)
                given = Inputs(language, files, readings, searcher, settings, backwards)
                inputs.append((given, kept[language]))
        return _Read(workspace, frameworks, inputs, unreadable_gaps(readings))

    def _resolve(self, workers: Workers, jobs: int, read: _Read) -> _Resolved:
        return {
            inputs.language: Update(inputs, self._cache, kept).parts(workers, jobs)
            if LANGUAGES[inputs.language].resolves_by_file
            else resolved_as_a_whole(inputs, self._cache)
            for inputs, kept in read.inputs
        }

    def _model(self, read: _Read, resolved: _Resolved) -> Model:
        resolutions = [self._combined(*each) for each in resolved.items()]
        declarations = [each for r in resolutions for each in r.declarations]
        joined = with_public_names(_joined(read.workspace, resolutions, read.unreadable))
        return linked(with_suggestions(with_frameworks(joined, declarations, read.frameworks)))

    def _open_kept(self, kept: dict[str, KeptFiles]) -> None:
        """After a small edit nearly all are needed, and this takes as long as loading a parser."""
        for language, files in kept.items():
            self._open(language, [each.part for each in files.by_path.values() if each.part])
            if files.by_path:
                load_resolver(language)

    def _combined(self, language: str, parts: Resolution | list[Part]) -> Resolution:
        if isinstance(parts, Resolution):
            return parts
        return LANGUAGES[language].combine(self._open(language, parts))

    def _open(self, language: str, parts: Sequence[Part]) -> list[Any]:
        for part in parts:
            if part.records not in self._opened:
                self._opened[part.records] = LANGUAGES[language].open_part(part)
        return [self._opened[part.records] for part in parts]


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
        modules=with_loose_marked((m for r in parts for m in r.modules), workspace),
        files=file_outcomes(workspace.files, cards, gaps),
        gaps=tuple(gaps),
        functions=tuple(sorted((f for r in parts for f in r.functions), key=_BY_NAME)),
        constants=tuple(sorted((c for r in parts for c in r.constants), key=_BY_NAME)),
        calls=_by_place(r.calls for r in parts),
        unresolved_calls=_by_place(r.unresolved_calls for r in parts),
        outside_calls=_by_place(r.outside_calls for r in parts),
        accesses=_by_place(r.accesses for r in parts),
        untyped_parameters=tuple(
            sorted((u for r in parts for u in r.untyped_parameters), key=attrgetter("path", "name"))
        ),
        missing_names=_by_place(r.missing_names for r in parts),
        sends=_by_place(r.sends for r in parts),
        listeners=_by_place(r.listeners for r in parts),
    )


def _by_place(lists: Iterable[Sequence[Any]]) -> tuple[Any, ...]:
    return tuple(sorted(chain(*lists), key=_BY_PLACE))
