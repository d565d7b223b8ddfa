"""All that is known about one class, function, member, constant or module."""

from pathlib import Path

from extractor.analysis.options import ReadOptions
from extractor.commands.choosing import find_named, passed_over
from extractor.commands.modelling import analyse
from extractor.graph.code_profile import CodeProfile, code_profile
from extractor.graph.graph import Graph
from extractor.graph.profile import Profile, profile
from extractor.model.cards import Card, OutsideClass
from extractor.model.errors import SystemModelError


def show(
    name: str, path: Path, options: ReadOptions
) -> tuple[Profile | CodeProfile, Graph, str | None]:
    """PATH helps to find it. Its descendants and users are those of the whole workspace.

    The last result is a warning, if the name has other meanings.
    """
    analysis = analyse(path, options)
    try:
        found = find_named(name, analysis.graph, analysis.workspace.selects)
    except SystemModelError as error:
        unreadable = sorted({gap.path for gap in analysis.model.gaps if gap.kind == "unreadable"})
        if not unreadable:
            raise
        more = f" and {len(unreadable) - 1} more" if unreadable[1:] else ""
        raise SystemModelError(f"{error}\nCould not be read: {unreadable[0]}{more}.") from error
    if not isinstance(found, Card | OutsideClass):
        return code_profile(found, analysis.graph), analysis.graph, None
    return profile(found, analysis.graph), analysis.graph, passed_over(name, found, analysis.graph)
