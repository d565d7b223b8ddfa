"""From a path to a model: find the files, read ledgers, resolve, link, classify."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from extractor.evaluate.coverage import file_outcomes
from extractor.graph.index import Index
from extractor.graph.links import link
from extractor.languages import LANGUAGES
from extractor.languages.base import Resolution, Sources
from extractor.languages.stack import with_deep_stack
from extractor.model.errors import SystemModelError
from extractor.model.tree import Model
from extractor.pipeline.roles import with_roles
from extractor.workspace.cache import default_folder
from extractor.workspace.discovery import open_workspace
from extractor.workspace.layout import Workspace
from extractor.workspace.ledgers import LedgerReader
from extractor.workspace.options import ReadOptions
from extractor.workspace.resolutions import remembered


@dataclass(frozen=True)
class Analysis:
    """A workspace with the model of all of it, whatever PATH selects."""

    workspace: Workspace
    model: Model

    @cached_property
    def index(self) -> Index:
        return Index(self.model)

    @cached_property
    def selected(self) -> Model:
        """The part of the model at or below PATH, with the units that have a file there."""
        model, selects = self.model, self.workspace.selects
        files = tuple(file for file in model.files if selects(file.path))
        units = {file.unit for file in files}
        return replace(
            model,
            units=tuple(unit for unit in model.units if unit.name in units),
            cards=tuple(c for c in model.cards if any(map(selects, (c.path, *c.other_paths)))),
            modules=tuple(module for module in model.modules if selects(module.path)),
            files=files,
            gaps=tuple(gap for gap in model.gaps if selects(gap.path)),
        )


def analyse(path: Path, options: ReadOptions) -> Analysis:
    """Model the workspace of `path`. Raises SystemModelError if `path` selects no source."""
    workspace = open_workspace(path)
    if not any(workspace.selects(file.path) for file in workspace.files):
        reasons = {why for place, why in workspace.left_out.items() if workspace.selects(place)}
        remedy = "Give the path of a project, a package or a source file."
        if reasons:
            remedy = f"Left out: {', '.join(sorted(reasons))}. See `include` and `exclude`."
        raise SystemModelError(f"{path}: nothing to scan, no source file was found. {remedy}")
    return Analysis(workspace, build_model(workspace, options))


def build_model(workspace: Workspace, options: ReadOptions) -> Model:
    """The model of a workspace, which may be empty."""
    reader = LedgerReader(workspace, options)
    ledgers, unreadable = reader.read_all(meanwhile=partial(_prepare_languages, workspace))
    resolutions: list[Resolution] = []
    for language in LANGUAGES.values():
        files = [(f, ledgers.get(f.path)) for f in workspace.files if f.language == language.name]
        if any(ledger is not None for _, ledger in files):
            sources: Sources[Any] = Sources(files, workspace.config, reader.searcher(language))
            resolve: Callable[[Sources[Any]], Resolution] = language.resolve
            if options.cache and not workspace.search_paths:
                resolve = partial(remembered, language, options.cache_dir or default_folder())
            resolutions.append(with_deep_stack(resolve, sources))

    cards = sorted((c for r in resolutions for c in r.cards), key=lambda c: (c.unit, c.name))
    modules = sorted((m for r in resolutions for m in r.modules), key=lambda m: m.path)
    gaps = sorted({*unreadable, *(gap for r in resolutions for gap in r.gaps)})
    model = Model(
        units=workspace.units,
        cards=link(cards, modules),
        outside=tuple(sorted((o for r in resolutions for o in r.outside), key=lambda o: o.name)),
        modules=tuple(modules),
        files=file_outcomes(workspace.files, cards, gaps),
        gaps=tuple(gaps),
    )
    return with_roles(model, workspace)


def _prepare_languages(workspace: Workspace) -> None:
    for name in {file.language for file in workspace.files}:
        LANGUAGES[name].prepare()
