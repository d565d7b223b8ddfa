"""Which pages a sparse checkout would spoil."""

from collections import defaultdict
from pathlib import PurePosixPath

from extractor.commands.modelling import Analysis
from extractor.model.tree import Gap
from extractor.project.layout import SPARSE

NOT_CHECKED_OUT = (
    "a sparse checkout keeps it off the disk, so pages would lose what it declares;"
    " run `git sparse-checkout disable`, or add its folder"
)


def absent_source(analysis: Analysis) -> dict[str, list[Gap]]:
    """By the path of each unit that holds an absent file, or may import one. The root has all."""
    workspace, model = analysis.workspace, analysis.model
    absent = sorted(path for path, why in workspace.left_out.items() if why == SPARSE)
    if not absent:
        return {}
    folders = {unit.name: unit.path for unit in model.units}
    by_step, absent_by_unit = defaultdict(list), defaultdict(list)
    for path in absent:
        gap = Gap(path, 1, NOT_CHECKED_OUT, "unreadable")
        for folder in PurePosixPath(path).parents:
            absent_by_unit[str(folder)].append(gap)
        for step in PurePosixPath(path).with_suffix("").parts:
            by_step[step].append(gap)
    for module in model.modules:
        for each in (each for each in module.imports if each.path is None):
            last = each.name.replace("/", ".").rpartition(".")[2]
            for step in (last, *each.members):
                absent_by_unit[folders[module.unit]] += by_step.get(step, [])[:1]
    return absent_by_unit
