"""What changed in the design since a commit, or against another folder, and what that breaks."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from extractor.analysis.build import Builder
from extractor.analysis.options import ReadOptions
from extractor.checks.diff.compare import compare
from extractor.checks.diff.report import Difference
from extractor.checks.diff.sides import Side, Sides
from extractor.commands.modelling import Analysis, selected_workspace
from extractor.commands.wiring import files_of
from extractor.project.earlier import open_earlier
from extractor.project.git.checkout import place_in_repository
from extractor.project.layout import Workspace
from extractor.project.users import open_users, with_users


class Review(NamedTuple):
    difference: Difference
    folder: str
    """Where the workspace is in its repository."""


def diff(path: Path, against: str, options: ReadOptions, users: Sequence[Path] = ()) -> Review:
    """`users` are folders with plugins from elsewhere, which count as the same on both sides."""
    host = selected_workspace(path, options, submodules=True)
    others = open_users(users, host)
    with open_earlier(against, host, path) as earlier:
        today, before = with_users(host, others), with_users(earlier.workspace, others)
        builder, state = Builder(options), "with users" * bool(others)
        now = Analysis(today, builder.build(today, state))
        old = Analysis(
            before, now.model if before == today else builder.build(before, f"{state} earlier")
        )
        # Two different parts, as in `diff v2 --against v1`, are compared with each other alone.
        apart = before.selection not in (".", today.selection)
        sides = Sides(
            _side(old, before.left_out, apart),
            _side(now, {**today.left_out, **earlier.hidden_today}, apart),
        )
        selects = (lambda _: True) if apart else today.selects
        difference = compare(sides, against=against, selects=selects)
    return Review(difference, place_in_repository(host.root))


def _side(analysis: Analysis, left_out: Mapping[str, str], apart: bool) -> Side:
    part = Analysis(analysis.workspace, analysis.selected) if apart else analysis
    return Side(part.graph, partial(_lines, part.workspace), files_of(part), left_out)


def _lines(workspace: Workspace, path: str) -> list[bytes]:
    """Without their ends, which git may have changed on their way to the disk."""
    try:
        return (workspace.stand_ins.get(path) or workspace.root / path).read_bytes().splitlines()
    except OSError:
        return []
