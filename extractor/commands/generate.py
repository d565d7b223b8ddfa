"""Render the pages that PATH selects, and write them."""

from collections import defaultdict

from msgspec import Struct

from extractor.analysis.options import ReadOptions
from extractor.commands.cautions import (
    folders_with_config,
    unapplied_config,
    units_apart,
    unreadable_elsewhere,
)
from extractor.commands.modelling import Analysis
from extractor.commands.output_folders import ignored_output, pages_left_behind
from extractor.commands.printer import Printer
from extractor.commands.sparse import NOT_CHECKED_OUT, absent_source
from extractor.languages import LANGUAGES
from extractor.model.errors import SystemModelError
from extractor.model.tree import Gap, Unit
from extractor.project.layout import is_within
from extractor.project.pages import Written, write_pages
from extractor.render.terminal import few, one_line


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
    written, errors = [], unreadable_errors(analysis, chosen)
    changed = set()
    with Printer(analysis, options) as printer:
        for unit in (target.unit for target in chosen if not target.unreadable):
            try:
                stored, pages = printer.pages(unit)
                if pages or stored.pages:
                    written.append(write_pages(workspace.root, stored, pages))
                if pages != stored.texts:
                    changed.add(unit.name)
            except SystemModelError as error:
                errors.append(str(error))
    if not errors:  # A unit may seem to be none while its files cannot be read.
        written += [write_pages(workspace.root, old, {}) for old in pages_left_behind(workspace)]
    warnings = [
        *ignored_output(workspace),
        *unapplied_config(workspace, folders_with_config(workspace)),
        *units_apart(analysis),
        *unreadable_elsewhere(analysis.model, changed),
    ]
    return Generated(written, list(dict.fromkeys(errors)), warnings)


def targets(analysis: Analysis) -> list[Target]:
    """The units that PATH is in or holds, and last the root if PATH holds them all."""
    workspace, model = analysis.workspace, analysis.model
    unit_of = {file.path: file.unit for file in model.files}
    unreadable = defaultdict(list)
    for gap in model.gaps:
        if gap.kind == "unreadable":
            unreadable[unit_of.get(gap.path)].append(gap)
    absent = absent_source(analysis)
    for unit in (*model.units, workspace.root_unit):
        unreadable[unit.name] += absent.pop(unit.path, [])
    touched = {unit for path, unit in unit_of.items() if workspace.selects(path)}
    below_root = [unit for unit in model.units if unit.path != "."]
    found = [
        Target(unit, unreadable[unit.name])
        for unit in below_root
        if unit.name in touched or workspace.selects(unit.path)
    ]
    root = next((unit for unit in model.units if unit.path == "."), workspace.root_unit)
    if root in model.units and root.name in set(unit_of.values()):
        return [*found, Target(root, unreadable[root.name])] if root.name in touched else found
    inside_a_unit = any(is_within(workspace.selection, unit.path) for unit in below_root)
    if all(map(workspace.selects, unit_of)) and not inside_a_unit:
        found.append(
            Target(root, [*unreadable[root.name], *(g for t in found for g in t.unreadable)])
        )
    return found


def unreadable_errors(analysis: Analysis, chosen: list[Target]) -> list[str]:
    """One message for all unreadable files, since one line of config leaves them all out."""
    gaps = sorted({gap for target in chosen for gap in target.unreadable})
    places = defaultdict(list)
    for gap in gaps:
        places[gap.reason].append(f"{gap.path}:{gap.line}")
    lines = [one_line(f"{place}: {why}") for why in places for place in few(places[why])]
    # A language that is not installed says itself what to do.
    self_explaining = {language.unavailable() for language in LANGUAGES.values()} if gaps else ()
    if paths := sorted(
        {gap.path for gap in gaps if gap.reason not in {NOT_CHECKED_OUT, *self_explaining}}
    ):
        lines.append(analysis.workspace.exclusion_advice(paths))
    return ["\n".join(lines)] if lines else []
