"""The files that could not be read, and whom that concerns. None passes, and none is forgotten."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from extractor.commands.modelling import Analysis
from extractor.languages import LANGUAGES
from extractor.model.tree import Gap, Unit
from extractor.project.imports import imports_of
from extractor.project.layout import SPARSE, Workspace, folders_above
from extractor.project.projects import is_project_file
from extractor.render.terminal import few, one_line

NOT_CHECKED_OUT = (
    "a sparse checkout keeps it off the disk, so what it declares is unknown;"
    " run `git sparse-checkout disable`, or add its folder"
)


def unread_files(analysis: Analysis) -> list[Gap]:
    """Source files, project files, and the files that a sparse checkout lacks."""
    workspace = analysis.workspace
    absent = (path for path, why in workspace.left_out.items() if why == SPARSE)
    return sorted(
        [
            *(gap for gap in analysis.model.gaps if gap.kind == "unreadable"),
            *workspace.unread_projects,
            *(Gap(path, 1, NOT_CHECKED_OUT, "unreadable") for path in absent),
        ]
    )


def unread_by_unit(analysis: Analysis) -> defaultdict[str, list[Gap]]:
    """By the path of each unit whose pages they would make wrong."""
    model = analysis.model
    paths = {unit.name: unit.path for unit in model.units}
    folders, found = {".", *paths.values()}, defaultdict(list)
    by_step: dict[str, Gap] = {}
    for gap in unread_files(analysis):
        owners = [folder for folder in folders_above(f"{gap.path}/") if folder in folders]
        if gap.reason != NOT_CHECKED_OUT:
            owners = owners[-1:]
        elif gap.path.startswith("design/"):  # The pins and the root's templates serve all.
            owners = list(folders)
        elif not is_project_file(PurePosixPath(gap.path).name):
            by_step |= dict.fromkeys(PurePosixPath(gap.path).with_suffix("").parts, gap)
        for folder in owners:
            found[folder].append(gap)
    for module in model.modules if by_step else ():  # An import may mean a file that is absent.
        for each in (each for each in module.imports if each.path is None):
            steps = (each.name.replace("/", ".").rpartition(".")[2], *each.members)
            found[paths[module.unit]] += [by_step[step] for step in steps if step in by_step]
    return found


def unread_users(analysis: Analysis, hosts: Collection[Unit]) -> list[Gap]:
    """Those in the other units that build on these. A host's change may have broken them."""
    workspace = analysis.workspace
    unread = unread_by_unit(analysis)
    names = {host.name for host in hosts}
    tops = {
        f.import_path.partition("/")[0].partition(".")[0]
        for f in workspace.files
        if f.unit in names
    }

    def builds_on_them(unit: Unit) -> bool:
        declared = {each.name for each in unit.requirements}
        return not declared.isdisjoint(host.distribution for host in hosts) or any(
            name.partition(".")[0] in tops
            for file in workspace.files
            if file.unit == unit.name
            for name in imports_of(workspace.root, file.path, file.language)
        )

    others = (unit for unit in workspace.units if unit.name not in names and unread[unit.path])
    return [
        gap
        for unit in filter(builds_on_them, others)
        for gap in unread[unit.path]
        if gap.reason != NOT_CHECKED_OUT
    ]


def unread_errors(workspace: Workspace, gaps: Iterable[Gap]) -> list[str]:
    """One message for all, since one line of config leaves them all out."""
    gaps = sorted(set(gaps))
    places = defaultdict(list)
    for gap in gaps:
        places[gap.reason].append(f"{gap.path}:{gap.line}")
    lines = [one_line(f"{place}: {why}") for why in places for place in few(places[why])]
    # A language that is not installed says itself what to do.
    self_explaining = {language.unavailable() for language in LANGUAGES.values()} if gaps else ()
    if paths := {gap.path for gap in gaps if gap.reason not in {NOT_CHECKED_OUT, *self_explaining}}:
        lines.append(workspace.exclusion_advice(sorted(paths)))
    return ["\n".join(lines)] if lines else []
