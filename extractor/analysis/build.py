"""From a workspace to its model: read the ledgers, resolve them, and link the results."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from extractor.analysis.cache import default_folder
from extractor.analysis.ledgers import LedgerReader
from extractor.analysis.options import ReadOptions
from extractor.analysis.outcomes import file_outcomes
from extractor.analysis.pinned import with_pinned_members
from extractor.analysis.resolutions import remembered
from extractor.graph.links import linked
from extractor.languages import LANGUAGES
from extractor.languages.base import Resolution, Sources
from extractor.languages.stack import with_deep_stack
from extractor.model.tree import Model
from extractor.project.layout import Workspace

_SITES = ("calls", "unresolved_calls", "outside_calls", "accesses", "missing_names")
_BY_NAME = attrgetter("unit", "name")
_BY_PLACE = attrgetter("path", "line")


def build_model(workspace: Workspace, options: ReadOptions) -> Model:
    """The model of a workspace, which may be empty. It has no roles yet."""
    reader = LedgerReader(workspace, options)
    ledgers, unreadable = reader.read_all(meanwhile=partial(_prepare_languages, workspace))
    resolutions: list[Resolution] = []
    for language in LANGUAGES.values():
        files = [(f, ledgers.get(f.path)) for f in workspace.files if f.language == language.name]
        if any(ledger is not None for _, ledger in files):
            sources: Sources[Any] = Sources(
                files, workspace.config, reader.searcher(language), workspace.pins
            )
            resolve: Callable[[Sources[Any]], Resolution] = language.resolve
            if options.cache and not workspace.search_paths:
                resolve = partial(remembered, language, options.cache_dir or default_folder())
            resolutions.append(with_deep_stack(resolve, sources))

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
    return linked(model)


def _prepare_languages(workspace: Workspace) -> None:
    for name in {file.language for file in workspace.files}:
        LANGUAGES[name].prepare()
