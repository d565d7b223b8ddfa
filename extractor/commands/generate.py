"""Render the pages that PATH selects, and write them."""

from msgspec import Struct

from extractor.analysis.options import ReadOptions
from extractor.commands.cautions import (
    folders_with_config,
    unapplied_config,
    unreadable_elsewhere,
)
from extractor.commands.modelling import Analysis
from extractor.commands.output_folders import ignored_output, pages_left_behind, without_copies
from extractor.commands.printer import Printer
from extractor.commands.unread import unread_by_unit, unread_errors
from extractor.model.errors import SystemModelError
from extractor.model.tree import Gap, Unit
from extractor.project.layout import is_within
from extractor.project.pages import Written, read_pages, write_pages


class Target(Struct, frozen=True):
    """A unit to document, or the root of a tree."""

    unit: Unit
    unreadable: list[Gap]
    """While there are any, its pages would lack classes."""


class Generated(Struct, frozen=True):
    written: list[Written]
    errors: list[str]
    warnings: list[str]


def generate(analysis: Analysis, options: ReadOptions) -> Generated:
    """A unit that cannot be done keeps its pages, and does not stop the others.

    `analysis` has no roles yet.
    """
    workspace, chosen = analysis.workspace, targets(analysis)
    errors = unread_errors(workspace, [gap for target in chosen for gap in target.unreadable])
    # First, since only the root's earlier index tells them. And not if a file is unread, since a
    # unit may then seem to be none.
    left_behind = [] if errors else list(pages_left_behind(workspace))
    written = [write_pages(workspace.home, old, {}) for old in left_behind]
    changed = set()
    printer = Printer(analysis, options)
    for unit in (target.unit for target in chosen if not target.unreadable):
        try:
            stored, pages = printer.pages(unit)
            if workspace.copy_of:
                stored = read_pages(workspace.home, stored.folder)
            stored = without_copies(workspace, stored, pages)
            if pages or stored.pages:
                written.append(write_pages(workspace.home, stored, pages))
            if pages != stored.texts:
                changed.add(unit.name)
        except SystemModelError as error:
            errors.append(str(error))
    warnings = [
        *ignored_output(workspace),
        *unapplied_config(workspace, folders_with_config(workspace)),
        *unreadable_elsewhere(analysis.model, changed),
    ]
    return Generated(written, list(dict.fromkeys(errors)), warnings)


def targets(analysis: Analysis) -> list[Target]:
    """The units that PATH is in or holds, and last the root if PATH holds them all."""
    workspace, model = analysis.workspace, analysis.model
    unit_of = {file.path: file.unit for file in model.files}
    unreadable = unread_by_unit(analysis)
    touched = {unit for path, unit in unit_of.items() if workspace.selects(path)}
    below_root = [unit for unit in model.units if unit.path != "."]
    found = [
        Target(unit, unreadable[unit.path])
        for unit in below_root
        if unit.name in touched or workspace.selects(unit.path)
    ]
    root = next((unit for unit in model.units if unit.path == "."), workspace.root_unit)
    if root in model.units and root.name in set(unit_of.values()):
        return [*found, Target(root, unreadable["."])] if root.name in touched else found
    inside_a_unit = any(is_within(workspace.selection, unit.path) for unit in below_root)
    if all(map(workspace.selects, unit_of)) and not inside_a_unit:
        found.append(Target(root, [*unreadable["."], *(g for t in found for g in t.unreadable)]))
    return found
