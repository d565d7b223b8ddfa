"""All that is known about one class."""

from pathlib import Path

from extractor.analysis.options import ReadOptions
from extractor.commands.choosing import find_class, passed_over
from extractor.commands.modelling import analyse
from extractor.graph.graph import Graph
from extractor.graph.profile import Profile, profile
from extractor.model.errors import SystemModelError


def show(name: str, path: Path, options: ReadOptions) -> tuple[Profile, Graph, str | None]:
    """PATH helps to find the class. Its descendants and users are those of the whole workspace.

    The last result is a warning, if the name has other meanings.
    """
    analysis = analyse(path, options)
    try:
        found = find_class(name, analysis.graph, analysis.workspace.selects)
    except SystemModelError as error:
        unreadable = sorted({gap.path for gap in analysis.model.gaps if gap.kind == "unreadable"})
        if not unreadable:
            raise
        more = f" and {len(unreadable) - 1} more" if unreadable[1:] else ""
        raise SystemModelError(f"{error}\nCould not be read: {unreadable[0]}{more}.") from error
    return profile(found, analysis.graph), analysis.graph, passed_over(name, found, analysis.graph)
