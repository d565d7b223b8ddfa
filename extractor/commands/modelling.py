"""The step that every command starts with: from PATH to a model."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from extractor.analysis.build import Builder, build_model
from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.commands.roles import with_roles
from extractor.graph.graph import Graph
from extractor.model.conventions import Surroundings
from extractor.model.errors import SystemModelError
from extractor.model.patterns import PatternsByUnit
from extractor.model.tree import Model
from extractor.project.discovery import open_workspace
from extractor.project.layout import WalkOptions, Workspace
from extractor.project.patterns import load_patterns
from extractor.project.surroundings import surroundings
from extractor.project.users import with_users

_RECORDS_WITH_A_PATH = (
    "files",
    "modules",
    "gaps",
    "functions",
    "constants",
    "calls",
    "unresolved_calls",
    "outside_calls",
    "accesses",
    "missing_names",
    "handlers",
    "registrations",
)


@dataclass(frozen=True)
class Analysis:
    """A workspace with the model of all of it, whatever PATH selects."""

    workspace: Workspace
    model: Model
    options: ReadOptions | None = None
    """How to read what lies on its search paths. Without them, that is left alone."""
    has_roles: bool = False

    @cached_property
    def with_hosts(self) -> Graph:
        """The graph, with what the workspace loads from its search paths as further units."""
        if not (self.options and self.workspace.config.search_paths):
            return self.graph
        from extractor.project.distributions.joining import installed_hosts

        joined = with_users(self.workspace, [installed_hosts(self.workspace)])
        builder = Builder(self.options)
        model = builder.build(dataclasses.replace(joined, search_paths=()), "with hosts")
        return Graph(model, self.surroundings)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.model, self.surroundings)

    @cached_property
    def patterns(self) -> PatternsByUnit:
        return load_patterns(self.workspace)

    @cached_property
    def with_roles(self) -> "Analysis":
        if self.has_roles:
            return self
        return Analysis(self.workspace, with_roles(self.model, self.patterns), self.options, True)

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings(self.workspace)

    @cached_property
    def selected(self) -> Model:
        """The part of the model at or below PATH, with the units that have a file there."""
        model, selects = self.model, self.workspace.selects
        model = replace(model, units=tuple(self.workspace.selected_units()))
        if self.workspace.selection == ".":
            return model
        return replace(
            model,
            cards=tuple(c for c in model.cards if any(map(selects, (c.path, *c.other_paths)))),
            **{
                key: tuple(record for record in getattr(model, key) if selects(record.path))
                for key in _RECORDS_WITH_A_PATH
            },
        )


def analyse(path: Path, options: ReadOptions, *, submodules: bool = False) -> Analysis:
    """Model the workspace of `path`."""
    return without_roles(
        selected_workspace(path, options, submodules=submodules), options
    ).with_roles


def selected_workspace(path: Path, options: ReadOptions, *, submodules: bool = False) -> Workspace:
    """Raises SystemModelError if `path` selects no source."""
    workspace = open_workspace(path, WalkOptions(open_cache(options).recall, submodules))
    if not any(workspace.selects(file.path) for file in workspace.files):
        reasons = {why for place, why in workspace.left_out.items() if workspace.selects(place)}
        remedy = "Give the path of a project, a package or a source file."
        if reasons:
            remedy = f"Left out: {', '.join(sorted(reasons))}. See `include` and `exclude`."
        raise SystemModelError(f"{path}: nothing to scan, no source file was found. {remedy}")
    return workspace


def without_roles(workspace: Workspace, options: ReadOptions) -> Analysis:
    analysis = Analysis(workspace, build_model(workspace, options), options)
    _ = analysis.patterns  # A faulty file of them stops the command, needed or not.
    return analysis
