"""From a workspace to its model: read the ledgers, resolve them, and link the results."""

from operator import attrgetter
from typing import Any

from msgspec import msgpack

from extractor.analysis.cache import open_cache
from extractor.analysis.ledgers import Ledgers
from extractor.analysis.options import ReadOptions
from extractor.analysis.outcomes import file_outcomes
from extractor.analysis.pinned import with_pinned_members
from extractor.analysis.resolutions import Resolving
from extractor.analysis.workers import available_cpus
from extractor.frameworks.applying import with_frameworks
from extractor.frameworks.catalogue import frameworks_of
from extractor.graph.links import linked
from extractor.languages import LANGUAGES
from extractor.languages.base import Language, Sources
from extractor.languages.stack import with_deep_stack
from extractor.model.tree import Model
from extractor.project.layout import Workspace

_SITES = ("calls", "unresolved_calls", "outside_calls", "accesses", "missing_names")
_BY_NAME = attrgetter("unit", "name")
_BY_PLACE = attrgetter("path", "line")


def build_model(workspace: Workspace, options: ReadOptions) -> Model:
    """The model of a workspace, which may be empty. It has no roles yet."""
    frameworks = frameworks_of(workspace.config)
    watched = frozenset(word for each in frameworks for word in each.watched_calls)
    ledgers = Ledgers(workspace, options)
    names = {file.language for file in workspace.files}
    pending = [
        _resolving(workspace, ledgers, options, watched, LANGUAGES[n])
        for n in LANGUAGES
        if n in names
    ]
    unreadable = ledgers.read_all(
        lambda: [with_deep_stack(Resolving.prepare, each) for each in pending]
    )
    resolutions = [with_deep_stack(Resolving.resolution, each) for each in pending]

    cards = sorted((c for r in resolutions for c in r.cards), key=_BY_NAME)
    modules = sorted((m for r in resolutions for m in r.modules), key=lambda m: m.path)
    outside = sorted((o for r in resolutions for o in r.outside), key=lambda o: o.name)
    gaps = sorted({*unreadable, *workspace.gaps, *(gap for r in resolutions for gap in r.gaps)})
    sites: dict[str, Any] = {
        key: tuple(sorted((site for r in resolutions for site in getattr(r, key)), key=_BY_PLACE))
        for key in _SITES
    }
    model = Model(
        units=workspace.units,
        cards=tuple(cards),
        outside=tuple(with_pinned_members(outside, workspace.pins)),
        distributions=workspace.pins.distributions,
        modules=tuple(modules),
        files=file_outcomes(workspace.files, cards, gaps),
        gaps=tuple(gaps),
        functions=tuple(sorted((f for r in resolutions for f in r.functions), key=_BY_NAME)),
        constants=tuple(sorted((c for r in resolutions for c in r.constants), key=_BY_NAME)),
        **sites,
    )
    declarations = [each for r in resolutions for each in r.declarations]
    return linked(with_frameworks(model, declarations, frameworks))


def _resolving(
    workspace: Workspace,
    ledgers: Ledgers,
    options: ReadOptions,
    watched: frozenset[str],
    language: Language[Any],
) -> Resolving:
    files = [file for file in workspace.files if file.language == language.name]

    def sources() -> Sources[Any]:
        pairs = [(file, ledgers.get(file.path)) for file in files]
        return Sources(pairs, workspace.config, ledgers.searcher(language), workspace.pins, watched)

    # What lies in the search paths may change unseen.
    cache = None if workspace.search_paths else open_cache(options, "resolutions", is_large=True)
    # The name only keeps workspaces from taking each other's place.
    settings = ascii((workspace.name, workspace.config, sorted(watched))).encode() + msgpack.encode(
        workspace.pins
    )
    jobs = options.jobs or available_cpus()
    return Resolving(language, files, ledgers, sources, jobs, cache, settings, options.variant)
